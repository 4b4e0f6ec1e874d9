import { memoize } from "../../values/memoize";
import { zoneOffsets } from "../../values/zones";
import { clock, HostDate } from "../clock/clock";
import { msOf, ZonedDate } from "../clock/date";
import type { Kind } from "../clock/kind";
import { placingOf } from "../clock/parse";
import { parseTime, secondsPerDay } from "./time";

const weekdays = "sunday monday tuesday wednesday thursday friday saturday".split(" ");

/** Each moves a date back to the first day of its bucket. */
const units = new Map<string, (date: Date, firstDay: number) => number>([
  ["day", (date) => date.getTime()],
  ["week", (date, firstDay) => date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() - firstDay + 7) % 7))],
  ["month", (date) => date.setUTCDate(1)],
  ["quarter", (date) => date.setUTCMonth(date.getUTCMonth() - (date.getUTCMonth() % 3), 1)],
]);

/** Puts times into calendar buckets. */
export class Calendar {
  readonly #labels = memoize((unit: string) => {
    const start = units.get(unit);
    if (!start) throw new RangeError(`The unit of exact.bucket is one of ${[...units.keys()].join(", ")}.`);
    return memoize((weekStart: string) =>
      memoize((day: number) => {
        const ms = start(new HostDate(day * secondsPerDay * 1000), weekdays.indexOf(weekStart));
        const first = new HostDate(ms).toISOString();
        return first.slice(0, first.indexOf("T"));
      }),
    );
  });

  /** The first day of the day, week, month or quarter that holds `time` in that zone, or else by its kind. */
  bucket(time: unknown, unit: string, zone?: string): string | null {
    if (unit === "week" && clock.weekStart === null)
      throw new RangeError(
        "These environments start their weeks on different days. Group by week in each one's query.",
      );
    const label = this.#labels(unit)(clock.weekStart ?? "monday");
    const offset = zone === undefined ? undefined : zoneOffsets(zone);
    if (time === null) return null;
    const { seconds, dateOnly } = parseTime(time instanceof ZonedDate ? new HostDate(msOf(time)) : time);
    const first = (reading: number) => label(Math.floor(reading / 1000 / secondsPerDay));
    if (dateOnly) return first(1000 * seconds);
    if (offset) return first(1000 * (seconds + offset(seconds)));
    return clock.read(1000 * seconds, kindOf(time as string | Date), first);
  }
}

function kindOf(time: string | Date): Kind {
  if (typeof time !== "string") return ZonedDate.kindOf(time);
  const placing = placingOf(time);
  return placing === "z" ? clock.origins.ofZ(time) : placing === "offset" ? "instant" : "written";
}
