import { Decimal } from "decimal.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ExactDecimal } from "./decimal";
import { createExact } from "./exact";

const exact = createExact();
const Wide = Decimal.clone({ precision: 2000, rounding: Decimal.ROUND_HALF_UP });
const wide = (value) => new Wide(String(value));

function expectEqual(actual, expected) {
  expect(wide(actual).toFixed()).toBe(expected.toFixed());
}

const number = fc.oneof(
  fc.tuple(fc.maxSafeInteger(), fc.nat(20)).map(([units, places]) => Number(`${units}e-${places}`)),
  fc.tuple(fc.integer(), fc.nat(4)).map(([units, places]) => Number(`${units}e-${places}`)),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
);
const value = fc.oneof(
  number,
  fc.bigInt({ min: 2n ** 63n, max: 2n ** 63n + 3000n }),
  fc.bigInt().map((units) => exact.decimal(`${units}e-30`)),
);
const values = fc.oneof(
  fc.array(number, { minLength: 1, size: "medium" }),
  fc.array(value, { minLength: 1 }),
);

describe("aggregates", () => {
  test("sum adds the decimals that the values print as", () => {
    fc.assert(
      fc.property(values, (list) => expectEqual(exact.sum(list), Wide.sum(...list.map(wide)))),
      { seed: 1, numRuns: 500 },
    );
  });

  test("percentile interpolates between exactly sorted values", () => {
    fc.assert(
      fc.property(values, fc.nat(100), (list, percent) => {
        const sorted = list.map(wide).sort((a, b) => a.cmp(b));
        const at = wide(percent)
          .div(100)
          .times(list.length - 1);
        const [low, high] = [at.floor(), at.ceil()].map((rank) => sorted[rank.toNumber()]);
        expectEqual(exact.percentile(list, percent / 100), low.plus(high.minus(low).times(at.mod(1))));
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test("a result is a Number only when that loses nothing", () => {
    expect(exact.sum([0.1, 0.2])).toBe(0.3);
    expect(exact.sum([1n, "2.50"])).toBe(3.5);
    expect(exact.mean([1, 2])).toBe(1.5);
    expect([exact.mean([1, 2, 2]), exact.mean([0.1, 0.2, 0.3])]).toEqual([5 / 3, 0.2]);
    expect(String(exact.mean([1n, 2n, 2n]))).toBe("1.66666666666666666667");
    expect(exact.sum([Number.MAX_SAFE_INTEGER, 1])).toBeInstanceOf(ExactDecimal);
    expect(String(exact.sum(Array(100).fill(999_999_999_999_999)))).toBe("99999999999999900");
  });

  test("rows are read by column or function, and nulls are skipped", () => {
    const rows = [{ a: 1 }, { a: null }, { a: 4 }];
    expect([exact.sum(rows, "a"), exact.mean(rows, (row) => row.a), exact.median(new Set([3]))]).toEqual([
      5, 2.5, 3,
    ]);
    expect(exact.percentile(rows, "a", 0.25)).toBe(1.75);
    expect([exact.sum([]), exact.mean([null]), exact.median([], "a"), exact.round(null)]).toEqual([
      null,
      null,
      null,
      null,
    ]);
  });

  test("NaN and infinities are not hidden", () => {
    expect([
      exact.sum([1, Number.NaN]),
      exact.median([1, 2, Number.NaN]),
      exact.sum([Infinity, -Infinity]),
    ]).toEqual([NaN, NaN, NaN]);
    expect([exact.mean([1, Infinity]), exact.median([1, Infinity])]).toEqual([Infinity, Infinity]);
  });

  test.each([
    [() => exact.sum([{ a: 1 }], "b"), 'No row has the column "b"'],
    [() => exact.sum([{ a: 1 }]), "was given an object"],
    [() => exact.sum(["12 EUR"]), 'the text "12 EUR"'],
    [() => exact.sum(5), "needs an array"],
    [() => exact.percentile([1], 95), "fraction from 0 to 1"],
    [() => exact.round(1, 0.5), "whole number of places"],
    [() => exact.decimal(1).div(0), "divided by zero"],
  ])("%s is refused", (call, message) => expect(call).toThrow(message));
});

test("round goes half away from zero", () => {
  expect([1.005, -1.005, 2.675, -0.001].map((n) => exact.round(n, 2))).toEqual([1.01, -1.01, 2.68, 0]);
  expect([exact.round(2.5), exact.round(-2.5), exact.round(1250n, -2)]).toEqual([3, -3, 1300]);
  fc.assert(
    fc.property(value, fc.nat(12), (n, places) =>
      expectEqual(exact.round(n, places), wide(n).toDecimalPlaces(places)),
    ),
    { seed: 3, numRuns: 2000 },
  );
});

test("a decimal refuses operators, and its methods keep every digit", () => {
  const amount = exact.decimal("40506070809.10203041");
  expect(() => amount + 1).toThrow(".plus()");
  expect(() => amount > 1).toThrow(".gt()");
  expect(`${amount.plus(1e-8).times(3n).div(3).minus("0.1")}`).toBe("40506070809.00203042");
  expect([amount.gt(40506070809.10203), amount.lte(1), amount.eq(amount), amount.toFixed(3)]).toEqual([
    true,
    false,
    true,
    "40506070809.102",
  ]);
});
