import type { Grain } from "./chart";

export const DAY = 86_400_000;
const TIME = /^(\d{4}-\d\d)(-\d\d)?(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** Reads a month, date or timestamp. With no offset it is UTC, so that no browser's zone shifts it. */
export function parseTime(text: string): number | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, month, day = "-01", clock = "00:00", zone = "Z"] = match;
  // Date.parse takes February 30 for a day in March.
  if (new Date(`${month}${day}`).getUTCDate() !== Number(day.slice(1))) return undefined;
  const time = Date.parse(`${month}${day}T${clock}${zone}`);
  return Number.isNaN(time) ? undefined : time;
}

export function grainOf(times: number[]): Grain {
  if (times.some((time) => time % DAY !== 0)) return "time";
  if (times.some((time) => new Date(time).getUTCDate() !== 1)) return "day";
  const yearly = new Set(times).size > 1 && times.every((time) => new Date(time).getUTCMonth() === 0);
  return yearly ? "year" : "month";
}

function format(options: Intl.DateTimeFormatOptions): (time: number) => string {
  return new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC" }).format;
}

const year = format({ year: "numeric" });
const month = format({ month: "short" });
const monthAndDay = format({ month: "short", day: "numeric" });

function clock(time: number): string {
  const full = new Date(time).toISOString().slice(-13, -1);
  return full.replace(/\.000$/, "").replace(/^(\d\d:\d\d):00$/, "$1");
}

/** A time in full, for a tooltip or a category. */
export function timeLabel(time: number, grain: Grain): string {
  if (grain === "year") return year(time);
  if (grain === "month") return `${month(time)} ${year(time)}`;
  const date = `${monthAndDay(time)}, ${year(time)}`;
  return grain === "day" ? date : `${date} ${clock(time)}`;
}

/** A time on two short lines, for an axis. Each stands alone, since its neighbours may be hidden. */
export function timeTick(time: number, grain: Grain): string {
  if (grain === "year") return year(time);
  if (grain === "month") return `${month(time)}\n${year(time)}`;
  return time % DAY === 0 ? `${monthAndDay(time)}\n${year(time)}` : `${clock(time)}\n${monthAndDay(time)}`;
}
