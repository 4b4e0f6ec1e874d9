/** When a run was made, and for which days: on the business's clock, and in the same words on every host. */
import type { Conventions } from "./conventions";
import { dateFields, dateFormat } from "./locale";
import { clockOf, clockText } from "./times";

function onClock(iso: string, timezone?: string): Date {
  return new Date(clockOf(new Date(iso).toISOString(), timezone)?.ms ?? Number.NaN);
}

/** "Mar 1, 2025, 2:05:09 PM Europe/Berlin". */
export function stampOf(iso: string, { timezone = "UTC", locale }: Conventions = {}): string {
  const moment = onClock(iso, timezone);
  const day = clockText({ ms: moment.getTime(), grain: "date", zoned: false }, "date", locale);
  // Hosts differ in the space before PM.
  const time = dateFormat(locale, { timeStyle: "medium" }).format(moment).replace(/\s/g, " ");
  return `${day}, ${time} ${timezone}`;
}

/** "2025-03-01". */
export function dayOf(iso: string, timezone?: string): string {
  return onClock(iso, timezone).toISOString().slice(0, 10);
}

/** The days of a period that has been run: "Mar 1 – 31, 2025". */
export function daysText({ from = "", to = "" }: { from?: string; to?: string }, locale?: string): string {
  return dateFormat(locale, dateFields.date).formatRange(new Date(from), new Date(to));
}
