// Replaces each built-in that would ask the host for its zone or its locale.
import { memoize } from "../../values/memoize";
import { clock, HostDate } from "./clock";
import { byKind, dateAt, dateOf, msOf, ZonedDate } from "./date";
import { HostFormat, inZone, localesOf } from "./formats";
import { type Kind, merged } from "./kind";

const { origins } = clock;

export function installClock(): void {
  installDate();
  installFormat();
  installLocale();
  installTemporal();
}

function installDate(): void {
  const utc = (fields: unknown[]): number => Reflect.apply(HostDate.UTC, undefined, fields);
  const make = (values: unknown[]) => {
    if (values.length === 0) return new ZonedDate(HostDate.now(), "instant");
    return values.length === 1 ? dateOf(values[0]) : dateAt(utc(values), origins.ofReading());
  };
  function SnippetDate(...values: unknown[]) {
    if (!new.target) return make([]).toString();
    const date = make(values);
    origins.beginArgument();
    return new.target === SnippetDate ? date : Object.setPrototypeOf(date, new.target.prototype);
  }
  SnippetDate.prototype = ZonedDate.prototype;
  put(ZonedDate.prototype, "constructor", SnippetDate);
  put(SnippetDate, "name", "Date");
  put(SnippetDate, "now", () => origins.counted(HostDate.now(), "instant"));
  put(SnippetDate, "UTC", (...fields: unknown[]) => origins.counted(utc(fields), "instant"));
  put(SnippetDate, "parse", (text: unknown) => dateOf(String(text)).getTime());
  Object.defineProperty(globalThis, "Date", {
    get() {
      origins.beginArgument();
      return SnippetDate;
    },
  });
}

function installFormat(): void {
  type Method = "format" | "formatToParts" | "formatRange" | "formatRangeToParts";

  class DateTimeFormat extends HostFormat {
    readonly #inZone: (zone: string) => Intl.DateTimeFormat;

    constructor(locales?: Intl.LocalesArgument, options?: Intl.DateTimeFormatOptions) {
      super(localesOf(locales), inZone(options, clock.zone));
      const copy = { ...options };
      this.#inZone = memoize((zone) => new HostFormat(localesOf(locales), inZone(copy, zone)));
      // These are bound, since `format` is often passed to `map`.
      put(this, "format", (time: unknown) => this.#write("format", [time]));
      put(this, "formatToParts", (time: unknown) => this.#write("formatToParts", [time]));
      for (const method of ["formatRange", "formatRangeToParts"] as const)
        put(this, method, (start: unknown, end: unknown) => this.#write(method, [start, end]));
    }

    #write(method: Method, times: unknown[]): unknown {
      const values = times.map((time) => (time instanceof HostDate ? msOf(time) : time));
      return byKind(times.map(kindOf).reduce(merged), (zone) => {
        const format = this.#inZone(zone);
        return Reflect.apply(format[method], format, values);
      });
    }
  }

  const callable = new Proxy(DateTimeFormat, { apply: (target, _, values) => new target(...values) });
  put(Intl, "DateTimeFormat", callable);
}

/** Of what a format is given: a Date, a number, a Temporal value, or nothing for the present. */
function kindOf(time: unknown): Kind {
  if (time instanceof HostDate) return ZonedDate.kindOf(time);
  if (typeof time !== "number") return "instant";
  origins.beginArgument();
  return origins.ofNumber(time);
}

function installLocale(): void {
  for (const name of Object.getOwnPropertyNames(Intl)) {
    const service = Reflect.get(Intl, name);
    if (!service.supportedLocalesOf || name === "DateTimeFormat") continue;
    const localized = new Proxy(service, {
      apply: (target, _, [locales, options]) => target(localesOf(locales), options),
      construct: (target, [locales, options], made) =>
        Reflect.construct(target, [localesOf(locales), options], made),
    });
    put(Intl, name, localized);
    put(service.prototype, "constructor", localized);
  }
  // An array's toLocaleString calls its members'.
  localize(Number.prototype, "toLocaleString");
  localize(BigInt.prototype, "toLocaleString");
  localize(String.prototype, "toLocaleLowerCase");
  localize(String.prototype, "toLocaleUpperCase");
  const { localeCompare } = String.prototype;
  put(
    String.prototype,
    "localeCompare",
    function (this: string, other: string, locales?: string, options?: Intl.CollatorOptions) {
      return localeCompare.call(this, other, localesOf(locales), options);
    },
  );
}

/** Chrome has Temporal from version 144. */
function installTemporal(): void {
  const temporal = Reflect.get(globalThis, "Temporal");
  if (!temporal) return;
  for (const name of Object.getOwnPropertyNames(temporal)) {
    const { prototype } = Reflect.get(temporal, name);
    const complete = name === "Instant" ? (options?: object) => inZone(options, clock.zone) : undefined;
    if (prototype) localize(prototype, "toLocaleString", complete);
  }
  put(temporal.Now, "timeZoneId", () => clock.zone);
  for (const name of ["plainDateISO", "plainTimeISO", "plainDateTimeISO", "zonedDateTimeISO"]) {
    const now = Reflect.get(temporal.Now, name);
    put(temporal.Now, name, (zone = clock.zone) => now(zone));
  }
}

function localize(prototype: object, name: string, complete = (options?: object) => options): void {
  const method = Reflect.get(prototype, name);
  put(prototype, name, function (this: unknown, locales?: string, options?: object) {
    return method.call(this, localesOf(locales), complete(options));
  });
}

function put(object: object, name: string, value: unknown): void {
  Object.defineProperty(object, name, { value, writable: true, configurable: true });
}
