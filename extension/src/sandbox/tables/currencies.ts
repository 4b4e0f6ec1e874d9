import { listed, spoken } from "../../values/words";
import { textOf } from "../values/text";
import type { View } from "./view";

// The connector's check/marks.go tells the same from a query's names.
const currencyName = /\b(currency|ccy)( (code|id|iso))?$/i;
const moneyName =
  /\b(amount|total|subtotal|price|cost|revenue|sale|fee|freight|tax|vat|cent|balance|value|paid|gross|net|refund|refunded|salary|shipping)s?\b/i;
const otherName = /\b(count|weight|quantity|qty|item|rate|day)s?\b/i;
const convertedName = /\b(usd|eur|gbp|jpy|chf|cad|aud|base|home|reporting|converted)\b/i;
const maxNamed = 5;

/** The column that says which currency each of some amounts is in. */
export interface Currencies {
  column: string;
  all: string[];
  /** Whether the amounts in these rows have more than one. */
  mixes(rows: number[]): boolean;
}

/** Finds one that holds several. This goes by names, so it may only refuse a total or leave one out. */
export function currenciesBeside(view: View, amounts: string, format = ""): Currencies | undefined {
  const name = spoken(amounts);
  const isMoney = format.startsWith("money") || (moneyName.test(name) && !otherName.test(name));
  if (!isMoney || convertedName.test(name)) return undefined;
  const found = view.columns
    .filter((column) => currencyName.test(spoken(column)))
    .map((column): Currencies => {
      const codes = view
        .column(column)
        .map((cell, at) =>
          cell === null || view.cell(at, amounts) === null
            ? ""
            : (textOf(cell, 100) ?? "").trim().toUpperCase(),
        );
      const distinct = (some: (string | undefined)[]) => [...new Set(some)].flatMap((code) => code || []);
      const all = distinct(codes);
      return { column, all, mixes: (rows) => distinct(rows.map((at) => codes[at])).length > 1 };
    });
  return found.find(({ all }) => all.length > 1);
}

export function mixedWords(amounts: string, { column, all }: Currencies): string {
  const named = all.length > maxNamed ? [...all.slice(0, maxNamed), "others"] : all;
  return `${amounts} has no one total, because ${column} holds ${listed(named)}.`;
}
