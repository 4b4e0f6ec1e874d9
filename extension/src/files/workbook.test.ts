import { expect, test } from "vitest";
import { read } from "../../tests/support/reading";
import { formatted, workbook } from "../../tests/support/spreadsheet";

const table = [
  ["who", "n"],
  ["a", 1],
  ["b", 2],
  ["c", 5],
];
const asColumn = (cells, options?) =>
  workbook({ S: [["who", "x"], ...cells.map((cell) => ["a", cell])] }, options);
const column = async (file, choice?) =>
  (await read(file, { columns: { x: choice } })).rows?.map(([, x]) => x);

test("a chart's own tab is passed over, and parts are found however they are named", async () => {
  const type = "http://purl.oclc.org/ooxml/officeDocument/relationships";
  const parts = {
    "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="r0" Type="${type}/chartsheet" Target="chartsheets/sheet1.xml"/><Relationship Id="r1" Type="${type}/worksheet" Target="/xl/Worksheets/Sheet1.xml"/></Relationships>`,
  };
  for (const slash of ["/", "\\"]) {
    const { sheets, rows } = await read(workbook({ Chart: [], "P&amp;L": table }, { parts, slash }));
    expect([sheets, rows]).toEqual([[{ name: "P&L", hidden: false }], table.slice(1)]);
  }
});

test("a cell with no address follows the one before it", async () => {
  const text = (word) => `<x:c t="inlineStr"><x:is><x:t>${word}</x:t></x:is></x:c>`;
  const sheet = `<x:worksheet><x:sheetData><x:row>${["a", "b", "c"].map(text).join("")}</x:row>
    <x:row>${text("one")}<x:c/><x:c><x:v>3</x:v></x:c></x:row>
    <x:row r="5"><x:c r="B5"><x:v>4</x:v></x:c><x:c><x:v>5</x:v></x:c></x:row></x:sheetData></x:worksheet>`;
  expect((await read(workbook({ S: [] }, { parts: { "xl/worksheets/sheet0.xml": sheet } }))).rows).toEqual([
    ["one", null, 3],
    [null, 4, 5],
  ]);
});

test.each([
  ["<t><![CDATA[R&amp;D <b>]]></t>", "R&amp;D <b>"],
  ["<t>a<![CDATA[&]]>b &amp;lt; &#128512;&#x41;</t>", "a&b &lt; 😀A"],
  ['<r><rPr><b/></rPr><t xml:space="preserve">two </t></r>\n<r><t>runs</t></r>', "two runs"],
  ["<t>課</t><rPh><t>カ</t></rPh>", "課"],
  ["<t>a_x000D_\r\nb_x005F_x0041_</t>", "a\nb_x0041_"],
])("%s is text, inline or shared", async (xml, text) => {
  const cells = [
    { attributes: 't="inlineStr"', xml: `<is>${xml}</is>` },
    { attributes: 't="s"', xml: "<v>1</v>" },
  ];
  const parts = { "xl/sharedStrings.xml": `<sst><si><t/></si><si>${xml}</si></sst>` };
  expect(await column(asColumn(cells, { parts }))).toEqual([text, text]);
});

test.each([
  [1200, "#,##0_M_M", 1200],
  [1200, '0 "days"', 1200],
  [1200, "0\\h", 1200],
  [1200, "[Red]0.0;[Magenta]-0.0", 1200],
  [0.125, "0%", 0.125],
  [1200, "no such format [", 1200],
  [62.5, "[h]:mm", "1500:00:00"],
  [-0.0625, "[mm]:ss", "-01:30:00"],
  [45_719, "yyyymmdd", "2025-03-03"],
  [45_719, "[$-x-sysdate]dddd, mmmm dd, yyyy", "2025-03-03"],
  [45_719.5, "mmm", "2025-03-03T12:00:00.000000Z"],
  [45_719.5, "h:mm", "2025-03-03T12:00:00.000000Z"],
  [59, "d/m/yy", "1900-02-28"],
  [21_340_001, "00000\\-0000", "02134-0001"],
  [-5.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', -5.5],
])("%d as %s is %j", async (value, code, expected) => {
  expect(await column(asColumn([formatted(value, code)]))).toEqual([expected]);
});

test("currencies and sides in the formats are asked about", async () => {
  const money = asColumn([formatted(5, "#,##0.00\\ [$€-407]"), formatted(6, '"£"#,##0')]);
  expect((await read(money)).table.columns[1].question).toContain("amounts in € and in £");
  expect(await column(money, { reading: "text" })).toEqual(["5 €", "6 £"]);
  expect(await column(money, { reading: "number_point" })).toEqual([5, 6]);

  for (const cells of [
    [formatted(800, '0.00" Dr"'), formatted(1250, "0.00\\ \\C\\r")],
    [800, -1250].map((value) => formatted(value, '0.00 "Dr";0.00 "Cr"')),
  ]) {
    expect((await read(asColumn(cells))).table.columns[1].question).toContain("has a side");
    expect(await column(asColumn(cells), { negative: "DR" })).toEqual([-800, 1250]);
  }
});

test("a hidden sheet is read only when chosen", async () => {
  const file = workbook({ Old: table.slice(0, 2), New: table }, { hiddenSheets: ["Old"] });
  expect(await read(file)).toMatchObject({ sheet: "New", sheets: [{ hidden: true }, { hidden: false }] });
  expect((await read(file, { sheet: "Old" })).rows).toEqual([["a", 1]]);
});

test("hidden rows are asked about, with their count", async () => {
  const file = workbook({ S: table }, { hiddenRows: [2, 4, 9] });
  const { ready, table: asked } = await read(file);
  expect([ready, asked.questions[0].text]).toEqual([undefined, expect.stringContaining("2 rows of 3")]);
  expect(await read(file, { keep_hidden: false })).toMatchObject({
    rows: [["b", 2]],
    summary: { hidden: 2 },
  });
  expect((await read(file, { keep_hidden: true })).rows).toHaveLength(3);
});

test("merged cells are asked about, but not those of a title", async () => {
  const rows = [["Sales"], ["who", "n"], ["a", 1], [null, 2], ["c", 5]];
  const file = workbook({ S: rows }, { merges: ["A1:B1", "A3:A4"] });
  const { ready, table: asked } = await read(file);
  expect([ready, asked.questions[0].text]).toEqual([undefined, expect.stringContaining("1 merged cell,")]);
  const who = async (repeat_merged) => (await read(file, { repeat_merged })).rows.map(([who]) => who);
  expect([await who(true), await who(false)]).toEqual([
    ["a", "a", "c"],
    ["a", null, "c"],
  ]);
});

test("merged headings name each column under them", async () => {
  const rows = [
    ["Region", "Sales", null, "Note"],
    [null, 2024, 2025],
    ["North", 1, 2, "x"],
    ["South", 3, 5, "y"],
  ];
  expect(await read(workbook({ S: rows }, { merges: ["A1:A2", "B1:C1", "D1:D2"] }))).toMatchObject({
    names: ["Region", "Sales 2024", "Sales 2025", "Note"],
    rows: rows.slice(2),
  });
});
