import { expect, test } from "vitest";
import { read } from "../../tests/support/reading";

test.each([
  "ann@example.com\nbob@example.com",
  "Ann,ann@example.com\nBob,bob@example.com",
  "12 High Street;Leeds\n3 Mill Lane;York",
  "Rose Cottage\tLS1 4AP\nThe Barn\tYO1 7HH",
  "Ann Smith\nBob Jones",
  "DE89370400440532013000\nGB29NWBK60161331926819",
  "Ann,2025-03-01\nBob,",
  "Ann,1985\nBob,1990",
  "Rent,2000,1950\nFood,300,310",
  "Ann,open\nBob,open",
])("names that look like data are asked about: %j", async (text) => {
  const { ready, table } = await read(text);
  expect([ready, table.questions[0].text]).toEqual([undefined, expect.stringContaining("names, or data")]);
  const { names, rows } = await read(text, table.questions[0].answers[0].choice);
  expect([names[0], rows.length]).toEqual(["column_1", 2]);
});

test.each([
  "email\nann@example.com",
  "Full Name,city\nAnn Smith,Rome",
  "Address 1,amount\n12 High Street,5",
  "region,2024,2025\nNorth,5,6",
])("plain names are not: %j", async (text) => expect((await read(text)).rows).toHaveLength(1));

test.each([
  "account,1,2,3,4\n4000,10,20,30,40\n4100,900,1,2,3",
  "account,1,2,3,4\nRent,10,20,30,40\nFood,900,1,2,3",
  "account,202512,202601\nRent,10,20\nFood,900,1",
])("numbers that may be names are asked about: %j", async (text) => {
  const { ready, table } = await read(text);
  expect(ready).toBeUndefined();
  const { rows } = await read(text, table.questions[0].answers[1].choice);
  expect(rows.map(([, month]) => month)).toEqual([10, 900]);
});

test.each([
  ",Q1,,Q2,\nRegion,Sales,Cost,Sales,Cost",
  "Region,Q1,,Q2,\n,Sales,Cost,Sales,Cost",
  "Report\n\nRegion,Q1,Q1,Q2,Q2\nRegion,Sales,Cost,Sales,Cost",
])("a header of two rows keeps both: %j", async (header) => {
  expect(await read(`${header}\nNorth,1,2,3,4\nSouth,5,6,7,9`)).toMatchObject({
    names: ["Region", "Q1 Sales", "Q1 Cost", "Q2 Sales", "Q2 Cost"],
    summary: { rows: 2 },
  });
});

test.each([
  ["paid", "late;call back"],
  ["paid", "late, call back"],
  ["late|call back", "paid", "due|soon", "paid"],
  ["paid", "paid", "late;5"],
])("one column stays one: %j", async (...notes) => {
  expect(await read(["note", ...notes].join("\n"))).toMatchObject({
    names: ["note"],
    rows: notes.map((note) => [note]),
  });
});

test.each(["name,,amount,x\nAnn,n/a,n/a,n/a", "name,n,n,x\nAnn,none,none,none", "name,n,n,year\nAnn,,,2024"])(
  "a first row with few values is no second header: %j",
  async (top) => {
    expect(await read(`${top}\nBob,1,2,2025\nCy,4,7,2025`)).toMatchObject({ header: 1, table: { rows: 3 } });
  },
);

test("remarks above the names are left out, however wide", async () => {
  const text = "we,like,to,write,\nnotes,,,,\nwho,where,what,age,n\na,b,c,30,1\nd,e,f,40,2";
  expect(await read(text)).toMatchObject({ header: 3, summary: { rows: 2 } });
  expect((await read("Period,March\nwho,n,n,note\na,1,2,x\nb,3,5,y")).names).toEqual([
    "who",
    "n",
    "n_2",
    "note",
  ]);
});

test("a space may come between a separator and a quotation mark", async () => {
  for (const mark of [", ", "; ", " , "]) {
    const lines = [
      ['"id"', '"payee"', '"amount"'],
      ['"1"', '"Smith, ""Jo"", Ltd"', '"1,250.50"'],
      ["2", '12" pipe', '"3.00"'],
    ];
    expect(await read(lines.map((line) => line.join(mark)).join("\n"))).toMatchObject({
      names: ["id", "payee", "amount"],
      rows: [
        [1, 'Smith, "Jo", Ltd', 1250.5],
        [2, '12" pipe', 3],
      ],
    });
  }
});

test("a dated balance is pointed out, and a dated total is asked about", async () => {
  const statement = (first, last) =>
    `date,text,amount\n2025-03-01,${first},400.00\n2025-03-02,Sale,45.50\n2025-03-31,${last},445.50`;
  for (const last of [
    "Closing balance",
    "Balance carried forward",
    "Ending balance as of 31 March",
    "Endsaldo",
  ])
    expect((await read(statement("Sale", last))).table).toMatchObject({ rows: 2, foot: [{ number: 4 }] });
  expect((await read(statement("Opening balance", "Closing balance"))).summary).toMatchObject({
    rows: 1,
    left_out: 2,
  });
  expect((await read(statement("Sale", "New Balance Shoes"))).rows).toHaveLength(3);

  const { ready, table } = await read(statement("Sale", "TOTAL"));
  expect([ready, table.questions[0].text]).toEqual([
    undefined,
    expect.stringContaining("Row 4 could be a total"),
  ]);
  expect((await read(statement("Sale", "TOTAL"), { keep_totals: false })).rows).toHaveLength(2);
});

test("a byte-order mark says the encoding", async () => {
  const unicode = Buffer.from("\ufeffwho\tn\r\nMüller 語\t1\r\n", "utf16le");
  for (const bytes of [unicode, Buffer.from(unicode).swap16()]) {
    expect(await read(bytes)).toMatchObject({ names: ["who", "n"], rows: [["Müller 語", 1]] });
    expect((await read(bytes, { encoding: "windows-1252" })).rows).toEqual([["Müller 語", 1]]);
  }
  expect((await read("who,n\nM\ufffdller,1", { encoding: "utf-8" })).table.cautions[0]).toContain("Line 2");
});
