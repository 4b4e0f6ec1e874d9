import { HostDate } from "../clock/clock";
import { comparable } from "../clock/operands";
import { nameOf } from "./decimal";

export const secondsPerDay = 86_400;

/** An instant, in two parts because a double cannot hold every microsecond of every year. */
export interface Time {
  seconds: number;
  micros: number;
  /** A date with no time of day, which no zone may shift. */
  dateOnly: boolean;
}

const iso = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,12})?)?(Z|[+-]\d\d(:?\d\d)?)?)?$/;
/** The calendar repeats every 400 years. Going that far ahead keeps Date.UTC from reading year 1 as 1901. */
const cycle = { years: 400, seconds: 146_097 * secondsPerDay };

const microsPer = new Map([
  ["milliseconds", 1e3],
  ["seconds", 1e6],
  ["minutes", 60e6],
  ["hours", 3600e6],
  ["days", 86_400e6],
]);

/** How long after `earlier` comes `later`, to the microsecond. A day is 24 hours. */
export function diff(later: unknown, earlier: unknown, unit = "seconds"): number | null {
  const micros = microsPer.get(unit);
  if (!micros) throw new RangeError(`The unit of exact.diff is one of ${[...microsPer.keys()].join(", ")}.`);
  if (later === null || earlier === null) return null;
  const [end, start] = comparable(later, earlier);
  const a = parseTime(end);
  const b = parseTime(start);
  return ((a.seconds - b.seconds) * 1e6 + (a.micros - b.micros)) / micros;
}

/** Reads a Date or ISO text. Text with no offset is UTC, never the browser's zone. */
export function parseTime(value: unknown): Time {
  if (value instanceof HostDate && !Number.isNaN(value.getTime())) {
    const seconds = Math.floor(value.getTime() / 1000);
    return { seconds, micros: (value.getTime() - seconds * 1000) * 1000, dateOnly: false };
  }
  const time = typeof value === "string" && iso.test(value) && parseISO(value);
  if (time) return time;
  throw new TypeError(
    `exact needs a time such as 2025-03-01 or 2025-03-01T10:00:00Z, and was given ${nameOf(value)}.`,
  );
}

// This runs twice a row, so it reads digits in place and makes no strings.
function parseISO(text: string): Time | undefined {
  const year = pair(text, 0) * 100 + pair(text, 2) + cycle.years;
  const month = pair(text, 5);
  const day = pair(text, 8);
  const date = HostDate.UTC(year, month - 1, day);
  if (month < 1 || month > 12 || day < 1 || (day > 28 && date >= HostDate.UTC(year, month))) return undefined;
  const midnight = date / 1000 - cycle.seconds;
  if (text.length === 10) return { seconds: midnight, micros: 0, dateOnly: true };

  const hasSeconds = text[16] === ":";
  const hour = pair(text, 11);
  const minute = pair(text, 14);
  const second = hasSeconds ? pair(text, 17) : 0;
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  let at = hasSeconds ? 19 : 16;
  let nanos = 0;
  if (text[at] === ".") {
    for (let place = 1e8; isDigit(text, ++at); place /= 10) nanos += (text.charCodeAt(at) - 48) * place;
  }
  const seconds = midnight + hour * 3600 + minute * 60 + second - offsetAt(text, at);
  return { seconds, micros: Math.floor(nanos / 1000), dateOnly: false };
}

function offsetAt(text: string, at: number): number {
  if (text.length - at < 3) return 0;
  const minutes = text.length - at > 3 ? pair(text, text.length - 2) : 0;
  return (text[at] === "-" ? -1 : 1) * (pair(text, at + 1) * 3600 + minutes * 60);
}

function pair(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

function isDigit(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code >= 48 && code <= 57;
}
