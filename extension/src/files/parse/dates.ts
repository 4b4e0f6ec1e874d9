import { type Cell, textOf } from "./sheet";

export type Order = "dmy" | "mdy" | "ymd";

/** A cell's time, as a query would give it: 2025-03-01T10:00:00.000000Z. */
export interface Moment {
  iso: string;
  /** It named its offset, and has been moved to UTC. */
  zoned: boolean;
}

const dayMS = 86_400_000;
const maxLength = 60;
/** As in Excel, 29 is 2029 and 30 is 1930. */
const centuryPivot = 30;

const months = new Map(
  ["pt", "nl", "it", "es", "fr", "de", "en-GB", "en-US"].flatMap((language) =>
    (["long", "short"] as const).flatMap((month) => {
      const names = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
      return Array.from(
        { length: 12 },
        (_, at) => [names.format(Date.UTC(2000, at)).toLowerCase().replace(".", ""), at + 1] as const,
      );
    }),
  ),
);

const part = String.raw`(\d{1,4}|\p{L}{3,10})(?:st|nd|rd|th)?`;
const datePattern = new RegExp(
  String.raw`^(?:\p{L}{3,9}, )?${part}(?:[-/.年]|\.? )${part}(?:[-/.月]|\.?,? )(\d{1,4})日?(?:(?:T|,? +)(.+))?$`,
  "u",
);
const timePattern =
  /^(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,6})0*)?)?(?:\s?([AP])M)?\s?(Z|UTC|GMT|([-+])(\d\d)(?::?(\d\d))?)?$/i;

/** `order` matters only where the cell itself does not show it. */
export function momentOf(cell: Cell, order: Order): Moment | undefined {
  if (typeof cell !== "string" || cell.length > maxLength) return undefined;
  const [, first = "", second = "", third = "", time] = datePattern.exec(cell) ?? [];
  const day = first ? dayOf(first, second, third, order) : undefined;
  if (day === undefined) return undefined;
  return time === undefined ? momentAt(day) : atTime(day, time);
}

export function isDate(cell: Cell): boolean {
  return Boolean(momentOf(cell, "dmy") ?? momentOf(cell, "mdy") ?? momentOf(cell, "ymd"));
}

const digitPatterns: Record<Order, RegExp> = {
  ymd: /^(?<y>(?:19|20|99)\d\d)(?<m>\d\d)(?<d>\d\d)(?:T?(\d\d)(\d\d)(\d\d))?$/,
  dmy: /^(?<d>\d\d?)(?<m>\d\d)(?<y>(?:19|20)\d\d)$/,
  mdy: /^(?<m>\d\d?)(?<d>\d\d)(?<y>(?:19|20)\d\d)$/,
};

/** A date with nothing between its parts, such as 20250303. It is as much a number, so it is never suggested. */
export function momentOfDigits(cell: Cell, order: Order): Moment | undefined {
  const match = digitPatterns[order].exec(textOf(cell));
  if (!match?.groups) return undefined;
  const { y, m, d } = match.groups;
  return momentOf(`${y}-${m}-${d}${match[4] ? ` ${match.slice(4).join(":")}` : ""}`, "ymd");
}

function dayOf(first: string, second: string, third: string, order: Order): number | undefined {
  const isName = (text: string) => Number.isNaN(Number(text));
  const yearFirst = first.length === 4 || (order === "ymd" && third.length < 4 && !isName(second));
  const monthFirst = isName(first) || (order === "mdy" && !isName(second));
  if (order === "ymd" && !yearFirst) return undefined;
  const [year, month, day] =
    yearFirst && !isName(first)
      ? [first, second, third]
      : monthFirst
        ? [third, first, second]
        : [third, second, first];
  if (year.length % 2 === 1 || day.length > 2) return undefined;
  const fullYear = Number(year) + (year.length === 4 ? 0 : Number(year) < centuryPivot ? 2000 : 1900);
  const monthIndex = (months.get(month.toLowerCase()) ?? Number(month)) - 1;
  const date = new Date(0);
  date.setUTCFullYear(fullYear, monthIndex, Number(day));
  return date.getUTCMonth() === monthIndex ? date.getTime() : undefined;
}

function atTime(day: number, time: string): Moment | undefined {
  const match = timePattern.exec(time);
  if (!match) return undefined;
  const [, hours, minutes, seconds = 0, fraction, half, zone, sign, zoneHours = 0, zoneMinutes = 0] = match;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return momentAt(
    day + ((hour * 60 + Number(minutes) - offset) * 60 + Number(seconds)) * 1000,
    fraction,
    Boolean(zone),
  );
}

/** A count of days, which is how Excel holds a date that has lost its format. */
export function momentOfSerial(cell: Cell, epoch: 1900 | 1904): Moment | undefined {
  const text = textOf(cell);
  if (!/^\d{1,6}([.,]\d+)?$/.test(text)) return /^\d{4}-/.test(text) ? momentOf(cell, "ymd") : undefined;
  const days = Number(text.replace(",", "."));
  // Excel counts a 29 February 1900, which never was.
  const start = epoch === 1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days < 60 ? 31 : 30);
  return momentAt(start + Math.round((days * dayMS) / 1000) * 1000);
}

function momentAt(ms: number, fraction = "", zoned = false): Moment {
  return { iso: `${new Date(ms).toISOString().slice(0, 19)}.${fraction.padEnd(6, "0")}Z`, zoned };
}
