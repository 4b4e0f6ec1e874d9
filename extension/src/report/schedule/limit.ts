import { currencyOf, numeralOf, withoutTrailingZeros } from "../../files/parse/numbers";
import { localeOf } from "../../values/locale";
import type { Watchable } from "./figures";

/** A number as a condition has it, and as a message says it. */
export interface Limit {
  numeral: string;
  words: string;
}

const powers: Record<string, number> = { k: 3, thousand: 3, m: 6, million: 6, bn: 9, billion: 9 };
const power = new RegExp(String.raw`(?<=\d)\s?(${Object.keys(powers).join("|")})\b`, "i");

/** An alert's limit, from a number as people type it. It throws where that could be read in two ways. */
export function limitOf(typed: string, figure: Watchable): Limit {
  const { label, format = "", shown = "", locale } = figure;
  const isDuration = format === "duration";
  const text = typed.trim().replace(/\s+/g, " ");
  const bare = isDuration
    ? text.replace(/ ?s(econds?)?$/, "")
    : text.replace(power, (_, word) => `e+${powers[word.toLowerCase()]}`);
  const readings = [...new Set([numeralOf(bare, "."), numeralOf(bare, ",")])].flatMap((one) => one ?? []);
  if (readings.length === 0) {
    const wanted = isDuration ? "a number of seconds" : "a number";
    throw new Error(
      text ? `“${text}” is not ${wanted}. Type one in digits.` : `Type ${wanted} to compare ${label} with.`,
    );
  }

  // Of two readings of one mark, the larger takes it for thousands. That is sure only where the figures are written so.
  const [numeral = "", other] = readings.sort((a, b) => Math.abs(Number(b)) - Math.abs(Number(a)));
  if (other && !(locale && text.includes(localeOf(locale).number[0]))) {
    const [whole, fraction] = [text.replace(/[.,]/, ""), text.replace(/[.,]\d+/, (part) => `${part}0`)];
    throw new Error(
      `“${text}” can be read in two ways. Type ${whole} for the whole number, or ${fraction} for the fraction.`,
    );
  }

  const isShare = /^(percent|change)/.test(format);
  if (isShare !== text.includes("%") && Number(numeral) !== 0)
    throw new Error(
      isShare
        ? `${label} is a percentage, so “${text}” can be read in two ways. Type it with %.`
        : `${label} is not shown as a percentage, so “${text}” can be read in two ways. Type it without %.`,
    );
  const [given, own] = [currencyOf(bare), currencyOf(shown)];
  if (given && own && given !== own)
    throw new Error(`${label} is in ${own}, and “${text}” is not. Type it in ${own}, or with no currency.`);
  return { numeral: withoutTrailingZeros(numeral), words: isDuration ? `${bare} seconds` : text };
}
