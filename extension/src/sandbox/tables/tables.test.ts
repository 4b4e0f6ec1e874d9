import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ExactDecimal } from "../exact/decimal";
import { rowClass } from "../values/row";
import { csvPieces } from "./csv";
import { rowsOf, View } from "./view";

const csv = (rows) => [...csvPieces(new View(rows))].join("");
const sorted = (values, descending) => new View(values, { column: "value", descending }).column("value");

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
    [new ExactDecimal("40506070809.10203041"), "'40506070809.10203041"],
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
