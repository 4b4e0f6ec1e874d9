import { localeOf } from "./locale";
import { zoneOffsets } from "./zones";

/** A date, or a date and time, as a wall clock shows it. */
export interface Clock {
  /** Milliseconds from 1970, as if that clock were in UTC. */
  ms: number;
  /** How much of it was given. */
  grain: "month" | "date" | "datetime";
  /** Whether its text had a Z or an offset. */
  zoned: boolean;
}

const timePattern =
  /^(\d{4}-\d\d)(?:(-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(\.\d+)?)?(Z|[-+](?:0\d|1[0-5]):[0-5]\d)?)?)?$/;

/** Reads ISO text. An instant is moved into the zone; a date, or a time with no offset, stays as it is written. */
export function clockOf(text: string, timezone = "UTC"): Clock | undefined {
  const [, month, day, time, seconds = ":00", fraction = "", offset] = timePattern.exec(text) ?? [];
  if (!month) return undefined;
  const written = `${month}${day ?? "-01"}T${time ?? "00:00"}${seconds}`;
  const ms = Date.parse(`${written}${fraction}Z`);
  // Date takes 30 February for a day in March.
  if (Number.isNaN(ms) || !new Date(ms).toISOString().startsWith(written)) return undefined;
  if (!offset) return { ms, grain: time ? "datetime" : day ? "date" : "month", zoned: false };
  const instant = offset === "Z" ? ms : Date.parse(`${written}${fraction}${offset}`);
  return {
    ms: instant + 1000 * zoneOffsets(timezone)(Math.floor(instant / 1000)),
    grain: "datetime",
    zoned: true,
  };
}

/** Writes at most the parts that the clock has. */
export function clockText({ ms, grain }: Clock, wanted: Clock["grain"], locale?: string): string {
  const moment = new Date(ms);
  const form = grain === "month" || wanted === "month" ? "month" : "date";
  const date = (localeOf(locale).dates[form][moment.getUTCMonth()] ?? "")
    .replace("{y}", yearOf(ms))
    .replace(/\{d+\}/, ({ length }) => String(moment.getUTCDate()).padStart(length - 2, "0"));
  if (grain !== "datetime" || wanted !== "datetime") return date;
  return `${date} ${moment.toISOString().slice(-13, -5).replace(/:00$/, "")}`;
}

export const yearOf = (ms: number) => String(new Date(ms).getUTCFullYear()).padStart(4, "0");

/** What the clock reads, to the second and with no zone: 2025-03-31T20:00:00. */
export function isoText({ ms }: Clock): string {
  return new Date(ms).toISOString().slice(0, -5);
}
