import { parseTime, secondsPerDay } from "./time";

/** Each moves a date back to the first day of its bucket. */
const units = new Map<string, (date: Date) => number>([
  ["day", (date) => date.getTime()],
  ["week", (date) => date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7))],
  ["month", (date) => date.setUTCDate(1)],
  ["quarter", (date) => date.setUTCMonth(date.getUTCMonth() - (date.getUTCMonth() % 3), 1)],
]);

/** Puts times into calendar buckets. It asks Intl about each day once, since asking for each row takes seconds. */
export class Calendar {
  readonly #offsets = memoize(zoneOffsets);
  readonly #labels = memoize((unit: string) => {
    const start = units.get(unit);
    if (!start) throw new RangeError(`The unit of exact.bucket is one of ${[...units.keys()].join(", ")}.`);
    return memoize((day: number) => {
      const first = new Date(start(new Date(day * secondsPerDay * 1000))).toISOString();
      return first.slice(0, first.indexOf("T"));
    });
  });

  /** The first day of the day, week (from Monday), month or quarter that holds `time` in that zone. */
  bucket(time: unknown, unit: string, zone = "UTC"): string | null {
    const label = this.#labels(unit);
    const offset = this.#offsets(zone);
    if (time === null) return null;
    const { seconds, dateOnly } = parseTime(time);
    return label(Math.floor((dateOnly ? seconds : seconds + offset(seconds)) / secondsPerDay));
  }
}

/** Returns a function from an instant to the zone's offset then, both in seconds. */
function zoneOffsets(timeZone: string): (seconds: number) => number {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const ask = (seconds: number): number => {
    const offset = format.format(seconds * 1000).split("GMT")[1] ?? "";
    const [hours = 0, minutes = 0, rest = 0] = offset.slice(1).split(":").map(Number);
    return (offset.startsWith("+") ? 1 : -1) * (hours * 3600 + minutes * 60 + rest);
  };
  const atMidnight = memoize((day: number) => ask(day * secondsPerDay));
  const changeDuring = memoize((day: number) => {
    let [before, after] = [day * secondsPerDay, (day + 1) * secondsPerDay];
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (ask(middle) === atMidnight(day)) before = middle;
      else after = middle;
    }
    return after;
  });
  return (seconds) => {
    const day = Math.floor(seconds / secondsPerDay);
    const start = atMidnight(day);
    const end = atMidnight(day + 1);
    return start === end || seconds < changeDuring(day) ? start : end;
  };
}

function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
