/**
 * What a time stands for, which decides how the calendar reads it.
 * - instant: a moment, read in the environment's zone.
 * - written: a plain date or a wall clock. Its number is that of the same reading in UTC.
 * - either: one of those two. Its number is known, and its reading is not.
 * - unplaced: a reading that the snippet wrote, beside columns of both kinds. Its number is not known.
 */
export type Kind = "instant" | "written" | "either" | "unplaced";

/** The kind of a value that may have come from both. */
export function merged(a: Kind | undefined, b: Kind): Kind {
  return a === undefined || a === b ? b : "either";
}

/** It does not quote the time, which may be a cell. */
export function cannotTell(): TypeError {
  return new TypeError(
    "This time may be an instant or a wall clock, and the result depends on which. In place of new Date(time), " +
      "write exact.instant(time) for a moment, as in a timestamptz column, or exact.wallClock(time) for a plain " +
      "date or a time with no zone. exact.bucket takes those too.",
  );
}
