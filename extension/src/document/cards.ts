/** The words of a render_cards step: each figure, and how it has moved. */
import Decimal from "decimal.js";
import { metricOf } from "../connector/measured";
import type { Better, Step } from "../connector/protocol.gen";
import { isFigure } from "../values/formats";
import { cellText, type Look } from "../values/looks";
import { decode, isNumeric, type Tagged } from "../values/tagged";
import { none, plainText } from "../values/text";
import type { Card, Cards } from "./document";
import type { Presented } from "./present";
import type { Known } from "./resolve";
import { shortened } from "./wording";

/** A difference is exact. A quotient is cut, never rounded, far beyond the place at which its format rounds it. */
const Exact = Decimal.clone({ precision: 1000, rounding: Decimal.ROUND_DOWN });
const quotientPlaces = 30;
/** More decimals than these are what a division left, and not what somebody chose. */
const maxOwnPlaces = 6;

export function cardsOf(table: Presented, id: string, { steps, results }: Known): Cards | undefined {
  const layout = results[id]?.layout;
  if (!layout?.cards) return undefined;
  const asked = steps.find((step) => step.id === id)?.args.columns ?? [];
  const measure = steps.find((step) => step.id === layout.measure);
  const { cards } = layout;
  const items = table.rows.flatMap((row) => {
    const cell = (column: string) => row[table.columns.indexOf(column)] ?? null;
    const per = measure?.measured?.per?.map((column) =>
      cell(column) === null ? none : plainText(cell(column)),
    );
    return cards.flatMap(({ column, previous }) => {
      const look = table.looks[table.columns.indexOf(column)];
      if (!look) return [];
      const better = asked.find((one) => one.column === column)?.better;
      const label = [look.label, ...(per ?? [])].join(", ");
      return cardOf(
        cell(column),
        previous === undefined ? undefined : cell(previous),
        { ...look, label },
        better,
      );
    });
  });
  const compared = cards.filter(({ previous }) => previous);
  const isMeasured =
    measure &&
    compared.every(({ column, previous }) => metricOf(measure, column) && previous === `${column}_previous`);
  return {
    items,
    caption: isMeasured && compared.length > 0 && items.length > 0 ? comparedWith(measure) : undefined,
  };
}

function comparedWith({ args: { compare, every }, period_words }: Step): string | undefined {
  if (compare === "year_before") return "Compared with a year before.";
  return `Compared with ${every ? `the ${every} before` : (period_words?.previous ?? "the period before")}.`;
}

/** With nothing to compare with, `previous` is undefined. With nothing in the period before, it is null. */
export function cardOf(value: Tagged, previous: Tagged | undefined, look: Look, better?: Better): Card {
  const card = { label: look.label, text: textOf(value, look), value };
  if (previous === undefined) return card;
  if (previous === null) return { ...card, comparison: "No earlier figure" };
  const [now, before, was] = [exactOf(value), exactOf(previous), textOf(previous, look)];
  if (!now || !before) return { ...card, comparison: `Was ${was}` };
  if (now.eq(before)) return { ...card, change: { text: "No change", direction: "none" } };

  const rose = now.gt(before);
  const tone = better && (rose === (better === "higher") ? "better" : "worse");
  const size = sizeOf(now.minus(before).abs(), before.abs(), look);
  const [up, down] = size.startsWith("<") ? ["up ", "down "] : ["+", "-"];
  const text = (rose ? up : down) + size;
  return {
    ...card,
    change: { text, direction: rose ? "up" : "down", tone },
    comparison: tone ? `${tone} than ${was}` : `from ${was}`,
  };
}

/** A percentage moves by points, and what was zero by its own amount. The rest move by a share of what they were, as NAME_change does. */
function sizeOf(difference: Decimal, before: Decimal, look: Look): string {
  const [name, places = "1"] = look.format?.split(":") ?? [];
  const written = (size: Decimal, format?: string) =>
    textOf({ $decimal: size.toFixed() }, { ...look, format });
  // A change that would round to nothing must not read as none.
  const atLeast = (size: Decimal, least: Decimal, format: string) =>
    size.lt(least.div(2)) ? `<${written(least, format)}` : written(size, format);
  if (name === "percent" || name === "change")
    return `${atLeast(difference.times(100), new Exact(`1e-${places}`), `number:${places}`)} points`;
  if (before.isZero()) return written(difference, look.format);
  return atLeast(difference.div(before).toDecimalPlaces(quotientPlaces), new Exact("0.001"), "percent");
}

function textOf(value: Tagged, look: Look): string {
  if (value === null) return none;
  const rounding = look.format && look.format !== "number" ? undefined : roundingOf(value);
  if (rounding) return cellText(value, { ...look, format: rounding });
  const { text, more = "" } = shortened(value, look);
  return text + more;
}

/** The format for a card's figure that has none, if it has too many decimals to read. It keeps three digits of a small one. */
export function roundingOf(value: Tagged): string | undefined {
  const exact = isNumeric(value) ? exactOf(value) : undefined;
  const written = /\.(\d+)$/.exec(plainText(value))?.[1]?.length ?? 0;
  if (!exact || written <= maxOwnPlaces || exact.e < -18) return undefined;
  return `number:${Math.max(2, 2 - exact.e)}`;
}

function exactOf(value: Tagged): Decimal | undefined {
  const decoded = decode(value);
  return "text" in decoded && isFigure(decoded) ? new Exact(decoded.text) : undefined;
}
