// Which of the rows under a header are the table's.
import type { FileChoices } from "../../connector/protocol.gen";
import { counted, formatCount } from "../../values/words";
import { footOf, hasTotalLabel, isBalance, mayBeTotal } from "./foot";
import type { Question } from "./questions";
import { type Cell, filled, type Merge, quoted, type Sheet, textOf } from "./sheet";

export interface Line {
  number: number;
  cells: Cell[];
}

export interface Rows {
  lines: Line[];
  /** The rows at either end that seem to be no data, whether or not they are kept. */
  foot: { number: number; text: string }[];
  leftOut: number;
  /** How many hidden rows are left out. */
  hidden: number;
  /** How many of the rows that are kept look like totals. */
  totals: number;
  questions: Question[];
  cautions: string[];
}

export function rowsUnder(header: number, sheet: Sheet, choices: FileChoices): Rows {
  const questions: Question[] = [];
  function ask(
    key: "keep_hidden" | "repeat_merged" | "keep_totals",
    label: string,
    text: string,
    no: string,
    yes: string,
  ) {
    const answers = [no, yes].map((label, at) => ({ label, choice: { [key]: at === 1 } }));
    questions.push({
      label,
      text,
      answers,
      answered: choices[key] === undefined ? undefined : Number(choices[key]),
    });
  }
  const all: Line[] = [];
  sheet.rows.forEach((cells, at) => {
    if (at >= header && cells.some((cell) => cell !== "")) all.push({ number: at + 1, cells });
  });

  const ends = endsOf(all);
  const unsure =
    ends.length === 0
      ? all
          .slice(1)
          .slice(-1)
          .filter(({ cells }) => mayBeTotal(cells))
      : [];
  for (const line of unsure) {
    const text = `Row ${formatCount(line.number)} could be a total, or a row like the others: ${wordsOf(line)}.`;
    ask("keep_totals", "Last row", text, "Leave it out", "Keep it");
  }
  const doubted = new Set([...ends, ...unsure]);
  const body = choices.keep_totals ? all : all.filter((line) => !doubted.has(line));

  const isHidden = ({ number }: Line) => sheet.hidden?.has(number - 1);
  const hidden = body.filter(isHidden);
  if (hidden[0]) {
    const text = `The sheet hides or filters out ${counted(hidden.length, "row")} of ${formatCount(body.length)}, first row ${formatCount(hidden[0].number)}.`;
    ask("keep_hidden", "Hidden rows", text, "Leave them out", "Read them too");
  }
  let lines = choices.keep_hidden === false ? body.filter((line) => !isHidden(line)) : body;

  const merges = mergesAmong(body, sheet.merges);
  if (merges[0]) {
    const text = `The table has ${counted(merges.length, "merged cell")}, first in row ${formatCount(merges[0].top + 1)}. A repeated amount would be summed each time.`;
    ask(
      "repeat_merged",
      "Merged cells",
      text,
      "Keep each value in its first cell",
      "Repeat it in every cell",
    );
  }
  const totals = lines.filter((line) => hasTotalLabel(line.cells) || doubted.has(line));
  const among = totals.find((line) => !doubted.has(line));
  if (choices.repeat_merged) lines = repeated(lines, merges, sheet);

  return {
    lines,
    foot: ends.map((line) => ({ number: line.number, text: wordsOf(line) })),
    leftOut: all.length - body.length,
    hidden: body.length - lines.length,
    totals: totals.length,
    questions,
    cautions: among
      ? [
          `Row ${formatCount(among.number)} looks like a total, but is among the rows. A sum would count its amounts twice.`,
        ]
      : [],
  };
}

const wordsOf = ({ cells }: Line) => quoted(filled(cells).map(textOf).join(" "));

/** An opening balance, and the totals and remarks at the foot. */
function endsOf(lines: Line[]): Line[] {
  const foot = lines.slice(lines.length - footOf(lines.map(({ cells }) => cells)));
  const [first] = lines;
  return first && lines.length > foot.length + 1 && isBalance(first.cells) ? [first, ...foot] : foot;
}

function mergesAmong(lines: Line[], merges: Merge[] = []): Merge[] {
  const places = new Set(merges.length > 0 ? lines.map(({ number }) => number - 1) : []);
  return merges.filter(({ top, left, bottom, right }) => places.has(top) && (bottom > top || right > left));
}

function repeated(lines: Line[], merges: Merge[], { rows }: Sheet): Line[] {
  const copies = new Map(lines.map(({ number, cells }) => [number - 1, [...cells]]));
  for (const { top, left, bottom, right } of merges) {
    for (let row = top; row <= bottom; row++) {
      const cells = copies.get(row) ?? [];
      while (cells.length <= right) cells.push("");
      cells.fill(rows[top]?.[left] ?? "", left, right + 1);
    }
  }
  return [...copies].map(([at, cells]) => ({ number: at + 1, cells }));
}
