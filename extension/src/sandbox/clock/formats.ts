import { memoize } from "../../values/memoize";
import { clock, HostDate } from "./clock";

/** Taken before a snippet's replaces it. */
export const HostFormat = Intl.DateTimeFormat;

type Options = Intl.DateTimeFormatOptions;
export type Parts = "toLocaleString" | "toLocaleDateString" | "toLocaleTimeString";

const isKnown = memoize((locale: string) => HostFormat.supportedLocalesOf(locale).length > 0);

/** Intl falls back on the host's locale for one that it does not know, such as "default". */
export function localesOf(given: Intl.LocalesArgument): string {
  if (given === undefined) return clock.locale;
  if (typeof given === "string") return isKnown(given) ? given : clock.locale;
  return Intl.getCanonicalLocales(given as string[]).find(isKnown) ?? clock.locale;
}

/** A zone that the snippet names is obeyed, whatever the time's kind. */
export function inZone(options: Options | undefined, zone: string): Options {
  return { ...options, timeZone: options?.timeZone ?? zone };
}

const date: Options = { year: "numeric", month: "numeric", day: "numeric" };
const time: Options = { hour: "numeric", minute: "numeric", second: "numeric" };
const dateFields = ["weekday", "year", "month", "day", "dateStyle"];
const timeFields = ["dayPeriod", "hour", "minute", "second", "fractionalSecondDigits", "timeStyle"];

/** What each method writes, unless it is asked for one of these fields. */
const defaults: Record<Parts, { usual: Options; unless: string[] }> = {
  toLocaleString: { usual: { ...date, ...time }, unless: [...dateFields, ...timeFields] },
  toLocaleDateString: { usual: date, unless: dateFields },
  toLocaleTimeString: { usual: time, unless: timeFields },
};

/** Making a format costs as much as using it fifty times. */
const formats = memoize((key: string) => {
  const [parts, locales, options]: [Parts, string, Options] = JSON.parse(key);
  // This refuses what the method would, such as a timeStyle for a date.
  new HostDate(0)[parts](locales, options);
  const { usual, unless } = defaults[parts];
  return new HostFormat(
    locales,
    unless.some((field) => field in options) ? options : { ...options, ...usual },
  );
});

export function formatOf(
  parts: Parts,
  locales: Intl.LocalesArgument,
  options: Options | undefined,
  zone: string,
): Intl.DateTimeFormat {
  return formats(JSON.stringify([parts, localesOf(locales), inZone(options, zone)]));
}

/** As in "GMT+0100 (Central European Standard Time)". */
export function zoneName(ms: number): string {
  const ahead = Math.trunc(clock.offset(ms) / 60_000);
  const digits = String(Math.floor(Math.abs(ahead) / 60) * 100 + (Math.abs(ahead) % 60)).padStart(4, "0");
  const parts = formatOf("toLocaleString", undefined, { timeZoneName: "long" }, clock.zone).formatToParts(ms);
  return `GMT${ahead < 0 ? "-" : "+"}${digits} (${parts.find(({ type }) => type === "timeZoneName")?.value})`;
}
