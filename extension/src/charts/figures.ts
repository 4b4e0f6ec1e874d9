import type { Conventions } from "../values/conventions";
import { formatFigure, signOf, styleOf } from "../values/formats";
import { amountText, signed } from "../values/locale";
import type { Point } from "./chart";
import { fullNumber, shortNumber, tickNumber, type Writer } from "./numbers";

/** A format that needs no environment, so that a chart can be drawn again anywhere. */
export function settled(format: string | undefined, { currency }: Conventions): string | undefined {
  return format === "money" && currency ? `money:${currency}` : format || undefined;
}

/** A value in full, as a tooltip says it. With no format it has every digit. */
export function yText([, y, exact]: Point, format: string | undefined, locale: string | undefined): string {
  if (y === null) return "no value";
  return (
    (format && formatFigure(exact ? { $decimal: exact } : y, format, { locale })) ??
    (exact && amountText(exact, locale)) ??
    fullNumber(y, locale)
  );
}

/** A number as `write` shortens it, in the format's unit: $1.5K, +20%. */
function inUnit(value: number, write: Writer, format = "", locale?: string): string {
  const [name = "", currency] = format.split(":");
  if (name === "duration") return yText([0, value], format, locale);
  const size = write(Math.abs(value) * (isRate(format) ? 100 : 1), locale);
  return signed(size, value ? signOf(name, value < 0) : "", styleOf(name, currency, locale));
}

export function isRate(format = ""): boolean {
  return /^(percent|change)/.test(format);
}

export function tickText(value: number, format: string | undefined, locale: string | undefined): string {
  return inUnit(value, tickNumber, format, locale);
}

export interface Wording {
  write(point: Point): string;
  /** What the reader must be told of it. */
  note?: string;
}

/** The ways to write the values on marks, longest first. A chart uses the first that has room. */
export function wordings(format: string | undefined, locale: string | undefined): Wording[] {
  const short = { write: ([, y]: Point) => inUnit(y ?? 0, shortNumber, format, locale) };
  if (!format) return [short];
  const full = { write: (point: Point) => yText(point, format, locale) };
  if (!isRate(format)) return [full, short];
  const rounded = (point: Point) => {
    const places = Math.abs(point[1] ?? 0) < 0.0995 && !format.endsWith(":0") ? 1 : 0;
    return yText(point, format.replace(/(:\d+)?$/, `:${places}`), locale);
  };
  return [
    full,
    { write: rounded },
    { write: (point) => rounded(point).replace(/\s?%/, ""), note: "Values are in percent." },
  ];
}
