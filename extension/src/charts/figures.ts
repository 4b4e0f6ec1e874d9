import type { Conventions } from "../values/conventions";
import { currencyPrefix, formatFigure } from "../values/formats";
import type { Point } from "./chart";
import { fullNumber, shortNumber, tickNumber } from "./numbers";

/** A format that needs no environment, so that a chart can be drawn again anywhere. */
export function settled(format: string | undefined, { currency }: Conventions): string | undefined {
  return format === "money" && currency ? `money:${currency}` : format || undefined;
}

/** A value in full, as a tooltip says it. With no format it has every digit. */
export function yText([, y, exact]: Point, format?: string): string {
  if (y === null) return "no value";
  return (
    (format && formatFigure(exact ? { $decimal: exact } : y, format)) ??
    exact?.replace(/^-?\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ",")) ??
    fullNumber(y)
  );
}

/** A number as `write` shortens it, in the format's unit: $1.5K, +20%. */
function inUnit(value: number, format = "", write: (size: number) => string): string {
  const [name, currency = ""] = format.split(":");
  if (name === "duration") return yText([0, value], format);
  const sign = value < 0 ? "-" : name === "change" && value > 0 ? "+" : "";
  const size = Math.abs(value);
  if (isRate(format)) return `${sign}${write(size * 100)}%`;
  return `${sign}${name === "money" ? currencyPrefix(currency) : ""}${write(size)}`;
}

export function isRate(format = ""): boolean {
  return /^(percent|change)/.test(format);
}

export const tickText = (value: number, format?: string) => inUnit(value, format, tickNumber);

export interface Wording {
  write(point: Point): string;
  /** What the reader must be told of it. */
  note?: string;
}

/** The ways to write the values on marks, longest first. A chart uses the first that has room. */
export function wordings(format?: string): Wording[] {
  const short = { write: ([, y]: Point) => inUnit(y ?? 0, format, shortNumber) };
  if (!format) return [short];
  const full = { write: (point: Point) => yText(point, format) };
  if (!isRate(format)) return [full, short];
  const rounded = (point: Point) => {
    const places = Math.abs(point[1] ?? 0) < 0.0995 && !format.endsWith(":0") ? 1 : 0;
    return yText(point, format.replace(/(:\d+)?$/, `:${places}`));
  };
  return [
    full,
    { write: rounded },
    { write: (point) => rounded(point).slice(0, -1), note: "Values are in percent." },
  ];
}
