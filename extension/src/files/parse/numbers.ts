import type { Side } from "../../connector/protocol.gen";
import type { Tagged } from "../../values/tagged";
import type { Cell } from "./sheet";

type Mark = "." | ",";

const codes = Intl.supportedValuesOf("currency").join("|");
const signs = String.raw`[A-Z]{0,2}\p{Sc}|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|円|元`;
/** A code needs its space, or TOP10 would be ten paʻanga. */
const currency = new RegExp(
  String.raw`(?<=^[-+(]?\s?)(?:${signs}|(?:${codes})\s)|(?:${signs}|\s(?:${codes}))(?=\s?[-)]?$)`,
  "u",
);

/** Thousands are in threes or, as in India, in twos before the last three. */
const digits = (mark: Mark, other: Mark) =>
  new RegExp(
    String.raw`^(\d*|[1-9]\d{0,2}([${other}'’\s])(?:(?:\d{3}\2)*|(?:\d{2}\2)+)\d{3})(?:[${mark}](\d+))?(?:[eE]([-+]\d{1,3}))?$`,
  );
const patterns = { ".": digits(".", ","), ",": digits(",", ".") };
const maxLength = 100;

const sideMark = /^(DR|CR)\.? | ?(?<!\p{L})(DR|CR)\.?$/iu;
const wholeCurrency = new RegExp(`^(?:${signs}|${codes})$`, "u");

export function isCurrency(word: string): boolean {
  return wholeCurrency.test(word);
}

export function currencyOf(cell: Cell): string | undefined {
  if (typeof cell !== "string") return cell.currency;
  return /[^-\d.,]/.test(cell) ? currency.exec(cell.replace(sideMark, ""))?.[0].trim() : undefined;
}

export function sideOf(cell: Cell): Side | undefined {
  if (typeof cell !== "string") return cell.side;
  const [, before, after] = (/r/i.test(cell) && sideMark.exec(cell)) || [];
  return (before ?? after)?.toUpperCase() as Side | undefined;
}

export function numberIn(cell: Cell): string | undefined {
  return numeralOf(cell, ".") ?? numeralOf(cell, ",");
}

/** A cell as a plain numeral, such as -1234.50, if it is a number with this decimal mark. One of the `negative` side is below zero. */
export function numeralOf(cell: Cell, mark: Mark, negative?: Side): string | undefined {
  const side = sideOf(cell);
  if (!side) return signedNumeralOf(cell, mark);
  const numeral = signedNumeralOf(typeof cell === "string" ? cell.replace(sideMark, "") : cell, mark);
  // With a sign as well as a side, it could mean either.
  if (!numeral || numeral.startsWith("-")) return undefined;
  return side === negative && /[1-9]/.test(numeral) ? `-${numeral}` : numeral;
}

function signedNumeralOf(cell: Cell, mark: Mark): string | undefined {
  if (typeof cell !== "string")
    return cell.numeral.includes("e") ? numeralOf(cell.numeral, ".") : cell.numeral;
  if (/^[1-9]\d{0,30}$/.test(cell)) return cell;
  if (cell.length > maxLength) return undefined;
  const bare = /[^-\d.,]/.test(cell)
    ? cell
        .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
        .replace(/[−–]/, "-")
        .replace(currency, "")
        .trim()
    : cell;
  const negated = /^(?:-(.*)|(.*)-|\((.*)\))$/.exec(bare);
  const unsigned = (
    negated ? (negated[1] ?? negated[2] ?? negated[3] ?? "") : bare.replace(/^\+/, "")
  ).trim();
  const percent = unsigned.endsWith("%");
  const [, whole = "", , fraction = "", exponent = 0] =
    patterns[mark].exec(percent ? unsigned.slice(0, -1).trim() : unsigned) ?? [];
  if (!whole && !fraction) return undefined;
  const numeral = shifted(whole.replace(/\D/g, ""), fraction, Number(exponent) - (percent ? 2 : 0));
  return negated && /[1-9]/.test(numeral) ? `-${numeral}` : numeral;
}

/** Moves the decimal point to the right, in text, so that nothing is rounded. */
function shifted(whole: string, fraction: string, places: number): string {
  const point = whole.length + places;
  const all = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const [before, after] = [all.slice(0, Math.max(0, point)), all.slice(Math.max(0, point))];
  return (before.replace(/^0+/, "") || "0") + (after && `.${after}`);
}

/** Digits that are a name and no amount: a code with leading zeros, a telephone number or an IP address. */
export function isCode(cell: Cell): boolean {
  return typeof cell === "string" && /^(?:0\d+|\+\d{9,}|\d{1,3}(?:\.\d{1,3}){3})$/.test(cell);
}

export function withoutTrailingZeros(numeral: string): string {
  return numeral.includes(".") ? numeral.replace(/\.?0*$/, "") : numeral;
}

/** The form that a query gives the same number. */
export function taggedNumber(numeral: string, integer: boolean): Tagged {
  const [short, number] = [withoutTrailingZeros(numeral), Number(numeral)];
  if (integer) return Number.isSafeInteger(number) ? number : { $bigint: short };
  const survives = short.length <= 15 || numeralOf({ numeral: String(number) }, ".") === short;
  return survives ? number : { $decimal: numeral };
}
