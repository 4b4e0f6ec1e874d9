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
const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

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
export function clockText({ ms, grain }: Clock, wanted: Clock["grain"]): string {
  const moment = new Date(ms);
  const [month, year] = [months[moment.getUTCMonth()], String(moment.getUTCFullYear()).padStart(4, "0")];
  if (grain === "month" || wanted === "month") return `${month} ${year}`;
  const date = `${month} ${moment.getUTCDate()}, ${year}`;
  if (grain === "date" || wanted === "date") return date;
  return `${date} ${moment.toISOString().slice(-13, -5).replace(/:00$/, "")}`;
}

/** What the clock reads, to the second and with no zone: 2025-03-31T20:00:00. */
export function isoText({ ms }: Clock): string {
  return new Date(ms).toISOString().slice(0, -5);
}
