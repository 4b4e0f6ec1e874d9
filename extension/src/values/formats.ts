import Decimal from "decimal.js";
import { type Conventions, clockIn } from "./conventions";
import { grouped, type Locale, localeOf, moneyOf, type Sign, type Style, signed } from "./locale";
import type { Tagged } from "./tagged";
import { decode } from "./tagged";
import { type Clock, clockText } from "./times";

// Nothing here divides inexactly, so the greatest precision costs nothing and loses no digit.
const Exact = Decimal.clone({ precision: 1e9, rounding: Decimal.ROUND_HALF_UP });

/** `suffix` matches what may follow the name. `write` formats a number that has no sign. */
type Format = { suffix: RegExp } & (
  | { write(size: Decimal, argument?: string, locale?: string): string }
  | { grain: Clock["grain"] }
);

const placesSuffix = /^(?::(?:1?\d|20))?$/;

/** By name. Each has cases in protocol/testdata/references.json. */
export const formats = new Map<string, Format>([
  ["number", { suffix: placesSuffix, write: number }],
  ["percent", { suffix: placesSuffix, write: percent }],
  ["change", { suffix: placesSuffix, write: percent }],
  ["money", { suffix: /^(?::[A-Z]{3})?$/, write: money }],
  ["duration", { suffix: /^$/, write: duration }],
  ["date", { suffix: /^$/, grain: "date" }],
  ["datetime", { suffix: /^$/, grain: "datetime" }],
  ["month", { suffix: /^$/, grain: "month" }],
]);

export function isFormat(text: string): boolean {
  const [name = ""] = text.split(":");
  return formats.get(name)?.suffix.test(text.slice(name.length)) ?? false;
}

export function isTimeFormat(format: string): format is Clock["grain"] {
  return "grain" in (formats.get(format) ?? {});
}

/**
 * Applies a format to the decimal digits, so that 1.005 rounds as it reads. The result follows the
 * conventions and never the host, and is the same in `reckon ask`. A value that the format does not suit gives undefined.
 */
export function formatFigure(
  value: Tagged,
  format: string,
  conventions: Conventions = {},
): string | undefined {
  const decoded = decode(value);
  if (decoded.kind === "blank") return decoded.text;
  const [name = "", argument] = format.split(":");
  const known = formats.get(name);
  if (!known || !("text" in decoded)) return undefined;
  if ("grain" in known) {
    const clock = clockIn(value, conventions);
    return clock && clockText(clock, known.grain, conventions.locale);
  }
  if (!isFigure(decoded)) return undefined;

  const exact = new Exact(decoded.text);
  const { currency, locale } = conventions;
  const detail = argument ?? (name === "money" ? currency : undefined);
  const size = known.write(exact.abs(), detail, locale);
  const sign = /[1-9]/.test(size) ? signOf(name, exact.isNegative()) : "";
  return signed(size, sign, styleOf(name, detail, locale));
}

/** Of a figure that is not zero. */
export function signOf(name: string, isNegative: boolean): Sign {
  return isNegative ? "-" : name === "change" ? "+" : "";
}

/** What stands around the digits of a format, such as a currency's sign. */
export function styleOf(name: string, currency?: string, locale?: string): Style {
  if (name === "money") return moneyOf(currency, locale).style;
  return localeOf(locale)[name === "percent" || name === "change" ? "percent" : "number"];
}

/** A number, or text that spells one. The exponent is bounded because a format writes out every digit. */
export function isFigure({ kind, text }: { kind: string; text: string }): boolean {
  return (
    (kind === "number" && /^-?\d+(\.\d+)?(e[-+]?\d{1,3})?$/i.test(text)) ||
    (kind === "string" && /^-?\d+(\.\d+)?$/.test(text))
  );
}

function number(size: Decimal, places?: string, locale?: string): string {
  return grouped(size.toFixed(places === undefined ? undefined : Number(places)), locale);
}

function percent(size: Decimal, places = "1", locale?: string): string {
  return grouped(size.times(100).toFixed(Number(places)), locale, localeOf(locale).percent);
}

function money(size: Decimal, currency?: string, locale?: string): string {
  const { style, places } = moneyOf(currency, locale);
  return grouped(size.toFixed(places), locale, style);
}

type Unit = keyof Locale["units"];

/** Each pair of units is tried after rounding, so that 59m 59.5s becomes 1h and not 60m. */
function duration(seconds: Decimal, _?: string, locale?: string): string {
  const write = (count: Decimal, unit: Unit) =>
    localeOf(locale).units[unit][count.equals(1) ? 0 : 1].replace("#", grouped(count.toFixed(), locale));
  const twoUnits = (count: Decimal, per: number, large: Unit, small: Unit) => {
    const [whole, rest] = [write(count.divToInt(per), large), count.mod(per)];
    return rest.isZero() ? whole : `${whole} ${write(rest, small)}`;
  };
  const inUnits = (unit: number) => seconds.toNearest(unit).divToInt(unit);
  const fine = seconds.toDecimalPlaces(3);
  if (fine.lessThan(60)) return write(fine, "second");
  if (inUnits(1).lessThan(60 * 60)) return twoUnits(inUnits(1), 60, "minute", "second");
  if (inUnits(60).lessThan(24 * 60)) return twoUnits(inUnits(60), 60, "hour", "minute");
  return twoUnits(inUnits(3600), 24, "day", "hour");
}
