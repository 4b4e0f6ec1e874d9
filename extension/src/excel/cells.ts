import type { CellObject } from "write-excel-file/universal";
import { dateFields, dateFormat, moneyOf } from "../values/locale";
import { type Look, timeOf } from "../values/looks";
import { magnitudeOf } from "../values/magnitude";
import { memoize } from "../values/memoize";
import { decode, type Tagged } from "../values/tagged";
import { plainText } from "../values/text";

/** What Excel keeps of a number, and of a cell's text. */
const maxDigits = 15;
const maxCharacters = 32_767;
/** Excel counts a 29 February 1900, so its earlier days are wrong or missing. */
const firstDay = Date.UTC(1900, 2, 1);
const markColour = "#fdf3dc";

/** The order of a date's parts is the locale's. Excel supplies the months' names, as it does a number's separators. */
const timeCodes = memoize((locale: string | undefined) => {
  const codeOf = ({ type, value }: Intl.DateTimeFormatPart) => {
    if (type === "literal") return /^[ ,]+$/.test(value) ? value : `"${value}"`;
    return type === "year" ? "yyyy" : /\D/.test(value) ? "mmm" : type.charAt(0).repeat(value.length);
  };
  const code = (form: "month" | "date") =>
    dateFormat(locale, dateFields[form]).formatToParts(0).map(codeOf).join("");
  return { month: code("month"), date: code("date"), datetime: `${code("date")} hh:mm:ss` };
});

/** An interval with no months or years, or a time of day with no offset. */
const fixedLength = /^(?=.)([-+]?\d+ days? ?)?([-+]?\d+:\d\d:\d\d(\.\d+)?)?$/;
/** Excel shows a negative time as ####. */
const negativeLength = '0.0000" days"';

/** What had to be done to a value for Excel's sake. The workbook explains each. */
export type Change = "as text" | "fewer digits" | "shortened" | "no length";

/** A value as a cell: a real number or date in its column's format where Excel can hold it, and otherwise text. */
export function cellOf(value: Tagged, look: Look, report: (change: Change) => void): CellObject | null {
  if (value === null) return null;
  if (typeof value === "boolean") return { value, type: Boolean };
  const time = timeOf(value, look);
  if (time && time.clock.ms >= firstDay)
    return {
      value: new Date(time.clock.ms),
      type: Date,
      format: timeCodes(look.conventions.locale)[time.shown],
      align: "left",
    };

  const text = plainText(value);
  const type = look.declared?.type;
  if (typeof value === "string" && (type === "interval" || type === "time")) {
    if (fixedLength.test(text)) {
      const days = Number(magnitudeOf(text, type)) / 86_400;
      const clock = `${type === "time" ? "[hh]" : "[h]"}:mm:ss${text.includes(".") ? ".000" : ""}`;
      return { value: days, type: Number, format: days < 0 ? negativeLength : clock };
    }
    report("no length");
    return { ...textCell(text), backgroundColor: markColour };
  }
  const isNumber = decode(value).kind === "number" || (look.format && /^-?\d+(\.\d+)?$/.test(text));
  if (!isNumber) {
    if (text.length <= maxCharacters) return textCell(text);
    report("shortened");
    return { ...textCell(`${text.slice(0, maxCharacters - 1)}…`), backgroundColor: markColour };
  }

  const number = Number(text);
  const code = numberCode(look, text);
  const digits = text.replace(/e.*|^[-0.]+|\./g, "").length;
  const inRange = digits === 0 || (Math.abs(number) > 1e-307 && Math.abs(number) < 1e308);
  // A fraction that is a double already loses nothing, since the file holds doubles.
  const whole = digits <= maxDigits || (typeof value === "number" && !Number.isInteger(value));
  const hiddenByFormat = code.rounds !== undefined && Math.abs(number) < 10 ** (maxDigits - code.rounds);
  if (!inRange || !(whole || hiddenByFormat)) {
    report("as text");
    return { ...textCell(text), align: "right", backgroundColor: markColour };
  }
  if (!whole) report("fewer digits");
  return { value: look.format === "duration" ? number / 86_400 : number, type: Number, format: code.format };
}

/** A string cell is never a formula. _xHHHH_ is the file format's own escape, for the characters that XML cannot hold. */
export function textCell(text: string): CellObject {
  const escaped = (character: string) =>
    `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  const safe = text.replace(/_(?=x[\da-f]{4}_)|[^\P{Cc}\t\n]|[\uFDD0-\uFDEF\uFFFD-\uFFFF]/giu, escaped);
  // The library looks texts up in an object, where it would find "constructor". It drops the NUL when it writes.
  return { value: safe in Object.prototype ? `${safe}\0` : safe, type: String, format: "@" };
}

/** Excel's code for a format, and the decimal place at which that rounds. */
function numberCode(
  { format = "", holds, places, conventions }: Look,
  text: string,
): { format?: string; rounds?: number } {
  const [name, argument] = format.split(":");
  const decimals = (count: number) => (count > 0 ? `.${"0".repeat(count)}` : "");
  if (name === "duration") return { format: text.startsWith("-") ? negativeLength : "[h]:mm:ss", rounds: 3 };
  if (name === "money") {
    const { style, places: rounds } = moneyOf(argument ?? conventions.currency, conventions.locale);
    return { format: style[2].replace(/[^#]+/g, '"$&"').replace("#", `#,##0${decimals(rounds)}`), rounds };
  }
  if (name === "percent" || name === "change") {
    const count = Number(argument ?? 1);
    const code = `#,##0${decimals(count)}%`;
    return { format: name === "change" ? `+${code};-${code};${code}` : code, rounds: count + 2 };
  }
  if (argument) return { format: `#,##0${decimals(Number(argument))}`, rounds: Number(argument) };
  if (text.includes("e")) return {};
  const own = Math.min(maxDigits, Math.max(places, text.split(".")[1]?.length ?? 0));
  return { format: `${holds === "amounts" ? "#,##0" : "0"}${decimals(own)}` };
}
