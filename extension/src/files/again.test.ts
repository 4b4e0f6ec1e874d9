// A replay reads a file with what its step stored.
import { expect, test } from "vitest";
import { read } from "../../tests/support/reading";
import { serialDate, workbook } from "../../tests/support/spreadsheet";

const again = async (first, choices, second) =>
  read(second, {}, { earlier: (await read(first, choices)).args });

const table = [
  ["who", "n"],
  ["a", 1],
  [null, 2],
  ["c", 4],
];

test.each([
  ["a kept total", "who,amount\na,1\nb,2\nTOTAL,60", { keep_totals: true }],
  ["a date's order", "day,n\n3/4/2025,1", { columns: { day: { reading: "date_dmy" } } }],
  ["text", "id,n\n1.50,1", { columns: { id: { reading: "text" } } }],
  ["emptied cells", "who,n\na,1\nb,n/a\nc,5", { columns: { n: { empties: true } } }],
  ["a side", "who,n\na,1.00 DR\nb,2.00 CR", { columns: { n: { negative: "CR" } } }],
  ["two currencies", "who,n\na,$1\nb,€2", { columns: { n: { reading: "number_point" } } }],
  ["no header", "ann@example.com\nbob@example.com", { header: 0 }],
  ["a header of numbers", "account,1,2\nRent,5,6", { header: 1 }],
  ["a taller header", "a,b\nx,y\nc,1", { header: 2, header_rows: 2 }],
  ["a separator", "a,b\nx,y\nz,w", { separator: "none" }],
  ["an encoding", Buffer.from("who,n\nMüller,1", "latin1"), { encoding: "windows-1252" }],
  ["a sheet", workbook({ A: table, B: table.slice(0, 2) }), { sheet: "B" }],
  ["hidden rows", workbook({ A: table }, { hiddenRows: [2] }), { keep_hidden: false }],
  ["merged cells", workbook({ A: table }, { merges: ["A2:A3"] }), { repeat_merged: true }],
])("the same file gives the same rows, with %s", async (_, file, choices) => {
  const { rows, names, args } = await read(file, choices);
  expect(rows).not.toEqual((await read(file)).rows);
  const second = await read(file, {}, { earlier: args });
  expect([second.rows, second.names, second.args, second.summary.choices]).toEqual([
    rows,
    names,
    args,
    args.choices,
  ]);
});

test("what nobody chose is asked when it becomes ambiguous", async () => {
  for (const first of [
    workbook({
      S: [
        ["day", "n"],
        [serialDate(45_717), 5],
      ],
    }),
    "day,n\n25/03/2025,5",
  ]) {
    const { ready, table } = await again(first, {}, 'day,n\n3/4/2025,"1,234"');
    expect([ready, ...table.columns.map(({ question }) => question)]).toEqual([
      undefined,
      expect.stringContaining("3 April 2025 or 4 March 2025"),
      expect.stringContaining("1234 or 1.234"),
    ]);
  }
  const chosen = { columns: { n: { reading: "number_point" } } };
  expect((await again("who,n\na,1.234", chosen, "who,n\na,$1\nb,€2")).table.columns[1].question).toContain(
    "in €",
  );
});

test("a choice about how one file was saved does not spoil another", async () => {
  const first = Buffer.from("Title\n\nwho;n\nMüller;1", "latin1");
  const choices = { encoding: "windows-1252", separator: "semicolon", header: 3 };
  expect((await again(first, choices, "who,n\nMüller,1\nb,2\nc,5")).rows).toEqual([
    ["Müller", 1],
    ["b", 2],
    ["c", 5],
  ]);
});

test("a column that was empty takes its type from the next file", async () => {
  expect((await again("who,fee\na,", {}, "who,fee\na,100.10\nb,200.10")).rows).toEqual([
    ["a", 100.1],
    ["b", 200.1],
  ]);
  expect((await again("who,fee\na,1", {}, "who,fee\na,")).args.readings.fee).toBe("number_point");
});

test("headings may differ in their capitals", async () => {
  expect((await again("Who,Amount\na,1", {}, "WHO,amount\na,1")).names).toEqual(["Who", "Amount"]);
  expect((await again("id,ID\n1,a", {}, "ID,id\na,1")).names).toEqual(["ID", "id"]);
});

test("a step that recorded no choices still replays, and asks what it cannot know", async () => {
  const replay = (readings, text) => read(text, {}, { earlier: { readings } });
  const readings = { day: "date_mdy", code: "text", n: "number_comma" };
  expect((await replay(readings, "day;code;n\n3/4/2025;12;1,234")).rows).toEqual([
    ["2025-03-04", "12", 1.234],
  ]);
  expect((await replay({ day: "date_1900" }, "day\n45717")).rows).toEqual([["2025-03-01"]]);
  expect((await replay({ day: "date_dmy" }, "day\n3/4/2025")).table.columns[0].question).toContain(
    "could be",
  );
  expect((await replay({ fee: "text" }, "fee\n100.10")).table.columns[0].question).toContain(
    "was text before",
  );
  const grouped = ",Q1,,Q2,\nRegion,Sales,Cost,Sales,Cost\nNorth,1,2,3,4";
  expect((await replay({ Sales_2: "number_point" }, grouped)).rows).toEqual([["North", 1, 2, 3, 4]]);
});
