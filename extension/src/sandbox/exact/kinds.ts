import { clock, HostDate } from "../clock/clock";
import { dateAt, isWritten, msOf, ZonedDate } from "../clock/date";
import type { Kind } from "../clock/kind";
import { parse, placingOf } from "../clock/parse";
import { nameOf } from "./decimal";

/** A time as a moment. A plain date or a wall clock is placed in the environment's zone. */
export function instant(time: unknown): Date | null {
  if (time === null) return null;
  const { ms, kind } = stated(time, "instant");
  return isWritten(kind) ? dateAt(ms, "instant") : new ZonedDate(ms, "instant");
}

/** A time as a wall clock. A moment becomes what the environment's clocks showed then. */
export function wallClock(time: unknown): Date | null {
  if (time === null) return null;
  const { ms, kind } = stated(time, "wallClock");
  return new ZonedDate(kind === "instant" ? ms + clock.offset(ms) : ms, "written");
}

/** What a time says of itself. A number, or text that ends in Z, is whichever kind the caller says. */
function stated(time: unknown, call: string): { ms: number; kind: Kind } {
  let [ms, kind]: [number, Kind] = [typeof time === "number" ? time : Number.NaN, "either"];
  if (time instanceof HostDate) [ms, kind] = [msOf(time), ZonedDate.kindOf(time)];
  if (typeof time === "string") {
    const placing = placingOf(time);
    ms = parse(time, placing);
    if (placing !== "z") kind = placing === "offset" ? "instant" : "written";
  }
  if (Number.isFinite(ms)) return { ms, kind };
  throw new TypeError(
    `exact.${call} needs a Date, milliseconds or text such as 2025-03-01T10:00:00Z, and was given ${nameOf(time)}.`,
  );
}
