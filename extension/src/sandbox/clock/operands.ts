import { clock, HostDate } from "./clock";
import { timestampLength } from "./columns";
import { dateOf, msOf, ZonedDate } from "./date";
import { cannotTell } from "./kind";

const plainDay = /^\d{4}-\d\d(-\d\d)?$/;
const secondsLength = "2025-03-01T10:00:00".length;

let waiting: unknown;

/**
 * Sees both sides of a comparison or subtraction, which neither side can: `a < b` runs as `left(a, b) < right()`.
 * JavaScript would compare an instant with a plain date's midnight in UTC, and not with the business's.
 */
export const operands = {
  left(a: unknown, b: unknown): unknown {
    if (typeof a === "string" && typeof b === "string" && mayShift(a, b)) {
      waiting = besideDay(b, a);
      return besideDay(a, b);
    }
    if (a instanceof HostDate && b instanceof HostDate) checkKinds(a, b);
    waiting = b;
    return a;
  },
  right(): unknown {
    return waiting;
  },
};

/** Spares most rows the calendar: no zone moves a time from the middle of a month into another. */
function mayShift(a: string, b: string): boolean {
  const time = a.length > b.length ? a : b;
  if (time.length !== timestampLength || a.length === b.length) return false;
  const day = time.slice(8, 10);
  return day === "01" || day >= "28" || a.slice(0, 7) === b.slice(0, 7);
}

/** Beside a plain date, a column's instant becomes what the business's clocks showed. */
function besideDay(text: string, other: string): string {
  if (text.length !== timestampLength || other.length > 10 || !text.endsWith("Z") || !plainDay.test(other))
    return text;
  const kind = clock.origins.ofZ(text);
  const ms = kind === "written" ? Number.NaN : HostDate.parse(text);
  const offset = clock.offset(ms);
  if (!offset) return text;
  const shown = new HostDate(ms + offset).toISOString().slice(0, secondsLength) + text.slice(secondsLength);
  if (kind === "either" && shown < other !== text < other) throw cannotTell();
  return kind === "instant" ? shown : text;
}

/** Two times as `exact.diff` should count them. */
export function comparable(a: unknown, b: unknown): [unknown, unknown] {
  if (typeof a === "string" && typeof b === "string") return [besideDay(a, b), besideDay(b, a)];
  const isTime = (value: unknown) => typeof value === "string" || value instanceof HostDate;
  if (isTime(a) && isTime(b)) checkKinds(dateOf(a), dateOf(b));
  return [a, b];
}

/** A Date does not say whether its instant came from a row, or was written in UTC to stand for a day. So this is refused. */
function checkKinds(a: Date, b: Date): void {
  const [first, second] = [ZonedDate.kindOf(a), ZonedDate.kindOf(b)];
  const mixed =
    (first === "instant" && second === "written") || (first === "written" && second === "instant");
  if (!mixed || !(clock.offset(msOf(a)) || clock.offset(msOf(b)))) return;
  throw new TypeError(
    `One of these times is an instant and the other a plain date or a wall clock, which would be taken for UTC and not ${clock.zone}. ` +
      "Make them one kind: write exact.instant(params.from) for a day's first moment, or exact.wallClock(new Date()) for the business's clock.",
  );
}
