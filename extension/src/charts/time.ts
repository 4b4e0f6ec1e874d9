import { dateFormat } from "../values/locale";
import { memoize } from "../values/memoize";
import { type Clock, clockOf, clockText, yearOf } from "../values/times";
import type { Grain } from "./chart";

export const DAY = 86_400_000;

/** Reads a month, date or timestamp, as a clock in that zone shows it. With no offset it stays as written. */
export function parseTime(text: string, timezone = "UTC"): number | undefined {
  // PostgreSQL writes a whole number of hours as +07.
  return clockOf(text.replace(/(?<=:\d\d(?:\.\d+)?[+-]\d\d)$/, ":00"), timezone)?.ms;
}

/**
 * Reads a column of times, or gives undefined if it is not one. Instants are on the business's clock, unless that
 * would merge two of them. Where they have times of day, `zone` says which clock they are on.
 */
export function readTimes(
  texts: (string | null)[],
  timezone: string,
): { times: (number | null)[]; zone?: string } | undefined {
  const read = (zone: string) => {
    const times: (number | null)[] = [];
    for (const text of texts) {
      const time = text === null ? null : parseTime(text, zone);
      if (time === undefined) return undefined;
      times.push(time);
    }
    return times;
  };
  const utc = read("UTC");
  const local = utc && timezone !== "UTC" && read(timezone);
  if (!local || local.every((time, at) => time === utc[at])) return utc && { times: utc };
  if (local.every((time) => time === null || time % DAY === 0)) return { times: local };
  return new Set(local).size === new Set(utc).size
    ? { times: local, zone: timezone }
    : { times: utc, zone: "UTC" };
}

/** One date alone does not show that it stands for its month. `months` says that they were written as months. */
export function grainOf(times: number[], months: boolean): Grain {
  if (times.some((time) => time % DAY !== 0)) return "time";
  if (times.some((time) => new Date(time).getUTCDate() !== 1)) return "day";
  if (new Set(times).size === 1) return months ? "month" : "day";
  return times.every((time) => new Date(time).getUTCMonth() === 0) ? "year" : "month";
}

/** It keeps the milliseconds, which may be all that tells two points apart. */
function clock(time: number): string {
  const full = new Date(time).toISOString().slice(-13, -1);
  return full.replace(/\.000$/, "").replace(/^(\d\d:\d\d):00$/, "$1");
}

/** A time in full, for a tooltip or a category. */
export function timeLabel(time: number, grain: Grain, locale: string | undefined): string {
  const written = (grain: Clock["grain"]) => clockText({ ms: time, grain, zoned: false }, grain, locale);
  if (grain === "year") return yearOf(time);
  if (grain === "month") return written("month");
  return grain === "day" ? written("date") : `${written("date")} ${clock(time)}`;
}

const monthIn = memoize((locale?: string) => dateFormat(locale, { month: "short" }));
const dayIn = memoize((locale?: string) => dateFormat(locale, { month: "short", day: "numeric" }));

/** A time on short lines, for an axis. Each stands alone, since its neighbours may be hidden. */
export function timeTick(time: number, grain: Grain, severalYears: boolean, locale?: string): string {
  const year = yearOf(time);
  if (grain === "year") return year;
  if (grain === "month") return `${monthIn(locale).format(time)}\n${year}`;
  const day = dayIn(locale).format(time);
  if (time % DAY === 0) return `${day}\n${year}`;
  return severalYears ? `${day}\n${year}\n${clock(time)}` : `${clock(time)}\n${day}`;
}
