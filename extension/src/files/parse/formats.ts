// A workbook holds a date, a duration, a code and an amount alike as a number. Only its format tells them apart.
import { format, getFormatInfo, isValidFormat, TOKEN_DURATION, tokenize } from "numfmt";
import { isCurrency, sideOf } from "./numbers";
import type { Cell } from "./sheet";

/** Makes a cell of a number as it is stored. */
export type NumberReader = (stored: string) => Cell;

/** Excel holds and shows 15 digits. What it stores past those is binary noise, as in 0.30000000000000004. */
const excelDigits = 15;
const dayMS = 86_400_000;
/** 31 December 9999. */
const lastDay = 2_958_465;
/** The 29 February 1900 that Excel counts, and that never was. */
const falseLeapDay = 60;

export function numberReader(code: string, in1904: boolean): NumberReader {
  const read = isValidFormat(code) ? readerOf(code, in1904) : plain;
  return (stored) => (Number.isFinite(Number(stored)) ? read(stored) : stored);
}

function readerOf(code: string, in1904: boolean): NumberReader {
  const { isDate, type } = getFormatInfo(code);
  if (isDate) {
    const isElapsed = tokenize(code).some((token) => token.type === TOKEN_DURATION);
    // A clock's format may hide a date, and a date's may be given a time of day.
    const hoursBelow = type === "time" ? falseLeapDay + 1 : in1904 ? 0 : 1;
    return (stored) => {
      const days = Number(stored);
      if (Math.abs(days) > lastDay) return plain(stored);
      return isElapsed || Math.abs(days) < hoursBelow ? hoursOf(days) : dateOf(days, in1904);
    };
  }
  // Such as 00000 or 00-00-00, which show a code.
  if (/^0[-0\\" ]*0$/.test(code))
    return (stored) => (/^\d{1,15}$/.test(stored) ? format(code, Number(stored)) : plain(stored));
  const [above, below] = [marksOf(code, 1), marksOf(code, -1)];
  if (!above.currency && !above.side && !below.currency && !below.side) return plain;
  return (stored) => {
    const { numeral } = plain(stored);
    const { currency, side, signed } = numeral.startsWith("-") ? below : above;
    // In 0 "Dr";0 "Cr", the side is shown in the place of the sign.
    return { numeral: side && !signed ? numeral.replace(/^-/, "") : numeral, currency, side };
  };
}

function plain(stored: string): { numeral: string } {
  // Other programs store long ids whole.
  return {
    numeral: /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(excelDigits))),
  };
}

/** What a format writes beside a number of this sign. */
function marksOf(code: string, sign: 1 | -1) {
  const shown = format(code, sign * 1e9, { throws: false });
  const words = shown.match(/[\p{L}\p{Sc}]+/gu) ?? [];
  return {
    currency: words.find(isCurrency),
    side: words.map((word) => sideOf(`1 ${word}`)).find(Boolean),
    signed: shown.includes("-"),
  };
}

/** As a database writes a time of day or a duration: 18:00:00, or 1500:00:00. */
function hoursOf(days: number): string {
  const ms = Math.round(Math.abs(days) * dayMS);
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
  return `${days < 0 && ms > 0 ? "-" : ""}${hours}${isoOf(ms).slice(13)}`;
}

function dateOf(days: number, in1904: boolean): string {
  if (!in1904 && Math.floor(days) === falseLeapDay) return "1900-02-29";
  const start = in1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days > 0 && days < falseLeapDay ? 31 : 30);
  return isoOf(start + Math.round(days * dayMS)).replace(/ 00:00:00$/, "");
}

function isoOf(ms: number): string {
  return new Date(ms)
    .toISOString()
    .replace(/(\.000)?Z$/, "")
    .replace("T", " ");
}
