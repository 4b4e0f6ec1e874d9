import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cellText, lookOf } from "../../values/looks";
import { ExactDecimal } from "../exact/decimal";
import { rowClass } from "../values/row";
import { taggedOf } from "../values/text";
import { csvPieces } from "./csv";
import { rowsOf, View } from "./view";

const csv = (rows) => [...csvPieces(new View(rows))].join("");
const sorted = (values, descending) =>
  new View(values, { sort: { column: "value", descending } }).column("value");

/** Reads RFC 4180. */
function parse(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.slice(1).matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}

describe("CSV", () => {
  test("has a byte-order mark, CRLF, and quotes only where needed", () => {
    expect(
      csv([
        { a: "é", b: 'x,"y"' },
        { a: "", b: null },
      ]),
    ).toBe('\uFEFFa,b\r\né,"x,""y"""\r\n"",\r\n');
  });

  test.each([
    ["=1+1", "'=1+1"],
    [" @SUM(A1)", "' @SUM(A1)"],
    ["-2+3", "'-2+3"],
    ["00123", "'00123"],
    ["12E3", "'12E3"],
    ["4111111111111111", "'4111111111111111"],
    [7300000000000000001n, "'7300000000000000001"],
    [1234567890123456, "'1234567890123456"],
    [new ExactDecimal("9.9705882352941176"), "9.9705882352941176"],
    [new ExactDecimal("1234567890123456.5"), "'1234567890123456.5"],
    [new ExactDecimal("-0.000000000000000001"), "-0.000000000000000001"],
    [-12.5, "-12.5"],
    [5n, "5"],
    [NaN, "NaN"],
    [false, "false"],
    [new Date(0), "1970-01-01T00:00:00.000Z"],
    [{ a: [1] }, '{"a":[1]}'],
    [null, ""],
  ])("%s is written as %s", (cell, field) => expect(parse(csv([{ cell }]))).toEqual([["cell"], [field]]));

  test("any text reads back, and none starts a formula", () => {
    const text = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",; a0é😀') });
    fc.assert(
      fc.property(text, fc.array(text, { minLength: 1 }), (name, cells) => {
        const fields = parse(csv(cells.map((cell) => ({ [name]: cell })))).flat();
        expect(fields.map((field) => field.replace(/^'/, ""))).toEqual([name, ...cells]);
        expect(fields.filter((field) => /^[=+\-@\t\r]/.test(field))).toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("no row is lost between pieces", () => {
    const numbers = Array.from({ length: 20_001 }, (_, i) => i);
    expect(parse(csv(numbers)).slice(1).map(Number)).toEqual(numbers);
  });
});

describe("a view", () => {
  test("sorts numbers exactly, then text, with nulls last either way", () => {
    const [low, high] = [7300000000000000001n, 7300000000000000002n];
    const values = [null, "b", high, 10, "A", low, 9];
    expect(sorted(values, false)).toEqual([9, 10, low, high, "A", "b", null]);
    expect(sorted(values, true)).toEqual(["b", "A", high, low, 10, 9, null]);
    expect(values[0]).toBeNull();
  });

  test.each([
    [
      "interval",
      [
        "-infinity",
        "-1 days +02:00:00",
        "-00:00:01.5",
        "2 days",
        "49:00:00",
        "10 days",
        "1 mon -1 days",
        "1 year",
      ],
    ],
    ["time", ["-838:59:59", "-01:00:00", "09:00:00", "100:00:00"]],
    ["money", ["-$1,000.00", "($20.00)", "$3.00", "1.000,00 €"]],
  ])("sorts %s by value", (type, ascending) => {
    const looks = [lookOf({ column: "value", declared: { type }, conventions: {} }, ascending)];
    const view = new View(ascending.toReversed(), { looks, sort: { column: "value", descending: false } });
    expect(view.column("value")).toEqual(ascending);
  });

  test.each([
    [[1200, 1200.5, null, 7], "at least", "1,200", [1200, 1200.5]],
    [[0.15, 0.151], "at most", "15%", [0.15]],
    [[7300000000000000001n, 7300000000000000002n], "is", "7300000000000000002", [7300000000000000002n]],
    [["Paid", "unpaid", null], "is", "paid", ["Paid"]],
    [["Paid", "unpaid", null], "is not", "paid", ["unpaid", null]],
    [["a", "", null], "is empty", "", ["", null]],
    [["2025-02-28T14:59:59Z", "2025-02-28T15:00:00Z"], "is", "2025-03", ["2025-02-28T15:00:00Z"]],
    [["2025-02-28T14:59:59Z", "2025-02-28T15:00:00Z"], "contains", "mar 1", ["2025-02-28T15:00:00Z"]],
  ])("filters %s by %s %s, on Tokyo's clock", (cells, test, text, found) => {
    const sample = cells.map((cell) => (typeof cell === "bigint" ? { $bigint: String(cell) } : cell));
    const looks = [lookOf({ column: "value", conventions: { timezone: "Asia/Tokyo" } }, sample)];
    expect(new View(cells, { looks, filters: [{ column: "value", test, text }] }).column("value")).toEqual(
      found,
    );
  });

  test("has the query's columns in order, then any that were added", () => {
    const Pivot = rowClass(["name", "2025", "2024"]);
    const view = new View([new Pivot(["a", 1, 2]), { constructor: 3 }]);
    expect(view.columns).toEqual(["name", "2025", "2024", "constructor"]);
    expect(view.column("constructor")).toEqual([null, 3]);
  });

  test("shows a Map or an object as keys and values", () => {
    expect([rowsOf(new Map([["a", 1]])), rowsOf({ a: 1 }), rowsOf(5)]).toEqual([
      [{ key: "a", value: 1 }],
      [{ key: "a", value: 1 }],
      undefined,
    ]);
  });
});

describe("in New York", () => {
  const conventions = { timezone: "America/New_York", currency: "USD" };
  const viewOf = (cells, known, selection?) => {
    const look = lookOf({ column: "value", conventions, ...known }, cells.map(taggedOf));
    return new View(cells, { looks: [look], ...selection });
  };
  const [march, april] = ["2025-04-01T02:30:00.123456Z", "2025-04-01T04:00:00.000000Z"];
  const wallClocks = { conventions: { ...conventions, all_wall_clocks: true } };

  test.each([
    ["553.50", [553.5, 553.51], {}, [0]],
    ["553.50", [553.5, 53.5], { declared: { type: "decimal", scale: 2 } }, [0]],
    ["$1,185,913.55", [new ExactDecimal("1185913.549"), 1], { format: "money" }, [0]],
    ["1185913.55", [1185913.549, 1], { format: "money" }, [0]],
    ["553", [553, 12.0553], { format: "money" }, [0]],
    ["15.0%", [0.15, 15], { format: "percent" }, [0]],
    ["0.15", [0.15, 0.151], { format: "percent" }, [0]],
    ["1h 30m", [5400, 60], { format: "duration" }, [0]],
    ["12,000", [12000n, 1200], {}, [0]],
    ["Mar 31, 2025", [march, april], {}, [0]],
    ["2025-03-31", [march, april], {}, [0]],
    ["2025-03-31 22:30", [march, april], {}, [0]],
    ["2025-04-01", [march, april], {}, [1]],
    ["02:30", [march, april], {}, []],
    ["2025-04-01", [march, april], wallClocks, [0, 1]],
    ["Mar 31", [new Date(march), new Date(april)], wallClocks, [0]],
  ])("a search for %s finds the rows that show it (%#)", (search, cells, known, places) => {
    expect(viewOf(cells, known, { search }).column("value")).toEqual(places.map((at) => cells[at]));
  });

  test("any amount is found by its own text", () => {
    const format = fc.constantFrom(
      undefined,
      "money",
      "money:JPY",
      "money:CHF",
      "change",
      "number:1",
      "duration",
    );
    fc.assert(
      fc.property(fc.integer(), format, (cents, format) => {
        const look = lookOf({ column: "value", format, conventions }, [0.25]);
        const search = cellText(cents / 100, look);
        expect(new View([cents / 100], { looks: [look], search })).toHaveLength(1);
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  test("a filter takes an amount with its sign, and a Date as the instant that it is", () => {
    const found = (cells, known, text) =>
      viewOf(cells, known, { filters: [{ column: "value", test: "is", text }] }).column("value");
    expect(found([-1200, 1200], { format: "money" }, "-$1,200.00")).toEqual([-1200]);
    expect(found([new Date(march), new Date(april)], wallClocks, "2025-03")).toEqual([new Date(march)]);
  });

  test.each([
    [march, {}, "2025-03-31T22:30:00.123456-04:00"],
    [march, { format: "month" }, "2025-03-31T22:30:00.123456-04:00"],
    [new Date("2025-01-01T00:00Z"), {}, "2024-12-31T19:00:00.000-05:00"],
    ["2025-11-02T05:30:00Z", {}, "2025-11-02T01:30:00-04:00"],
    ["2025-11-02T06:30:00Z", {}, "2025-11-02T01:30:00-05:00"],
    [march, { conventions: { timezone: "Asia/Kolkata" } }, "2025-04-01T08:00:00.123456+05:30"],
    [march, { conventions: {} }, march],
    [march, wallClocks, "2025-04-01T02:30:00.123456"],
    ["2025-04-01", {}, "2025-04-01"],
  ])("a CSV has %s on the screen's clock (%#)", (cell, known, field) => {
    expect(parse([...csvPieces(viewOf([cell], known))].join(""))[1]).toEqual([field]);
  });
});

test("a number is searched for and compared as its locale shows it", () => {
  const cells = [1234.5, 1.234, 15];
  const found = (locale, test, text, format?) => {
    const looks = [lookOf({ column: "value", format, conventions: { locale } }, cells)];
    return new View(cells, { looks, filters: [{ column: "value", test, text }] }).column("value");
  };
  expect(found("de-DE", "contains", "1.234,5")).toEqual([1234.5]);
  expect(found("de-DE", "contains", "1,23")).toEqual([1.234]);
  expect(found("de-DE", "contains", "1.234,50 €", "money:EUR")).toEqual([1234.5]);
  expect(found("fr-FR", "contains", "1 234,5")).toEqual([1234.5]);
  expect(found("de-DE", "at least", "1.234")).toEqual([1234.5]);
  expect(found("de-DE", "is", "1.234,50 €", "money:EUR")).toEqual([1234.5]);
  expect(found("fr-FR", "is", "123,4 %")).toEqual([1.234]);
  expect(() => found("de-DE", "at least", "1.5")).toThrow("such as 1200,5");
});
