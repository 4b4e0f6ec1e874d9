import fc from "fast-check";
import { expect, test } from "vitest";
import { clock } from "../clock/clock";
import { createExact } from "./exact";

const exact = createExact();
const between = (min, max) => fc.date({ min: new Date(min), max: new Date(max), noInvalidDate: true });

test.each([
  ["2025-03-01T10:00:00.000001Z", "2025-03-01T10:00:00.000000Z", "seconds", 0.000001],
  ["2025-03-02", "2025-03-01 12:00", "days", 0.5],
  ["2025-03-01T05:30:00+05:30", "2025-02-28T16:00:00-08", "minutes", 0],
  ["2025-03-01 00:00:00.5", new Date("2025-03-01T00:00:01Z"), "milliseconds", -500],
  ["2025-03-01", null, "hours", null],
])("from %s back to %s in %s", (later, earlier, unit, expected) => {
  expect(exact.diff(later, earlier, unit)).toBe(expected);
});

test("diff agrees with Date in every year", () => {
  const date = between("0001-01-01", "9999-12-31");
  fc.assert(
    fc.property(date, date, (a, b) => {
      expect(Math.round(exact.diff(a.toISOString(), b.toISOString(), "milliseconds"))).toBe(a - b);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  "0000-00-00 00:00:00",
  "2022-05-00",
  "2025-02-29",
  "2025-01-01T25:00",
  "infinity",
  "14/08/2023",
  5,
  undefined,
])("%s is not guessed at", (time) =>
  expect(() => exact.diff(time, "2025-01-01")).toThrow("exact needs a time"),
);

test.each([
  ["2025-03-02T23:59:59.999999Z", "week", undefined, "2025-02-24"],
  ["2025-03-02T23:00:00Z", "week", "Europe/Berlin", "2025-03-03"],
  ["2025-04-01T03:00:00Z", "quarter", "America/Denver", "2025-01-01"],
  ["2025-05-31T12:00:00Z", "quarter", "UTC", "2025-04-01"],
  ["2024-03-01", "month", "America/Los_Angeles", "2024-03-01"],
  // Clocks there went back from midnight to 23:00 at 02:00 UTC.
  ["2018-02-18T02:00:00Z", "day", "America/Sao_Paulo", "2018-02-17"],
  ["2018-02-18T03:00:00Z", "day", "America/Sao_Paulo", "2018-02-18"],
  [null, "day", "UTC", null],
])("%s by %s in %s", (time, unit, zone, expected) => expect(exact.bucket(time, unit, zone)).toBe(expected));

test.each(["America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia", "Africa/Monrovia"])(
  "days in %s agree with Intl",
  (timeZone) => {
    const day = new Intl.DateTimeFormat("sv-SE", { timeZone });
    fc.assert(
      fc.property(between("1960-01-01", "2030-01-01"), (date) => {
        expect(exact.bucket(date.toISOString(), "day", timeZone)).toBe(day.format(date));
      }),
      { seed: 2, numRuns: 1000 },
    );
  },
);

test("a wrong unit or zone is named", () => {
  expect(() => exact.diff(null, null, "weeks")).toThrow("milliseconds, seconds, minutes, hours, days");
  expect(() => exact.bucket(null, "year")).toThrow("day, week, month, quarter");
  expect(() => exact.bucket(null, "day", "Mars/Olympus")).toThrow("Mars/Olympus");
});

test("a week starts on the environment's day, and is refused where environments disagree", async () => {
  const weekOf = (weekStart, day) =>
    clock.during({ zone: "UTC", locale: "en-US", weekStart }, async () => exact.bucket(day, "week"));
  await expect(weekOf(null, "2025-03-09")).rejects.toThrow("different days");
  expect(await weekOf("sunday", "2025-03-09")).toBe("2025-03-09");
  expect(await weekOf("saturday", "2025-03-07")).toBe("2025-03-01");
  expect(await weekOf(undefined, "2025-03-09")).toBe("2025-03-03");
});
