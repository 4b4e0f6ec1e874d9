import { namesCurrency } from "../../values/conventions";
import { memoize } from "../../values/memoize";
import { listed, spoken } from "../../values/words";
import { typeOf } from "../values/describe";
import { textOf } from "../values/text";
import type { View } from "./view";

// The connector's check/marks.go tells the same from a query's names.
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

/** Whether a column's name says that its amounts have been brought into one currency. */
export function isConverted(amounts: string): boolean {
  return convertedName.test(spoken(amounts));
}

/** Finds one that holds several. This goes by names, so it may only refuse a total or leave one out. */
export function currenciesBeside(view: View, amounts: string, format = ""): Currencies | undefined {
  const name = spoken(amounts);
  const isMoney = format.startsWith("money") || (moneyName.test(name) && !otherName.test(name));
  if (!isMoney || isConverted(amounts)) return undefined;
  const found = view.columns.filter(namesCurrency).map((column): Currencies => {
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

/** Whether any key within some values names a currency other than this one. It reads `reach` members of each list, and calls no getter. */
export function holdsOtherCurrency(values: unknown[], own: string | undefined, reach: number): boolean {
  const names = memoize(namesCurrency);
  const isOther = (cell: unknown) =>
    ["string", "number"].includes(typeof cell) && ![own, ""].includes(String(cell).trim().toUpperCase());
  const found = new Set<unknown>([values]);
  const find = (member: unknown) => typeof member === "object" && found.add(member);
  try {
    for (const value of found) {
      if (Array.isArray(value) || value instanceof Map || value instanceof Set) {
        let left = reach;
        for (const member of value.values()) {
          if (left-- === 0) break;
          find(member);
        }
      } else if (typeOf(value) === "object") {
        for (const key of Object.keys(value as object)) {
          const cell: unknown = Object.getOwnPropertyDescriptor(value, key)?.value;
          if (names(key) && isOther(cell)) return true;
          find(cell);
        }
      }
    }
    return false;
  } catch {
    // What cannot be read could hold any.
    return true;
  }
}

export function mixedWords(amounts: string, { column, all }: Currencies): string {
  const named = all.length > maxNamed ? [...all.slice(0, maxNamed), "others"] : all;
  return `${amounts} has no one total, because ${column} holds ${listed(named)}.`;
}
