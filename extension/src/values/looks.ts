import { type Conventions, clockIn } from "./conventions";
import { formatFigure, isTimeFormat } from "./formats";
import { amountText, ungrouped } from "./locale";
import { decode, isNumeric, type Tagged } from "./tagged";
import { plainText } from "./text";
import { type Clock, clockText } from "./times";
import { spoken } from "./words";

/** What is known of a column before its cells are looked at. */
export interface Known {
  column: string;
  label?: string;
  format?: string;
  total?: "sum" | "mean";
  /** The protocol's ColumnKind, if the column is a query's own. */
  declared?: { type: string; scale?: number; format?: string };
  /** See `conventionsUnder`. */
  conventions: Conventions;
}

/** How a column is shown. Only a format that was asked for may round or leave anything out. */
export interface Look extends Known {
  label: string;
  /** Serials are numbers that name something, as ids and years do, and take no separators. */
  holds: "amounts" | "serials" | "times" | "text";
  /** The fewest decimals that a number is written with. */
  places: number;
  /** The coarsest way to write its times. */
  grain?: Clock["grain"];
}

const serialName = /(?<!\bper )\b(id|zip|postcode|code|no|number|phone|sku|ref)$/i;
/** "Fiscal year" and "Last year" may hold years. "Revenue last year" holds amounts. */
const yearName = /(?<!\S (per|a|by|this|last|next|prior|prev|previous|current|full) )\b(year|yr)$/i;
const monthName = /month|cohort/i;
const plainDigits = /^(-?)(\d+)(?:\.(\d+))?$/;
const msPerDay = 86_400_000;
/** Of the protocol's column types. */
const numberTypes = ["integer", "decimal", "float"];
const timeTypes = ["date", "timestamp", "instant"];

/** Chooses a column's look from its declared type and some of its cells. The rest lose nothing by it, whatever they hold. */
export function lookOf(known: Known, cells: Tagged[]): Look {
  const { column, format, declared, conventions } = known;
  const label = known.label || spoken(column).replace(/\bid\b/gi, "ID");
  const look = { ...known, label, places: declared?.scale ?? 0 };
  if (format) return { ...look, holds: isTimeFormat(format) ? "times" : "amounts" };

  const filled = cells.filter((cell) => cell !== "" && decode(cell).kind !== "blank");
  const type = declared?.type ?? "";
  // SQLite does not hold a cell to its column's type, nor does a snippet.
  if (filled.length > 0 ? filled.some(isNumeric) : numberTypes.includes(type)) {
    const texts = filled.filter(isNumeric).map(plainText);
    const places = Math.max(0, ...texts.map((text) => plainDigits.exec(text)?.[3]?.length ?? 0));
    const isYear = yearName.test(spoken(column)) && texts.every((text) => text.length <= 4);
    const serial = places === 0 && !known.total && (isYear || serialName.test(spoken(column)));
    // Cents are filled up, as in 53,781.30. Zeros after a longer fraction would claim a precision.
    return {
      ...look,
      holds: serial ? "serials" : "amounts",
      places: declared?.scale ?? (places <= 2 ? places : 0),
    };
  }
  if (filled.length === 0 && timeTypes.includes(type))
    return { ...look, holds: "times", grain: type === "date" ? "date" : "datetime" };
  const clocks = filled.flatMap((cell) => recentClock(cell, conventions) ?? []);
  if (clocks.length === 0 || (clocks.length < filled.length && !timeTypes.includes(type)))
    return { ...look, holds: "text" };
  if (monthName.test(column) && clocks.every((clock) => fits(clock, "month")))
    return { ...look, holds: "times", grain: "month" };
  // With no word of months, 2011-12 may be a financial year.
  if (clocks.some(({ grain }) => grain === "month")) return { ...look, holds: "text" };
  return {
    ...look,
    holds: "times",
    grain: clocks.every((clock) => fits(clock, "date")) ? "date" : "datetime",
  };
}

/** Outside these centuries, what looks like a date may as well be a part number. */
function recentClock(cell: Tagged, conventions: Conventions): Clock | undefined {
  return /^(19|2[01])/.test(plainText(cell)) ? clockIn(cell, conventions) : undefined;
}

function fits({ ms }: Clock, grain: Clock["grain"]): boolean {
  return (
    grain === "datetime" || (ms % msPerDay === 0 && (grain === "date" || new Date(ms).getUTCDate() === 1))
  );
}

/** A cell's time on the column's clock, and how much of it is shown. */
export function timeOf(cell: Tagged, look: Look): { clock: Clock; shown: Clock["grain"] } | undefined {
  const { format = "", grain, conventions } = look;
  if (isTimeFormat(format)) {
    const clock = clockIn(cell, conventions);
    return clock && { clock, shown: format };
  }
  const clock = grain && recentClock(cell, conventions);
  return clock && { clock, shown: fits(clock, grain) ? grain : "datetime" };
}

/** A cell as a reader sees it. */
export function cellText(cell: Tagged, look: Look): string {
  if (cell === null) return "";
  const time = timeOf(cell, look);
  if (time) return clockText(time.clock, time.shown, look.conventions.locale);
  if (look.format) return formatFigure(cell, look.format, look.conventions) ?? plainText(cell);
  if (!isNumeric(cell)) return plainText(cell);
  const digits = withPlaces(plainText(cell), look.places);
  return (look.holds === "amounts" ? amountText : ungrouped)(digits, look.conventions.locale);
}

/** Adds zeros to a numeral's fraction, and never takes a digit away. */
export function withPlaces(numeral: string, places = 0): string {
  const [, sign, whole, fraction = ""] = plainDigits.exec(numeral) ?? [];
  return whole && fraction.length < places ? `${sign}${whole}.${fraction.padEnd(places, "0")}` : numeral;
}

/** The look of a column's total. Most means never end, so with no format one gets two more places than its column. */
export function totalLook(look: Look): Look {
  return look.total === "mean" && !look.format
    ? { ...look, format: `number:${Math.min(20, look.places + 2)}` }
    : look;
}

/** What the row of totals is called. A column whose total is of the other kind says so itself. */
export function totalsName(looks: Look[]): "Total" | "Mean" {
  return looks.some(({ total }) => total === "sum") ? "Total" : "Mean";
}
