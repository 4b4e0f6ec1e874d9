import { cellText, type Look, timeOf, withPlaces } from "../../values/looks";
import type { Filter } from "../../values/selection";
import { isoText } from "../../values/times";
import { approximate, isNumber, toDecimal } from "../exact/decimal";
import { taggedOf, textOf } from "../values/text";

type Test = (cell: unknown) => boolean;

/** Negative if the cell comes before what was typed, and NaN if the two do not compare. */
type Comparison = (cell: unknown) => number;

const wholeText = (cell: unknown) => textOf(cell, Number.POSITIVE_INFINITY) ?? "";

/**
 * Finds text in a cell as it is shown. A number is also found without its separators, or by its whole value,
 * and a time by the start of its ISO form on the column's clock.
 */
export function containing(typed: string, look?: Look): Test {
  const needle = typed.trim().toLowerCase();
  const digits = needle.replaceAll(",", "");
  const isISO = /^\d{4}-\d\d/.test(needle);
  return (cell) => {
    if (cell === null) return false;
    if (isNumber(cell)) {
      // Separators are slow to write, and would only be taken out again.
      const shown = look?.format ? cellText(taggedOf(cell), look) : withPlaces(String(cell), look?.places);
      return (
        digits !== "" && (shown.replaceAll(",", "").toLowerCase().includes(digits) || String(cell) === digits)
      );
    }
    if (!look) return wholeText(cell).toLowerCase().includes(needle);
    const value = taggedOf(cell);
    const time = isISO && timeOf(value, look);
    if (time) return isoText(time.clock).startsWith(needle.replace(/[ t]/, "T"));
    return cellText(value, look).toLowerCase().includes(needle);
  };
}

export function testOf({ test, text }: Filter, look?: Look): Test {
  if (test === "is empty") return (cell) => cell === null || cell === "";
  if (test === "is not empty") return (cell) => cell !== null && cell !== "";
  if (test === "contains") return containing(text, look);
  const compare = comparisonWith(text.trim(), look);
  if (test === "is not") return (cell) => cell === null || compare(cell) !== 0;
  const signs = { is: [0], "at least": [0, 1], "at most": [0, -1] }[test];
  return (cell) => cell !== null && signs.includes(Math.sign(compare(cell)));
}

function comparisonWith(typed: string, look?: Look): Comparison {
  if (look?.holds === "times") return timeComparison(typed, look);
  if (look && look.holds !== "text") return numberComparison(typed, look);
  return (cell) => (wholeText(cell).toLowerCase() === typed.toLowerCase() ? 0 : Number.NaN);
}

function numberComparison(shown: string, { label }: Look): Comparison {
  const typed = shown.replace(/^(?:\+|(-?)(?:\p{Sc}|[A-Z]{3} ))/u, "$1");
  if (!/^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?%?$/.test(typed))
    throw new Error(`Type a number for ${label}, such as 1200.5 or 15%.`);
  const bound = toDecimal(typed.replace(/[,%]/g, "")).times(typed.endsWith("%") ? "0.01" : 1);
  const rough = bound.toNumber();
  return (cell) => {
    if (isNumber(cell)) return approximate(cell) - rough || toDecimal(cell).cmp(bound);
    return /^-?\d+(\.\d+)?$/.test(wholeText(cell)) ? toDecimal(cell).cmp(bound) : Number.NaN;
  };
}

/** Compares as much as was typed, on the column's clock: 2025-03 is the whole of that month. */
function timeComparison(typed: string, look: Look): Comparison {
  if (!/^\d{4}(-\d\d(-\d\d( \d\d:\d\d)?)?)?$/.test(typed))
    throw new Error(`Type a date for ${look.label}, such as 2025-03 or 2025-03-31.`);
  const bound = typed.replace(" ", "T");
  return (cell) => {
    const time = timeOf(taggedOf(cell), look);
    if (!time) return Number.NaN;
    const start = isoText(time.clock).slice(0, bound.length);
    return start === bound ? 0 : start < bound ? -1 : 1;
  };
}
