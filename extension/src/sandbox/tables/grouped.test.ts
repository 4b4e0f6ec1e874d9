import { expect, test } from "vitest";
import { grouped } from "./grouped";
import { View } from "./view";

const groupsOf = (rows, more) =>
  grouped(new View(rows), { of: {}, apart: [], count: "rows", sums: ["amount"], ...more }).map(Object.values);

test("groups are in order, with exact sums, and each currency is apart", () => {
  const rows = [
    { region: null, currency: "EUR", amount: 7 },
    { region: "North", currency: "USD", amount: 5 },
    { region: "North", currency: "EUR", amount: 0.1 },
    { region: "North", currency: "EUR", amount: 0.2 },
    { region: "East", currency: "EUR", amount: null },
  ];
  expect(groupsOf(rows, { by: "region" })).toEqual([
    ["East", "EUR", 1, null],
    ["North", "EUR", 2, 0.3],
    ["North", "USD", 1, 5],
    [null, "EUR", 1, 7],
  ]);
  expect(groupsOf([], { by: "region" })).toEqual([]);
});

test("times are grouped by month, and what a measure keeps apart stays apart", () => {
  const rows = [
    { day: "2025-03-31", unit: "kg", amount: 1 },
    { day: "2025-03-01", unit: "kg", amount: 2 },
    { day: "2025-03-01", unit: "m", amount: 4 },
  ];
  expect(groupsOf(rows, { by: "day", grain: "month", apart: ["unit"] })).toEqual([
    ["2025-03", "kg", 2, 3],
    ["2025-03", "m", 1, 4],
  ]);
});
