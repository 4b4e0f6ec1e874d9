// Which rows name a table's columns. It is a suggestion, which the preview shows, and asks about when it is in doubt.
import { isDate } from "./dates";
import { numberIn } from "./numbers";
import { isValue } from "./readings";
import { type Cell, commonest, filled, type Sheet, textOf } from "./sheet";

export interface Header {
  /** The number of its last row, or 0 if the table has none. */
  row: number;
  rows: number;
}

const rowsToJudgeBy = 200;

const isYear = (cell: Cell) => /^(19|20)\d\d$/.test(textOf(cell));
const isName = (cell: Cell) => !isValue(cell) || isYear(cell);

export function suggestHeader(sheet: Sheet): Header {
  const at = firstRowOf(sheet.rows);
  if (isPair(sheet, at)) return { row: at + 2, rows: 2 };
  if (isPair(sheet, at - 1)) return { row: at + 1, rows: 2 };
  return { row: isData(sheet.rows, at) ? 0 : at + 1, rows: 1 };
}

/** The place of the table's first row, be it names or data. */
export function firstRowOf(rows: Cell[][]): number {
  const top = rows.slice(0, rowsToJudgeBy).map(filled);
  const widths = top.map((row) => row.length).filter((width) => width > 0);
  const widest = Math.max(...widths);
  // A title and its facts are narrower than the table. A table of pairs has a gap between it and them.
  const usual = commonest(widths.filter((width) => width * 2 > widest)).count;
  const isWords = (at: number) => !top[at]?.some(isValue);
  const wide = [...top.keys()].filter(
    (at) => (top[at]?.length ?? 0) >= (isWords(at) && usual > 3 ? usual - 1 : usual),
  );
  const [first = 0] = wide;
  const afterGap = wide.find((at) => at < 20 && top[at - 1]?.length === 0 && isWords(at) && !isWords(at + 1));
  if (afterGap !== undefined && (usual <= 2 || isData(rows, first))) return afterGap;
  // Some rows of remarks may be nearly as wide as the names, which come right above the values.
  const last = top.findIndex((_, at) => at > first && !isWords(at)) - 1;
  const isWider = (top[last]?.length ?? 0) > (top[first]?.length ?? 0);
  if (last > first + 1 && isWords(first) && isWider && namesValues(rows, last)) return last;
  // Names may leave more gaps than the data under them.
  const named = top[first - 1]?.length ?? 0;
  return isData(rows, first) && named > 1 && named * 2 >= usual && isWords(first - 1) ? first - 1 : first;
}

function isData(rows: Cell[][], at: number): boolean {
  return (rows[at] ?? []).some((cell, column) =>
    isDate(cell) ? isDate(rows[at + 1]?.[column] ?? "") : !isName(cell),
  );
}

/** Whether this row puts the names under it in groups, as Q1 and Q2 do above Sales, Cost, Sales, Cost. */
function isPair({ rows, merges = [] }: Sheet, at: number): boolean {
  const [upper = [], lower = []] = [rows[at], rows[at + 1]];
  const [groups, names] = [filled(upper), filled(lower)];
  if (groups.length === 0 || names.length < 2 || !names.every(isName)) return false;
  if (!lower.some((cell, column) => cell !== "" && isOverValues(rows, at + 1, column))) return false;
  const spans = merges.filter(({ top }) => top === at);
  if (spans.some(({ bottom }) => bottom === at + 1)) return true;
  const isTitle = groups.length === 1 && upper.findIndex(Boolean) <= lower.findIndex(Boolean);
  const isFact = groups.length === 2 && filled(upper.slice(0, 2)).length === 2 && spans.length === 0;
  if (isTitle || isFact) return false;
  if (!groups.every((cell) => isName(cell) || isDate(cell))) return false;
  if (spans.length > 0 && filled(rows[at - 1]).length <= 1) return true;

  // A row of data with a few cells such as n/a must not pass for names, so each group has to be told apart by them.
  const runs = runsOf(upper, lower.length).filter((run) => run.length > 1);
  const isToldApart = (run: number[]) =>
    new Set(filled(run.map((column) => textOf(lower[column])))).size === run.length;
  const isOfValues = (run: number[]) => run.every((column) => isOverValues(rows, at + 1, column));
  return (
    runs.some((run) => isToldApart(run) && isOfValues(run)) &&
    (groups.length < names.length || runs.every(isToldApart))
  );
}

/** The columns of each group, whose name is repeated over them, or written over the first. */
function runsOf(groups: Cell[], width: number): number[][] {
  const runs: number[][] = [];
  for (let [column, last] = [0, ""]; column < width; column++) {
    const name = textOf(groups[column]);
    if (name && name !== last) runs.push([]);
    last = name || last;
    runs.at(-1)?.push(column);
  }
  return runs;
}

function cellsUnder(rows: Cell[][], at: number, column: number): Cell[] {
  return filled(rows.slice(at + 1, at + 21).map((row) => row[column] ?? ""));
}

function isOverValues(rows: Cell[][], at: number, column: number): boolean {
  const under = cellsUnder(rows, at, column);
  return under.filter(isValue).length * 2 > under.length;
}

function namesValues(rows: Cell[][], at: number): boolean {
  return (rows[at] ?? []).some(
    (cell, column) => cell !== "" && !isValue(cell) && isOverValues(rows, at, column),
  );
}

/** Whether the table's first row could as well be the opposite of what is suggested: names, or data. */
export function isInDoubt(rows: Cell[][], at: number): boolean {
  const cells = (rows[at] ?? []).flatMap((cell, column) =>
    cell === "" ? [] : { cell, text: textOf(cell), under: cellsUnder(rows, at, column).map(textOf) },
  );
  if (isData(rows, at)) {
    // Months, sizes and rates may head columns.
    const numbers = cells.filter(({ cell }) => numberIn(cell) !== undefined);
    return namesValues(rows, at) || (numbers.length > 1 && !cells.some(({ cell }) => isDate(cell)));
  }
  if (cells.some(({ text }) => /\S@\S+\.\S|:\/\/|^www\./.test(text))) return true;
  if (namesValues(rows, at)) return false;
  const years = cells.filter(({ cell }) => isYear(cell)).map(({ text }) => Number(text));
  if (years.some((year, i) => i > 0 && Math.abs(year - (years[i - 1] ?? 0)) !== 1)) return true;
  const isPerson = (text: string) => /^\p{Lu}\S*( \p{Lu}\S*)+$/u.test(text);
  return (
    cells.every(({ text, under }) => isPerson(text) && under.some(isPerson)) ||
    cells.some(({ cell, text, under }) => {
      if (isDate(cell)) return !under.some((other) => numberIn(other) !== undefined);
      if (/^#(?:N\/A|[A-Z/0]+[!?])$/.test(text)) return true;
      if (isValue(cell)) return years.length === 1 && under.some(isYear);
      // A street, a postcode or a reference has digits, as do those under it.
      return under.includes(text) || (/\d/.test(text) && under.some((other) => /\d/.test(other)));
    })
  );
}

/** Each column's heading. One of several rows keeps them all: Q1 Sales. */
export function headingsOf({ rows, merges = [] }: Sheet, header: Header): string[] {
  const from = Math.max(0, header.row - header.rows);
  const tiers = rows.slice(from, header.row).map((row) => row.map(textOf));
  const width = Math.max(0, ...tiers.map((tier) => tier.length));
  tiers.slice(0, -1).forEach((tier, at) => {
    const spans = merges.filter(({ top }) => top === from + at);
    // Without merged cells, a group runs on to the next.
    const goesOn = (column: number) =>
      spans.length > 0
        ? spans.some(({ left, right }) => left < column && column <= right)
        : tiers.at(-1)?.[column];
    for (let column = 1; column < width; column++)
      if (goesOn(column)) tier[column] ||= tier[column - 1] ?? "";
  });
  return Array.from({ length: width }, (_, column) =>
    [...new Set(tiers.map((tier) => tier[column]).filter(Boolean))].join(" "),
  );
}
