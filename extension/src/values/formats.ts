import Decimal from "decimal.js";
import { type Conventions, clockIn } from "./conventions";
import type { Tagged } from "./tagged";
import { decode } from "./tagged";
import { type Clock, clockText } from "./times";

// Nothing here divides inexactly, so the greatest precision costs nothing and loses no digit.
const Exact = Decimal.clone({ precision: 1e9, rounding: Decimal.ROUND_HALF_UP });

export const currencySymbols: Record<string, string> = { USD: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹" };
export const currencyPlaces: Record<string, number> = {
  CLP: 0,
  ISK: 0,
  JPY: 0,
  KRW: 0,
  VND: 0,
  BHD: 3,
  JOD: 3,
  KWD: 3,
  OMR: 3,
  TND: 3,
};

/** `suffix` matches what may follow the name. `write` formats a number that has no sign. */
type Format = { suffix: RegExp } & (
  | { write(size: Decimal, argument?: string): string }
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
 * Applies a format to the decimal digits, so that 1.005 rounds as it reads. The result is the same in
 * every locale, and in `reckon ask`. A value that the format does not suit gives undefined.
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
    return clock && clockText(clock, known.grain);
  }
  if (!isFigure(decoded)) return undefined;

  const exact = new Exact(decoded.text);
  const size = known.write(exact.abs(), argument ?? (name === "money" ? conventions.currency : undefined));
  if (!/[1-9]/.test(size)) return size;
  if (exact.isNegative()) return `-${size}`;
  return name === "change" ? `+${size}` : size;
}

/** A number, or text that spells one. The exponent is bounded because a format writes out every digit. */
export function isFigure({ kind, text }: { kind: string; text: string }): boolean {
  return (
    (kind === "number" && /^-?\d+(\.\d+)?(e[-+]?\d{1,3})?$/i.test(text)) ||
    (kind === "string" && /^-?\d+(\.\d+)?$/.test(text))
  );
}

function number(size: Decimal, places?: string): string {
  return grouped(size, places === undefined ? undefined : Number(places));
}

function percent(size: Decimal, places = "1"): string {
  return `${number(size.times(100), places)}%`;
}

function money(size: Decimal, currency = ""): string {
  return currencyPrefix(currency) + grouped(size, currencyPlaces[currency] ?? 2);
}

export function currencyPrefix(currency: string): string {
  return currencySymbols[currency] ?? (currency && `${currency} `);
}

function grouped(size: Decimal, places?: number): string {
  return size.toFixed(places).replace(/^\d+/, (whole) => BigInt(whole).toLocaleString("en-US"));
}

/** Each pair of units is tried after rounding, so that 59m 59.5s becomes 1h and not 60m. */
function duration(seconds: Decimal): string {
  const inUnits = (unit: number) => seconds.toNearest(unit).divToInt(unit);
  const fine = seconds.toDecimalPlaces(3);
  if (fine.lessThan(60)) return `${fine.toFixed()}s`;
  if (inUnits(1).lessThan(60 * 60)) return twoUnits(inUnits(1), 60, "m", "s");
  if (inUnits(60).lessThan(24 * 60)) return twoUnits(inUnits(60), 60, "h", "m");
  return twoUnits(inUnits(3600), 24, "d", "h");
}

function twoUnits(count: Decimal, per: number, large: string, small: string): string {
  const whole = grouped(count.divToInt(per)) + large;
  const rest = count.mod(per);
  return rest.isZero() ? whole : `${whole} ${rest}${small}`;
}
