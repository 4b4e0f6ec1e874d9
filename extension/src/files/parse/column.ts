import type { ColumnChoice, Reading, Side } from "../../connector/protocol.gen";
import { plainText } from "../../values/text";
import { counted, formatCount } from "../../values/words";
import { familyOf } from "./choices";
import { isDate, momentOfDigits } from "./dates";
import type { EarlierColumn } from "./earlier";
import { currencyOf, isCode, sideOf } from "./numbers";
import { readers, type Values } from "./readings";
import { type Cell, filled, quoted, textOf, unsaved } from "./sheet";

export interface ReadColumn {
  /** It is absent while there is a question about it. */
  reading?: Reading;
  /** What only the user can settle. */
  question?: string;
  /** Its amounts are marked DR or CR. */
  sided?: boolean;
  /** The cells that do not fit the reading. */
  misfits?: { count: number; sentence: string };
  caution?: string;
  /** What the user has said of it, now or for the earlier file, that still holds. */
  choice: ColumnChoice;
  values: Values;
}

interface Attempt {
  reading: Reading;
  values: Values;
  /** The places of the cells that are not blank, and that it cannot read. */
  misfits: number[];
}

interface Column {
  name: string;
  cells: Cell[];
  present: Cell[];
  /** A cell and its row, in words. */
  place(at?: number): string;
  negative?: Side;
}

const suggestible: Reading[] = [
  "boolean",
  "number_point",
  "number_comma",
  "date_dmy",
  "date_mdy",
  "date_ymd",
];
const cellsToJudgeBy = 50;
const namesDate = /date|datum|fecha|day|time|due|(?:_| )(?:at|on)$|日/i;

/** Reads a column in the way that was chosen, or in the only way that it can be read. `rowNumbers` are its cells' rows in the file. */
export function readColumn(
  name: string,
  cells: Cell[],
  rowNumbers: number[],
  choice: ColumnChoice,
  earlier: EarlierColumn,
): ReadColumn {
  const place = (at = cells.findIndex(Boolean)) =>
    `${quoted(cells[at])} in row ${formatCount(rowNumbers[at] ?? 0)}`;
  const negative = choice.negative ?? earlier.chosen.negative;
  const column = { name, cells, present: filled(cells), place, negative };
  const ask = (doubt: string) => ({
    question: `${doubt} Choose the type.`,
    choice,
    values: readers.text(cells),
  });

  const found = choice.reading ? attempt(column, choice.reading) : suggest(column, earlier);
  if (typeof found === "string") return ask(found);
  const { reading, values, misfits } = found;
  if (reading === "text" && !choice.reading && !earlier.chosen.reading && cells.includes(unsaved))
    return ask(
      `${place(cells.indexOf(unsaved))} is a formula that was never calculated. Saving the workbook in Excel mends that.`,
    );
  const isAmount = familyOf(reading) === "number";
  const [one, other] = new Set(isAmount ? column.present.flatMap((cell) => currencyOf(cell) ?? []) : []);
  if (other && !choice.reading && !earlier.chosen.mixed)
    return ask(`It has amounts in ${one} and in ${other}. As numbers they lose that.`);

  const marked = isAmount ? cells.findIndex((cell, at) => values.cells[at] !== null && sideOf(cell)) : -1;
  // Leave to empty a few odd cells does not cover a file in which most are odd.
  const fewMisfit = misfits.length * 2 <= column.present.length;
  const isAsBefore = reading === earlier.reading;
  return {
    reading,
    values,
    sided: marked >= 0,
    question:
      marked >= 0 && !negative
        ? `${place(marked)} has a side, and no sign. On a bank statement DR is negative, and in a ledger CR is. Choose which.`
        : undefined,
    misfits:
      misfits.length > 0 ? { count: misfits.length, sentence: misfitsInWords(column, misfits) } : undefined,
    caution: cautionAbout(cells),
    choice: {
      reading: choice.reading ?? (isAsBefore ? earlier.chosen.reading : undefined),
      empties: choice.empties ?? (isAsBefore && fewMisfit ? earlier.chosen.empties : undefined),
      negative,
      mixed: other ? true : undefined,
    },
  };
}

/** The one reading that fits, or why there is none. */
function suggest(column: Column, earlier: EarlierColumn): Attempt | string {
  const { present, place } = column;
  if (present.length === 0) return attempt(column, earlier.reading ?? "empty");
  if (earlier.reading === "text") {
    const areAmounts =
      !earlier.chosen.reading &&
      present.every((cell) => /^\D?[\d.,]+[.,]\d\d?$|^-?[1-9]\d*$/.test(textOf(cell)));
    return areAmounts && present.some((cell) => /^\D?\d+[.,]\d\d?$/.test(textOf(cell)))
      ? `It was text before, and ${place()} looks like an amount.`
      : attempt(column, "text");
  }
  const [best = attempt(column, earlier.reading ?? "text"), ...rest] = candidates(column, earlier.reading);
  const disguise = earlier.reading ? undefined : disguiseOf(column, best);
  if (disguise) return `${place()} could be ${disguise}.`;
  if (best.reading === earlier.chosen.reading) return best;
  for (const rival of rest.filter(({ misfits }) => misfits.length === best.misfits.length)) {
    const at = best.values.cells.findIndex((cell, at) => {
      const other = rival.values.cells[at];
      return cell !== other && JSON.stringify(cell) !== JSON.stringify(other);
    });
    if (at < 0) continue;
    if (best.misfits.includes(at) || rival.misfits.includes(at))
      return `${place(at)} is not written as some other cells are.`;
    const [one, other] = [best, rival].map(({ values }) => inWords(values, at));
    return `${place(at)} could be ${one} or ${other}.`;
  }
  return best;
}

/** The readings that fit most cells, best first. In a replay they are of the family that the steps were written for. */
function candidates(column: Column, earlier?: Reading): Attempt[] {
  const { present } = column;
  const stride = Math.ceil(present.length / cellsToJudgeBy);
  const few = present.filter((_, at) => at % stride === 0);
  const isPossible = (family: string) =>
    family === "number" ? !present.some(isCode) : family !== "date" || few.some(isDate);
  const readings = earlier
    ? [...new Set([earlier, ...suggestible.filter((reading) => familyOf(reading) === familyOf(earlier))])]
    : suggestible.filter((reading) => isPossible(familyOf(reading)));
  return readings
    .filter((reading) => attempt({ cells: few }, reading).misfits.length < few.length)
    .map((reading) => attempt(column, reading))
    .filter(({ misfits }) => earlier || misfits.length * 2 <= present.length)
    .sort((a, b) => a.misfits.length - b.misfits.length);
}

function attempt({ cells, negative }: Pick<Column, "cells" | "negative">, reading: Reading): Attempt {
  const values = readers[reading](cells, negative);
  const misfits: number[] = [];
  for (let at = 0; at < cells.length; at++)
    if (cells[at] !== "" && values.cells[at] === null) misfits.push(at);
  return { reading, values, misfits };
}

/** A number may be a date, and a date may be a code. Only the column's name hints at which. */
function disguiseOf({ name, present }: Column, { reading, values }: Attempt): string | undefined {
  const family = familyOf(reading);
  if (!namesDate.test(name)) {
    const isShort = (cell: Cell) => /^\d+([-. ])\d+\1\d+$/.test(textOf(cell)) && !/\d{4}/.test(textOf(cell));
    return family === "date" && present.every(isShort)
      ? "a date, or text such as a version or a code"
      : undefined;
  }
  if (family !== "number") return undefined;
  if (present.every((cell) => momentOfDigits(cell, "ymd"))) return "a number, or a date with its year first";
  // From 1968 to 2064, as Excel holds a date that has lost its format.
  const isSerial = values.cells.every(
    (cell) => cell === null || (typeof cell === "number" && cell > 25_000 && cell < 60_000),
  );
  return isSerial ? "a number, or a date as Excel counts days" : undefined;
}

function misfitsInWords({ place }: Column, [first, ...more]: number[]): string {
  const others =
    more.length > 0 ? `, nor ${more.length === 1 ? "does" : "do"} ${counted(more.length, "other cell")}` : "";
  return `${place(first)} does not fit this type${others}.`;
}

function inWords({ cells }: Values, at: number): string {
  const value = cells[at] ?? null;
  if (typeof value !== "string") return plainText(value);
  return new Date(value).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
}

function cautionAbout(cells: Cell[]): string | undefined {
  if (cells.includes(unsaved))
    return "Some formulas have no saved value. Open the workbook in Excel and save it, to calculate them.";
  const shortened = cells.find((cell) => typeof cell === "string" && /^\d[.,]\d+E\+[1-9]\d$/.test(cell));
  return (
    shortened &&
    `If ${quoted(textOf(shortened))} was an id, a spreadsheet has already dropped its last digits. Export it as text.`
  );
}
