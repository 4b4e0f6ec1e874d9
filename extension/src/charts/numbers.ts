import { numberFormat } from "../values/locale";
import { memoize } from "../values/memoize";

export type Writer = (value: number, locale?: string) => string;

function format(options: Intl.NumberFormatOptions): Writer {
  const formatIn = memoize((locale?: string) => numberFormat(locale, options));
  return (value, locale) => formatIn(locale).format(value);
}

/** Short, yet with the digits that tell close ticks apart: 1.5K, 1.0001M. */
export const tickNumber = format({ notation: "compact", maximumSignificantDigits: 12 });

/** Fifteen digits, which drops the drift of binary fractions. A larger sum still keeps its cents. */
export const fullNumber = format({
  maximumSignificantDigits: 15,
  roundingPriority: "morePrecision",
  maximumFractionDigits: 2,
});

const tenths = format({ style: "percent", maximumFractionDigits: 1 });

/** A share that is small does not read as none. */
export function percent(share: number, locale: string | undefined): string {
  return share > 0 && share < 0.0005 ? `<${tenths(0.001, locale)}` : tenths(share, locale);
}

const compact = format({ notation: "compact", maximumSignificantDigits: 3 });
const plain = format({ maximumSignificantDigits: 4 });

/** For the label on a bar or a cell. */
export function shortNumber(value: number, locale?: string): string {
  return Math.abs(value) < 10_000 ? plain(value, locale) : compact(value, locale);
}

/** Whether a number may be a month or a day, as 202403 or 20240315. It only decides how the number is laid out. */
export function isPeriodKey(value: number | null): boolean {
  return /^(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?$/.test(String(value));
}

/** An x value. It is often a period, which must not read "2,024" or "202.403K". */
export function xNumber(value: number, otherwise: Writer, locale: string | undefined): string {
  const plain = (Number.isInteger(value) && Math.abs(value) < 10_000) || isPeriodKey(value);
  return plain ? String(value) : otherwise(value, locale);
}
