import { agreed, clock, HostDate } from "./clock";
import { formatOf, type Parts, zoneName } from "./formats";
import { cannotTell, type Kind } from "./kind";
import { parse, placingOf } from "./parse";

const host = HostDate.prototype;
const { origins } = clock;
const scratch = new HostDate(0);

/** A Date that knows its kind. Its calendar is the environment's, and its UTC methods are the host's own. */
export class ZonedDate extends HostDate {
  #kind: Kind;

  constructor(ms: number, kind: Kind) {
    super(ms);
    this.#kind = kind;
  }

  static kindOf(date: Date): Kind {
    return #kind in date ? date.#kind : "instant";
  }

  override getTime(): number {
    return count(super.getTime(), this.#kind);
  }

  override valueOf(): number {
    return count(super.getTime(), this.#kind);
  }

  override setTime(ms: number): number {
    this.#kind = origins.ofLast(ms) ?? this.#kind;
    return origins.counted(super.setTime(ms), this.#kind);
  }

  override toISOString(): string {
    return origins.printed(super.toISOString(), this.#kind === "unplaced" ? "written" : this.#kind);
  }

  override getTimezoneOffset(): number {
    const ms = super.getTime();
    return clock.read(ms, this.#kind, (reading) => Math.trunc((ms - reading) / 60_000) + 0);
  }

  getYear(): number {
    return this.getFullYear() - 1900;
  }

  setYear(year: number): number {
    return this.setFullYear(year >= 0 && year < 100 ? 1900 + Math.trunc(year) : year);
  }

  override toString(): string {
    return this.#text(() => `${this.toDateString()} ${this.toTimeString()}`);
  }

  override toDateString(): string {
    return this.#text((ms) => clock.read(ms, this.#kind, (at) => utcText(at, "$1 $3 $2 $4")));
  }

  override toTimeString(): string {
    return this.#text((ms) => {
      const time = clock.read(ms, this.#kind, (at) => utcText(at, "$5"));
      return isWritten(this.#kind) ? time : `${time} ${zoneName(ms)}`;
    });
  }

  override toLocaleString(locales?: Intl.LocalesArgument, options?: Intl.DateTimeFormatOptions): string {
    return this.#local("toLocaleString", locales, options);
  }

  override toLocaleDateString(locales?: Intl.LocalesArgument, options?: Intl.DateTimeFormatOptions): string {
    return this.#local("toLocaleDateString", locales, options);
  }

  override toLocaleTimeString(locales?: Intl.LocalesArgument, options?: Intl.DateTimeFormatOptions): string {
    return this.#local("toLocaleTimeString", locales, options);
  }

  #local(parts: Parts, locales: Intl.LocalesArgument, options?: Intl.DateTimeFormatOptions): string {
    return this.#text((ms) =>
      byKind(this.#kind, (zone) => formatOf(parts, locales, options, zone).format(ms)),
    );
  }

  #text(write: (ms: number) => string): string {
    const ms = super.getTime();
    return Number.isNaN(ms) ? "Invalid Date" : write(ms);
  }
}

const fields = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"] as const;

for (const field of [...fields, "Day"] as const) {
  const get = host[`getUTC${field}`];
  const read = (reading: number) => get.call(at(reading));
  define(`get${field}`, function () {
    return clock.read(msOf(this), ZonedDate.kindOf(this), read);
  });
}

for (const field of fields) {
  const set = host[`setUTC${field}`];
  define(`set${field}`, function (...given) {
    // Converting an argument may run code that uses the scratch Date.
    const values = given.map(Number);
    const [ms, kind] = [msOf(this), ZonedDate.kindOf(this)];
    const change = (reading: number): number => Reflect.apply(set, at(reading), values);
    const moved = () => clock.place(change(ms + clock.offset(ms)));
    const next = isWritten(kind) ? change(ms) : kind === "instant" ? moved() : agreed(moved(), change(ms));
    return origins.counted(host.setTime.call(this, next), kind);
  });
  define(`setUTC${field}`, function (...values) {
    return origins.counted(Reflect.apply(set, this, values), ZonedDate.kindOf(this));
  });
}

function define(name: string, value: (this: Date, ...values: unknown[]) => number): void {
  Object.defineProperty(ZonedDate.prototype, name, { value, writable: true, configurable: true });
}

function at(reading: number): Date {
  scratch.setTime(reading);
  return scratch;
}

/** Rearranges the parts of "Sat, 01 Mar 2025 10:00:00 GMT". */
function utcText(reading: number, order: string): string {
  const text = at(reading).toUTCString();
  return text.replace(/(\w+), (\d+) (\w+) (\S+) (\S+) GMT/, order);
}

function count(ms: number, kind: Kind): number {
  if (kind !== "unplaced") return origins.counted(ms, kind);
  if (clock.offset(ms)) throw cannotTell();
  return origins.counted(ms, "either");
}

export const isWritten = (kind: Kind) => kind === "written" || kind === "unplaced";

/** A Date's number, taken without being noted. */
export const msOf = (date: Date): number => host.getTime.call(date);

/** Calls `write` with the zone in which a time of that kind shows its reading. */
export function byKind<T>(kind: Kind, write: (zone: string) => T): T {
  if (kind === "either") return agreed(write(clock.zone), write("UTC"));
  return write(kind === "instant" ? clock.zone : "UTC");
}

/** The Date that `new Date(value)` makes. */
export function dateOf(value: unknown): ZonedDate {
  if (value instanceof HostDate) return new ZonedDate(msOf(value), ZonedDate.kindOf(value));
  const primitive = Object(value) === value ? primitiveOf(value as object) : value;
  if (typeof primitive !== "string") {
    const ms = +(primitive as number);
    return new ZonedDate(ms, origins.ofNumber(ms));
  }
  const placing = placingOf(primitive);
  const ms = parse(primitive, placing);
  if (placing === "reading") return dateAt(ms, origins.ofReading(primitive));
  if (placing === "z") return new ZonedDate(ms, origins.ofZ(primitive));
  return new ZonedDate(ms, placing === "date" ? "written" : "instant");
}

function primitiveOf(object: object): unknown {
  const value = object.valueOf();
  return Object(value) === value ? String(object) : value;
}

/** The Date of that kind whose calendar shows `reading`. */
export function dateAt(reading: number, kind: Kind): ZonedDate {
  return new ZonedDate(kind === "instant" ? clock.place(reading) : reading, kind);
}

/** A Date as it leaves the sandbox. Only an instant ends in Z, so the others are shown as written. */
export function dateText(date: Date): string | null {
  const [ms, kind] = [msOf(date), ZonedDate.kindOf(date)];
  if (Number.isNaN(ms)) return null;
  if (kind === "either" && clock.offset(ms)) throw cannotTell();
  const text = host.toISOString.call(date);
  return isWritten(kind) ? text.slice(0, -1) : text;
}

export function dateFromText(text: string | null): Date {
  if (text === null || text.endsWith("Z")) return new ZonedDate(HostDate.parse(text ?? ""), "instant");
  return new ZonedDate(HostDate.parse(`${text}Z`), "written");
}
