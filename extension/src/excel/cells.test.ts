import { expect, test } from "vitest";
import { lookOf } from "../values/looks";
import { cellOf } from "./cells";

function written(value, type, column = "c") {
  const changes = [];
  const look = lookOf({ column, declared: { type }, conventions: { timezone: "America/New_York" } }, [null]);
  return { ...cellOf(value, look, (change) => changes.push(change)), changes };
}

test.each([
  ["interval", "2 days 03:00:00", 2.125, "[h]:mm:ss"],
  ["interval", "1 day", 1, "[h]:mm:ss"],
  ["interval", "00:00:01.5", 1.5 / 86_400, "[h]:mm:ss.000"],
  ["interval", "-1 days +06:00:00", -0.75, '0.0000" days"'],
  ["time", "18:00:00", 0.75, "[hh]:mm:ss"],
  ["time", "-36:00:00", -1.5, '0.0000" days"'],
  ["instant", "2025-04-01T02:30:00.000000Z", new Date("2025-03-31T22:30Z"), "mmm d, yyyy hh:mm:ss"],
])("the %s %s is a real value", (type, text, value, format) => {
  expect(written(text, type)).toMatchObject({ value, format, changes: [] });
});

test.each([
  ["interval", "1 mon -1 days"],
  ["interval", "infinity"],
  ["time", "18:00:00+02"],
])("the %s %s is text, and the workbook says why", (type, value) => {
  expect(written(value, type)).toMatchObject({ value, type: String, changes: ["no length"] });
});

test("last year's revenue is an amount", () => {
  expect(written(185000, "integer", "revenue_last_year").format).toBe("#,##0");
  expect(written(2024, "integer", "year").format).toBe("0");
});

test.each([
  ["de-DE", "money:EUR", 1234.5, '#,##0.00"\u00a0€"'],
  [undefined, "money:XOF", 1234.5, '"F CFA "#,##0'],
  ["de-DE", "date", "2026-11-01", 'd". "mmm yyyy'],
  ["ja-JP", "month", "2026-11-01", 'yyyy"年"m"月"'],
])("in %s, %s has a code that Excel fills in", (locale, format, value, code) => {
  const cell = cellOf(value, lookOf({ column: "c", format, conventions: { locale } }, []), () => {});
  expect(cell).toMatchObject({ value: format.startsWith("money") ? value : new Date(value), format: code });
});
