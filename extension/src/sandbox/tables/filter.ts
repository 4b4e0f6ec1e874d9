import { styleOf } from "../../values/formats";
import { type Style, ungrouped } from "../../values/locale";
import { cellText, type Look, timeOf, withPlaces } from "../../values/looks";
import type { Filter } from "../../values/selection";
import { isoText } from "../../values/times";
import { approximate, isNumber, toDecimal } from "../exact/decimal";
import { taggedOf, textOf } from "../values/text";

type Test = (cell: unknown) => boolean;

/** Negative if the cell comes before what was typed, and NaN if the two do not compare. */
type Comparison = (cell: unknown) => number;

const wholeText = (cell: unknown) => textOf(cell, Number.POSITIVE_INFINITY) ?? "";

/** What a column's numbers are parted by, what comes before their fraction, and their pattern. */
function styleIn(look?: Look): Style {
  const [name = "", currency = look?.conventions.currency] = look?.format?.split(":") ?? [];
  return styleOf(name, currency, look?.conventions.locale);
}

/** Evens out what a keyboard lacks: the kinds of space, apostrophe and minus. */
const asTyped = (text: string) => text.replace(/\s/g, " ").replaceAll("’", "'").replace("−", "-");

/** Takes the separators and spaces out of a number. */
function bareIn(look?: Look): (text: string) => string {
  const group = asTyped(styleIn(look)[0]);
  return (text) => asTyped(text).replaceAll(group, "").replaceAll(" ", "");
}

/**
 * Finds text in a cell as it is shown. A number is also found without its separators, or by its whole value,
 * and a time by the start of its ISO form on the column's clock.
 */
export function containing(typed: string, look?: Look): Test {
  const needle = typed.trim().toLowerCase();
  const locale = look?.conventions.locale;
  const bare = bareIn(look);
  const digits = bare(needle);
  const isISO = /^\d{4}-\d\d/.test(needle);
  return (cell) => {
    if (cell === null) return false;
    if (isNumber(cell)) {
      // Separators are slow to write, and would only be taken out again.
      const whole = String(cell);
      const shown = look?.format
        ? cellText(taggedOf(cell), look)
        : ungrouped(withPlaces(whole, look?.places), locale);
      return (
        digits !== "" && (bare(shown).toLowerCase().includes(digits) || ungrouped(whole, locale) === digits)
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

/** A number is typed as its column shows it. A separator out of place is refused, since 1.5 may be meant as 1,5. */
function numberComparison(shown: string, look: Look): Comparison {
  const [group, decimal] = styleIn(look);
  const typed = asTyped(shown)
    .replace(/^\+|[A-Z]{0,2}\p{Sc}|\b[A-Z]{3}\b|%/gu, "")
    .replace(/^\s*(-?)\s*|\s+$/g, "$1");
  const [mark, point] = [`[${asTyped(group)}]`, `[${decimal}]`];
  if (!new RegExp(`^-?(\\d+|[1-9]\\d{0,2}(${mark}\\d{2,3})*${mark}\\d{3})(${point}\\d+)?$`).test(typed))
    throw new Error(`Type a number for ${look.label}, such as 1200${decimal}5 or 15%.`);
  const bound = toDecimal(bareIn(look)(typed).replace(decimal, ".")).times(shown.includes("%") ? "0.01" : 1);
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
