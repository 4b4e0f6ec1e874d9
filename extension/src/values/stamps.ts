/** When a run was made, and for which days: on the business's clock, and in the same words on every host. */
import { clockOf, clockText } from "./times";

function onClock(iso: string, timezone?: string): Date {
  return new Date(clockOf(new Date(iso).toISOString(), timezone)?.ms ?? Number.NaN);
}

/** "Mar 1, 2025, 2:05:09 PM Europe/Berlin". */
export function stampOf(iso: string, timezone = "UTC"): string {
  const moment = onClock(iso, timezone);
  const hour = moment.getUTCHours();
  const day = clockText({ ms: moment.getTime(), grain: "date", zoned: false }, "date");
  return `${day}, ${hour % 12 || 12}${moment.toISOString().slice(13, 19)} ${hour < 12 ? "AM" : "PM"} ${timezone}`;
}

/** "2025-03-01". */
export function dayOf(iso: string, timezone?: string): string {
  return onClock(iso, timezone).toISOString().slice(0, 10);
}

/** The days of a period that has been run: "Mar 1 – 31, 2025". */
export function daysText({ from = "", to = "" }: { from?: string; to?: string }): string {
  const format = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });
  return format.formatRange(new Date(from), new Date(to));
}
