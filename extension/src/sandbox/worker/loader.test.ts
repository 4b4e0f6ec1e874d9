import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactDecimal } from "../exact/decimal";
import { Loader } from "./loader";

const stream = (...lines) =>
  new TextEncoder().encode(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));

function load(bytes, size = bytes.length) {
  const loader = new Loader();
  for (let at = 0; at < bytes.length; at += size) loader.push(bytes.subarray(at, at + size));
  return loader.finish();
}

test("any names and text survive, wherever the chunks end", () => {
  const text = fc.string({ unit: "binary" });
  const name = fc.oneof(
    text,
    fc.constantFrom("__proto__", "constructor", "toString", '"];throw 1//', "2024", "\\"),
  );
  fc.assert(
    fc.property(
      fc.uniqueArray(name, { minLength: 1 }),
      text,
      fc.integer({ min: 1, max: 50 }),
      (columns, cell, size) => {
        const cells = columns.map((_, i) => ({ text: cell, i }));
        const { rows } = load(stream({ columns }, [cells], [cells], { complete: true, rows: 2 }), size);
        const expected = new Map(columns.map((column, i) => [column, cells[i]]));
        expect(rows.map((row) => new Map(Object.entries(row)))).toEqual([expected, expected]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("each column is revived into one form", () => {
  const { rows } = load(
    stream(
      { columns: ["id", "amount", "doc"] },
      [
        [1, 1e-8, { $number: "NaN" }],
        [
          { $bigint: "18446744073709551615" },
          { $decimal: "0.12345678901234567891" },
          [{ $object: { $a: 1 } }],
        ],
        [null, null, null],
      ],
      { complete: true, rows: 3, revive: ["bigint", "decimal", "tagged"] },
    ),
  );
  expect(rows.map(({ id }) => id)).toEqual([1n, 18446744073709551615n, null]);
  expect(rows.map(({ amount }) => ExactDecimal.is(amount) && `${amount}`)).toEqual([
    "0.00000001",
    "0.12345678901234567891",
    false,
  ]);
  expect(rows.map(({ doc }) => doc)).toEqual([NaN, [{ $a: 1 }], null]);
});

test("a stream that is cut anywhere gives no rows", () => {
  const whole = stream({ columns: ["a"] }, [[1], [2]], { complete: true, rows: 2 });
  for (let end = 1; end < whole.length; end++)
    expect(() => load(whole.subarray(0, end))).toThrow("stopped before");
});

test("a trailer that disowns or miscounts the rows gives none", () => {
  expect(load(stream({ columns: ["a"] }, [[1]], { complete: false, rows: 0 })).rows).toBeUndefined();
  expect(() => load(stream({ columns: ["a"] }, [[1]], { complete: true, rows: 2 }))).toThrow("1 of 2 rows");
});
