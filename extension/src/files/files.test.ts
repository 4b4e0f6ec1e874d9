import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read } from "../../tests/support/reading";
import { padded, serialDate, serialTime, workbook } from "../../tests/support/spreadsheet";
import { datasetNameOf } from "./names";
import { looksLikeTable } from "./paste";

const asColumn = (cells) => `key\tx\n${cells.map((cell) => `k\t${cell}`).join("\n")}`;
const column = async (cells, choice?) =>
  (await read(asColumn(cells), { columns: { x: choice } })).rows?.map(([, x]) => x);
const asked = async (cells) => (await read(asColumn(cells))).table.columns[1];

describe("cells", () => {
  test.each([
    [
      ["$1,234.50", "($20.00)", "-$3", "$4-", "+5", ".5"],
      [1234.5, -20, -3, -4, 5, 0.5],
    ],
    [
      ["1.234,50 €", "−2,5 €", "1 000 000,00 €"],
      [1234.5, -2.5, 1e6],
    ],
    [
      ["CHF 1'234.50", "CHF -2.00", "12,34,567.80"],
      [1234.5, -2, 1234567.8],
    ],
    [
      ["12.5%", "７%", "1.5E-3", "0.125"],
      [0.125, 0.07, 0.0015, 0.125],
    ],
    [
      ["00123", "456"],
      ["00123", "456"],
    ],
    [
      ['="0042"', "+4915112345678"],
      ["0042", "+4915112345678"],
    ],
    [
      ["TOP10", "12E5"],
      ["TOP10", "12E5"],
    ],
    [
      ["9007199254740993", "1"],
      [{ $bigint: "9007199254740993" }, 1],
    ],
    [
      ["0.12345678901234567891", "1.5000000000000000"],
      [{ $decimal: "0.12345678901234567891" }, 1.5],
    ],
    [
      ["03/04/2025", "25/04/2025"],
      ["2025-04-03", "2025-04-25"],
    ],
    [
      ["3/4/2025", "4/25/2025"],
      ["2025-03-04", "2025-04-25"],
    ],
    [
      ["3 Mar 2025", "March 4, 2025", "05-Mar-25", "6. März 2025"],
      ["2025-03-03", "2025-03-04", "2025-03-05", "2025-03-06"],
    ],
    [
      ["2025-03-01 12:05 AM", "2025-03-02"],
      ["2025-03-01T00:05:00.000000Z", "2025-03-02T00:00:00.000000Z"],
    ],
    [["2025-03-01T10:00:00.123456+05:30"], ["2025-03-01T04:30:00.123456Z"]],
    [
      ["TRUE", "false", ""],
      [true, false, null],
    ],
  ])("%j", async (cells, values) => expect(await column(cells)).toEqual(values));

  test.each([
    [["03/04/2025", "05/05/2025"], "“03/04/2025” in row 2 could be 3 April 2025 or 4 March 2025."],
    [["5", "1,234"], "“1,234” in row 3 could be 1234 or 1.234."],
    [["1.234"], "1.234 or 1234."],
    [["25/03/24"], "25 March 2024 or 24 March 2025."],
    [["13/03/2025", "03/14/2025"], "is not written as some other cells are"],
    [["$5", "€5"], "amounts in $ and in €"],
  ])("%j is asked about", async (cells, question) => {
    expect((await asked(cells)).question).toContain(question);
    expect(await column(cells)).toBeUndefined();
  });

  test("numbers under a date's name are asked about", async () => {
    const { table } = await read("Due date,Salary\n45717,45717");
    expect(table.columns.map(({ reading }) => reading)).toEqual([undefined, "number_point"]);
  });

  test("amounts marked DR and CR are signed as the user says", async () => {
    const cells = ["800.00 DR", "1,250.00 CR", "$5.50Dr", "Cr. 2.00", "0.00"];
    expect((await asked(cells)).question).toContain("“800.00 DR” in row 2 has a side");
    expect(await column(cells, { reading: "number_point" })).toBeUndefined();
    expect(await column(cells, { negative: "DR" })).toEqual([-800, 1250, -5.5, 2, 0]);
    expect(await column(cells, { negative: "CR" })).toEqual([800, -1250, 5.5, -2, 0]);
    expect(await column(["1.250,00 CR", "3,50"], { negative: "CR" })).toEqual([-1250, 3.5]);
    expect(await column(["5.00 DR", "-5.00 DR"], { negative: "DR" })).toBeUndefined();
    expect(await column(["5.00 IDR"])).toEqual([5]);
  });

  test("digits alone are a date only when chosen", async () => {
    expect(await column(["20250303"])).toEqual([20250303]);
    expect(await column(["20250303"], { reading: "date_ymd" })).toEqual(["2025-03-03"]);
    expect(await column(["20250303101500"], { reading: "date_ymd" })).toEqual([
      "2025-03-03T10:15:00.000000Z",
    ]);
    expect(await column(["03042025", "3042025"], { reading: "date_dmy" })).toEqual([
      "2025-04-03",
      "2025-04-03",
    ]);
    expect(await column(["20250230"], { reading: "date_ymd" })).toBeUndefined();
    expect((await read("Date,n\n20250303,1")).table.columns[0].question).toContain("or a date");
  });

  test.each([[["1.2.10", "1.3.11"]], [["1.13.10", "2.1.11"]], [["40-11-18"]], [["20-00-00", "40-11-18"]]])(
    "%j may be a code",
    async (cells) => {
      expect((await asked(cells)).question).toContain("a version or a code");
      expect(await column(cells, { reading: "text" })).toEqual(cells);
    },
  );

  test("an answer settles it", async () => {
    expect(await column(["1,234"], { reading: "number_comma" })).toEqual([1.234]);
    expect(await column(["03/04/2025"], { reading: "date_mdy" })).toEqual(["2025-03-04"]);
    expect(await column(["45717", "1"], { reading: "date_1900" })).toEqual(["2025-03-01", "1900-01-01"]);
    expect(await column(["44255.5"], { reading: "date_1904" })).toEqual(["2025-03-01T12:00:00.000000Z"]);
  });

  test("a cell that does not fit is emptied only when the user says so", async () => {
    const cells = ["1.5", "n/a", "2"];
    expect((await asked(cells)).misfits.sentence).toContain("“n/a” in row 3");
    expect(await column(cells)).toBeUndefined();
    expect(await column(cells, { reading: "number_point", empties: true })).toEqual([1.5, null, 2]);
    expect((await asked(["2025-02-28", "2025-02-30"])).misfits.count).toBe(1);
    expect((await asked(["2025-03-01 10:00Z", "2025-03-01 10:00"])).misfits.count).toBe(1);
  });
});

describe("layout", () => {
  test("a total is pointed out, with or without a label, and can be kept", async () => {
    for (const foot of ["Total,,3.5", ",,3.5", "Total for March,,9"]) {
      const text = `who,what,amount\na,x,1\nb,y,2.5\n${foot}\n`;
      expect((await read(text)).summary).toMatchObject({ rows: 2, left_out: 1, totals: 0 });
      expect((await read(text, { keep_totals: true })).summary).toMatchObject({
        rows: 3,
        left_out: 0,
        totals: 1,
      });
    }
    expect((await read("n,who,what\n1,a,x\n2,b,y\nEND")).summary).toMatchObject({ rows: 2, left_out: 1 });
    expect((await read("who,amount\na,1\nb,2\nTotal Energies,3")).rows).toHaveLength(3);
    expect((await read("who,amount\na,1\nSubtotal,1\nb,2")).table.cautions[0]).toContain(
      "Row 3 looks like a total",
    );
  });

  test("rows that only resemble a header or a foot are data", async () => {
    for (const text of [
      "name,city,note\nAnn,Rome,x\nBob,Oslo,y\nCy,,",
      "who,n,note\na,1,x\nb,2,y\nc,3,",
      "2025-03-01,a\n2025-03-02,b\n2025-03-03,c",
    ]) {
      expect((await read(text)).rows).toHaveLength(3);
    }
  });

  test("pasted cells keep their quotation marks, and addresses their dots", async () => {
    expect(await column(["plain", '"Big" pipe', '12" pipe'])).toEqual(["plain", '"Big" pipe', '12" pipe']);
    expect(await column(["192.168.100.200"])).toEqual(["192.168.100.200"]);
  });

  test("columns get distinct names, and a table may have no header or no rows", async () => {
    expect((await read("id,id,id_2,,__proto__\n1,2,3,4,5")).names).toEqual([
      "id",
      "id_3",
      "id_2",
      "column_4",
      "__proto__",
    ]);
    expect(await read("a,1\nb,2")).toMatchObject({
      header: 0,
      names: ["column_1", "column_2"],
      rows: [
        ["a", 1],
        ["b", 2],
      ],
    });
    expect(await read("who;amount\n")).toMatchObject({ names: ["who", "amount"], rows: [] });
    expect((await read("amount\n1,5\n2,25\n")).rows).toEqual([[1.5], [2.25]]);
  });

  test("another encoding is the user's to choose", async () => {
    const bytes = Buffer.from("who,n\nMüller,1", "latin1");
    expect((await read(bytes)).problem).toContain("Choose its encoding");
    expect((await read(bytes, { encoding: "windows-1252" })).rows).toEqual([["Müller", 1]]);
  });

  test("a replay's file must have the columns, and is read as before unless it cannot be", async () => {
    const readings = { day: "date_mdy", code: "text", amount: "number_point" };
    const earlier = {
      readings,
      choices: { columns: { day: { reading: "date_mdy" }, amount: { reading: "number_point" } } },
    };
    const again = (text, choices = {}) => read(`day;code;amount\n${text}`, choices, { earlier });
    expect((await again("03/04/2025;12;1,234")).rows).toEqual([["2025-03-04", "12", 1234]]);
    expect((await again("25/04/2025;12;1,5")).rows).toEqual([["2025-04-25", "12", 1.5]]);
    expect((await again("03/04/2025;12;none")).ready).toBeUndefined();
    expect((await again("03/04/2025;12;5", { columns: { amount: { reading: "text" } } })).problem).toContain(
      "as a number",
    );
    expect((await read("day;sum\n", {}, { earlier })).problem).toContain("lacks “code” and “amount”");
  });
});

describe("workbooks", () => {
  const formula = (value, attributes = "") => ({ attributes, xml: `<f>A1</f><v>${value}</v>` });

  test.each([
    ["false", 45717],
    ["1", 44255],
    ["true", 44255],
  ])("with date1904=%s", async (date1904, day) => {
    const rows = [
      ["day", "at", "time", "account", "sum", "id"],
      [
        serialDate(day),
        serialDate(day + 37 / 86400),
        serialTime(0.75),
        padded(42),
        formula(0.1 + 0.2),
        formula("12345678901234567890"),
      ],
    ];
    expect((await read(workbook({ Cover: [["Read me"]], Lines: rows }, { date1904 }))).rows).toEqual([
      [
        "2025-03-01",
        "2025-03-01T00:00:37.000000Z",
        "18:00:00",
        "000042",
        0.3,
        { $bigint: "12345678901234567890" },
      ],
    ]);
  });

  test("an error, or a formula that was never calculated, is no blank", async () => {
    const { table } = await read(
      workbook({
        S: [
          ["a", "b"],
          [1, 2],
          [formula("#DIV/0!", 't="e"'), formula("")],
        ],
      }),
    );
    expect(table.columns.map(({ misfits }) => misfits.sentence.split(" in ")[0])).toEqual([
      "“#DIV/0!”",
      "“#NO SAVED VALUE”",
    ]);
    const alone = await read(
      workbook({
        S: [
          ["a", "b"],
          [1, formula("")],
        ],
      }),
    );
    expect(alone.table.columns[1].question).toContain("never calculated");
  });
});

test("what cannot be read is refused with its cause", async () => {
  const small = { S: [["amount"], [1234]] };
  const flipped = Buffer.from(workbook(small, { level: 0 }));
  flipped.write("9", flipped.indexOf("1234"));
  const vast = workbook(small, { parts: { "xl/sharedStrings.xml": " ".repeat(11e6) } });
  // A part that unpacks to more than the archive says.
  const understated = Buffer.from(vast);
  const size = Buffer.from(Uint32Array.of(11e6).buffer);
  while (understated.includes(size)) understated.writeUInt32LE(10, understated.indexOf(size));
  const far =
    '<worksheet><sheetData><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData></worksheet>';
  for (const [content, problem, options] of [
    ["", "is empty"],
    ['a,b\n1,"x\n2,y', "Row 2 has a quotation mark"],
    ["a,b\n1,2\n3,4\n1,234,5", "Row 4 has more cells"],
    ["a\0b", "not plain text"],
    [`n\n${"1000\n".repeat(200)}`, "limits.dataset", { limit: 1000 }],
    [new Uint8Array(21e6), "limits.dataset"],
    [Array.from({ length: 501 }, (_, at) => `c${at}`).join(), "501 columns"],
    [new Uint8Array([0xd0, 0xcf, 0x11, 0xe0, 0xa1]), "encrypted, or in the old .xls"],
    ["<html>", "a web page (HTML)", { name: "a.xlsx" }],
    ['\ufeff\n<TABLE border="1"><tr><td>a,b</td></tr></TABLE>', "a web page (HTML)", { name: "a.xls" }],
    ['<!-- export -->\n<html xmlns:x="urn:x">', "a web page (HTML)", { name: "a.xls" }],
    ['<?xml version="1.0"?><Workbook/>', "an XML file", { name: "a.xls" }],
    ["%PDF-1.7", "a PDF"],
    [workbook(small, { parts: { "xl/workbook.xml": "<workbook/>" } }), "damaged"],
    [
      workbook(small, {
        parts: { "xl/worksheets/sheet0.xml": "<worksheet><sheetData><row><c><v>1</v></c></row>" },
      }),
      "damaged",
    ],
    [understated, "damaged"],
    [workbook(small).slice(0, -40), "damaged"],
    [flipped, "damaged"],
    [vast, "unpacks to 11 MB", { limit: 1000 }],
    [workbook(small, { parts: { "xl/worksheets/sheet0.xml": far } }), "span more than"],
  ]) {
    const preview = await read(content, {}, options);
    expect([preview.problem, preview.ready]).toEqual([expect.stringContaining(problem), undefined]);
  }
});

test("a table reads the same in any dialect", async () => {
  const of = fc.constantFrom;
  const line = fc.record({
    day: fc.integer({ min: 36_600, max: 47_000 }),
    who: fc
      .string({ unit: of("a", "é", "語", ",", ";", "\t", '"', "\n", " ", "|", "<"), maxLength: 6 })
      .map((text) => `x${text}y`),
    account: fc.integer({ min: 0, max: 99_999 }),
    cents: fc.option(fc.integer({ min: -1e11, max: 1e11 })),
    id: fc.bigInt({ min: 10n ** 17n, max: 10n ** 22n }),
  });
  const dialect = fc.record({
    separator: of(",", ";", "\t", "|", "workbook"),
    end: of("\n", "\r\n", "\r"),
    mark: of("", "\ufeff"),
    marks: of([".", ""], [".", ","], [",", "."], [",", ""], [",", "\u202f"], [".", "'"]),
    money: of("#", "$#", "# €", "EUR #", "£ #"),
    negative: of("-#", "(#)", "#-", "−#"),
    date: of("Y-M-D", "D/M/Y", "M/D/Y", "D.M.Y", "Y/M/D"),
    top: of([], [["Statement, March; final"]], [["Statement"], ["Account", "123"], []]),
    foot: of([], [["Total", "", "", "1", ""]], [[], ["End of statement"]]),
    quoteAll: fc.boolean(),
    gaps: fc.boolean(),
    date1904: fc.boolean(),
  });
  const isoOf = (day) => new Date((day - 25_569) * 86_400_000).toISOString().slice(0, 10);
  const codeOf = (account) => String(account).padStart(6, "0");

  function write(
    lines,
    { separator, end, mark, marks, money, negative, date, top, foot, quoteAll, gaps, date1904 },
  ) {
    function amount(cents) {
      const digits = String(Math.abs(cents)).padStart(3, "0");
      const text = money
        .split("#")
        .join(digits.slice(0, -2).replace(/\B(?=(\d{3})+$)/g, marks[1]) + marks[0] + digits.slice(-2));
      return cents < 0 ? negative.split("#").join(text) : text;
    }
    const body = lines.map(({ day, who, account, cents, id }) => {
      if (separator === "workbook")
        return [
          serialDate(day - (date1904 ? 1462 : 0)),
          who,
          padded(account),
          cents && cents / 100,
          String(id),
        ];
      const [Y, M, D] = isoOf(day).split("-");
      return [
        date.replace(/[YMD]/g, (part) => ({ Y, M, D })[part]),
        who,
        codeOf(account),
        cents === null ? "" : amount(cents),
        String(id),
      ];
    });
    const rows = [
      ...top,
      ["day", "who", "account", "amount", "id"],
      ...body.flatMap((row) => (gaps ? [row, []] : [row])),
      ...foot,
    ];
    if (separator === "workbook") return workbook({ S: rows }, { date1904: String(date1904) });
    const quote = (cell) =>
      quoteAll || cell.includes(separator) || /["\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
    return mark + rows.map((row) => row.map(quote).join(separator)).join(end);
  }

  const property = fc.asyncProperty(
    fc.array(line, { minLength: 1, maxLength: 12 }),
    dialect,
    async (lines, how) => {
      const file = write(lines, how);
      let preview = await read(file);
      if (preview.table?.columns[0].question) {
        expect(lines.every(({ day }) => Number(isoOf(day).slice(8)) <= 12)).toBe(true);
        preview = await read(file, {
          columns: { day: { reading: how.date[0] === "D" ? "date_dmy" : "date_mdy" } },
        });
      }
      expect(preview.rows).toEqual(
        lines.map(({ day, who, account, cents, id }) => [
          isoOf(day),
          who,
          codeOf(account),
          cents && cents / 100,
          { $bigint: String(id) },
        ]),
      );
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 500 });
}, 60_000);

test("a dataset is named after its file", () => {
  const names = ["Bank March.csv", "2025-03 (1).xlsx", "export.csv", "Überweisungen.tsv", "().csv"];
  expect(names.map(datasetNameOf)).toEqual([
    "bank_march",
    "file_2025_03_1",
    "file_export",
    "überweisungen",
    "file",
  ]);
});

test("cells and long lists are offered as a dataset, and prose and code are not", () => {
  const tables = [
    "a\tb\n1\t2\n3\t4",
    "who,amount\n".concat('"a, b",1\n'.repeat(10)),
    "DE8937040044\n".repeat(70),
  ];
  const others = ["a,b\n1,2", "Why is this late?\n".repeat(20), `SELECT\n${"\tname,\n".repeat(20)}FROM t`];
  expect([...tables, ...others].map(looksLikeTable)).toEqual([true, true, true, false, false, false]);
});
