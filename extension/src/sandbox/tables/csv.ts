import { type Look, timeOf, withPlaces } from "../../values/looks";
import { isoText } from "../../values/times";
import { isNumber } from "../exact/decimal";
import { taggedOf, textOf } from "../values/text";
import type { View } from "./view";

/** A spreadsheet keeps this many digits of a number, and turns the rest to zeros. */
const spreadsheetDigits = 15;
const rowsPerPiece = 10_000;
const formula = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
const numeral = /^\d+(\.\d*)?(e[+-]?\d+)?$/i;

/** Yields a CSV file in pieces. The byte-order mark tells Excel that it is UTF-8. */
export function* csvPieces(view: View): Generator<string> {
  const looks = view.columns.map((name) => view.look(name));
  yield `\uFEFF${line(view.columns.map((name) => field(name)))}`;
  for (let start = 0; start < view.length; start += rowsPerPiece) {
    const length = Math.min(rowsPerPiece, view.length - start);
    const lines = Array.from({ length }, (_, i) =>
      line(view.columns.map((name, at) => field(view.cell(start + i, name), looks[at]))),
    );
    yield lines.join("");
  }
}

function line(fields: string[]): string {
  // Readers skip a blank line, and would lose that row.
  return `${fields.join(",") || '""'}\r\n`;
}

function field(cell: unknown, look?: Look): string {
  if (cell === null) return "";
  const text = timeText(cell, look) ?? textOf(cell, Number.POSITIVE_INFINITY) ?? "";
  const scale = look?.declared?.scale;
  const kept = wouldChange(cell, text) ? `'${text}` : isNumber(cell) ? withPlaces(text, scale) : text;
  // Some locales split on semicolons. An empty text is quoted to tell it from null.
  return /[",;\t\r\n]|^$/.test(kept) ? `"${kept.replaceAll('"', '""')}"` : kept;
}

/** A time as the screen's clock reads it, with all of its fraction. An instant has its offset, and a wall clock has none. */
function timeText(cell: unknown, look?: Look): string | undefined {
  const clock = look?.holds === "times" ? timeOf(taggedOf(cell), look)?.clock : undefined;
  if (clock?.grain !== "datetime") return undefined;
  const text = textOf(cell, Number.POSITIVE_INFINITY) ?? "";
  if (!clock.zoned) return text.replace(/Z$/, "");
  const minutes = (clock.ms - Date.parse(text)) / 60_000;
  // Some zones were once off by seconds, which an ISO offset cannot say.
  if (!Number.isInteger(minutes)) return text;
  const size = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  const offset = minutes === 0 ? "Z" : `${minutes < 0 ? "-" : "+"}${size}`;
  return isoText(clock) + (/\.\d+/.exec(text)?.[0] ?? "") + offset;
}

/** Whether a spreadsheet would run the cell or drop some of its digits, unless an apostrophe makes it text. */
function wouldChange(cell: unknown, text: string): boolean {
  // A fraction's last digits stay in the file, and its column is more use as numbers.
  if (isNumber(cell)) return tooLong(text.replace(/\..*/, "")) || text === "-Infinity";
  return formula.test(text) || (numeral.test(text) && (tooLong(text) || /^0\d|e/i.test(text)));
}

function tooLong(number: string): boolean {
  return (
    number.length > spreadsheetDigits && number.replace(/e.*|^[-0.]+|\./g, "").length > spreadsheetDigits
  );
}
