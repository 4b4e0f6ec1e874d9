import { memoize } from "./memoize";

// Taken before the sandbox replaces it.
const { DateTimeFormat } = Intl;

const secondsPerDay = 86_400;
/** Intl refuses a time that a Date cannot hold. */
const maxSeconds = 8.64e12;

/**
 * Returns a function from an instant to the zone's offset then, both in seconds.
 * It asks Intl about each day once, since asking for each row takes seconds.
 */
export const zoneOffsets = memoize((timeZone: string): ((seconds: number) => number) => {
  const format = new DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const ask = (seconds: number): number => {
    const held = Math.max(-maxSeconds, Math.min(seconds, maxSeconds));
    const offset = format.format(held * 1000).split("GMT")[1] ?? "";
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
});

/**
 * The instant at which a zone's clocks show a reading, both in milliseconds. As with Date, a reading that
 * comes twice is the first, and one that the clocks skip is moved on by the length of the gap.
 */
export function instantAt(reading: number, timeZone: string): number {
  const offset = zoneOffsets(timeZone);
  const seconds = Math.floor(reading / 1000);
  const [before, after] = [offset(seconds - secondsPerDay), offset(seconds + secondsPerDay)];
  const changed = offset(seconds - before) !== before && offset(seconds - after) === after;
  return reading - 1000 * (changed ? after : before);
}
