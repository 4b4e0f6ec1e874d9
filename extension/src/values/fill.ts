import { clockIn, doubtedZone } from "./conventions";
import { formatFigure, isTimeFormat } from "./formats";
import { ungrouped } from "./locale";
import { cellText, type Known, lookOf, withPlaces } from "./looks";
import type { Reference } from "./references";
import { maxPickedRows, selectorOf } from "./selectors";
import type { Page } from "./table";
import { isAbsent, isNumeric, type Tagged } from "./tagged";
import { layOut, none, plainText } from "./text";

/** What stands in a reference's place. */
export type Filling = { text: string } | { table: Page } | { error: string };

export function fill(
  reference: Pick<Reference, "format">,
  value: Tagged,
  known: Known,
  rowLimit?: number,
): Filling {
  if (isAbsent(value)) return { text: none };
  // A column's own format gives way to a value that it does not suit.
  const own = known.format && formatFigure(value, known.format, known.conventions) && known.format;
  const format = reference.format ?? own;
  const selector = selectorOf(format);
  const shown = selector
    ? layOutPicked(selector.pick(value), known)
    : format
      ? withZone(formatFigure(value, format, known.conventions), value, known)
      : isNumeric(value)
        ? ungrouped(withPlaces(plainText(value), known.declared?.scale), known.conventions.locale)
        : layOut(value, rowLimit, (one) => itemText(one, known));
  if (shown === undefined) {
    const wants = selector?.wants ?? (isTimeFormat(format ?? "") ? "a date" : "a number");
    return { error: `the format ${format} needs ${wants}` };
  }
  return typeof shown === "string" ? { text: shown } : { table: shown };
}

/** Rows that were asked for by number, or are to be chosen from, are not cut to a preview. */
function layOutPicked(picked: Tagged | undefined, known: Known): Page | string | undefined {
  return picked === undefined ? undefined : layOut(picked, maxPickedRows, (one) => itemText(one, known));
}

function itemText(value: Tagged, known: Known): string {
  return isNumeric(value) ? ungrouped(plainText(value), known.conventions.locale) : bareText(value, known);
}

/** A value with no format. One with a time of day reads as a table shows it, since its own text may name another day. */
export function bareText(value: Tagged, known: Known): string {
  const text = plainText(value);
  if (clockIn(value, known.conventions)?.grain !== "datetime") return text;
  const shown = cellText(value, lookOf(known, [value]));
  return shown === text ? text : (withZone(shown, value, known) ?? text);
}

function withZone(text: string | undefined, value: Tagged, { conventions }: Known): string | undefined {
  const zone = doubtedZone(clockIn(value, conventions), conventions);
  return text && zone ? `${text} (${zone})` : text;
}
