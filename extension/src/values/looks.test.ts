import fc from "fast-check";
import { expect, test } from "vitest";
import { cellText, lookOf } from "./looks";

function shown(column, cells, sample = cells) {
  const look = lookOf({ column, conventions: { timezone: "Asia/Tokyo" } }, sample);
  return cells.map((cell) => cellText(cell, look));
}

test.each([
  ["revenue", [53781.3, -1200.25, null], ["53,781.30", "-1,200.25", ""]],
  ["rate", [0.181, 0.5, 1e-7], ["0.181", "0.5", "1e-7"]],
  ["orders", [2024, 12000], ["2,024", "12,000"]],
  ["year", [2024], ["2024"]],
  ["fiscal_year", [2024], ["2024"]],
  ["last_year", [2024], ["2024"]],
  ["last_year", [2024, 185000], ["2,024", "185,000"]],
  ["revenue_last_year", [1999], ["1,999"]],
  ["ordersPerYear", [2024], ["2,024"]],
  ["units_per_sku", [12000], ["12,000"]],
  ["created_by_id", [12000], ["12000"]],
  ["customerId", [10248, { $bigint: "9007199254740993" }], ["10248", "9007199254740993"]],
  ["zip", ["00123"], ["00123"]],
  ["day", ["2024-07-12T15:00:00.000000Z"], ["Jul 13, 2024"]],
  ["month", ["2024-07-01", "2024-08"], ["Jul 2024", "Aug 2024"]],
  ["period", ["2011-12"], ["2011-12"]],
  ["part", ["1234-05-06"], ["1234-05-06"]],
])("%s of %j reads as %j", (column, cells, texts) => {
  expect(shown(column, cells)).toEqual(texts);
});

test("a look from the first rows hides nothing of a later one", () => {
  expect(shown("month", ["2024-07-13 10:30", "soon"], ["2024-07-01"])).toEqual([
    "Jul 13, 2024 10:30",
    "soon",
  ]);
  const number = fc.double({ noNaN: true, noDefaultInfinity: true });
  fc.assert(
    fc.property(fc.array(fc.integer().map((cents) => cents / 100)), number, (sample, later) => {
      expect(Number(shown("amount", [later], sample)[0].replaceAll(",", ""))).toBe(later + 0);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("a column whose first rows are null keeps the look of its declared type", () => {
  const later = (type, cell) =>
    cellText(
      cell,
      lookOf({ column: "c", declared: { type }, conventions: { timezone: "Asia/Tokyo" } }, [null]),
    );
  expect(later("integer", 12000)).toBe("12,000");
  expect(later("instant", "2024-07-12T15:30:00.000000Z")).toBe("Jul 13, 2024 00:30");
  expect(later("date", "2024-07-12")).toBe("Jul 12, 2024");
});
