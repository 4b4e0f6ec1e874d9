import { formatCount } from "../../values/words";
import type { NumberReader } from "./formats";
import { type Cell, type Merge, Refusal, type Sheet, unsaved } from "./sheet";
import { type Attributes, isTrue, type Visitor, visit } from "./xml";

/** What a workbook's sheets share. */
export interface Shared {
  strings: string[];
  /** By the number of a cell's style. */
  numberReader(style?: string): NumberReader;
}

const maxRows = 1_048_576;
/** Rows are filled up to their last cell, however few of them are used. */
const maxCells = 10_000_000;

/** Gathers a value or a string, which may come in runs of several fonts. */
class Content implements Required<Visitor> {
  #text?: string;
  #open = false;
  /** A guide to pronunciation is no part of the text. */
  #phonetic = false;

  open(name: string) {
    if (name === "rPh") this.#phonetic = true;
    this.#open = !this.#phonetic && (name === "t" || name === "v");
    if (this.#open) this.#text ??= "";
    // An inline string stands in the place of a value.
    if (name === "is") this.#text = "";
  }

  close(name: string) {
    if (name === "rPh") this.#phonetic = false;
    this.#open = false;
  }

  text = (text: string) => {
    if (this.#open) this.#text += text;
  };

  take(): string | undefined {
    const text = this.#text;
    this.#text = undefined;
    return text
      ?.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
      .replace(/\r\n?/g, "\n")
      .trim();
  }
}

export function parseStrings(xml: string): string[] {
  const [strings, content] = [[] as string[], new Content()];
  visit(xml, {
    open: (name) => content.open(name),
    text: content.text,
    close(name) {
      content.close(name);
      if (name === "si") strings.push(content.take() ?? "");
    },
  });
  return strings;
}

export function parseWorksheet(xml: string, shared: Shared): Sheet {
  const [rows, merges, hidden] = [[] as Cell[][], [] as Merge[], new Set<number>()];
  const content = new Content();
  let [row, column, width, isFormula] = [-1, -1, 0, false];
  let cell: Attributes = {};

  function put(value: Cell) {
    if (!(row >= 0 && row < maxRows)) throw new RangeError("A cell is outside the sheet.");
    width = Math.max(width, column + 1);
    checkSpan(Math.max(rows.length, row + 1) * width);
    while (rows.length <= row) rows.push([]);
    const cells = rows[row] as Cell[];
    while (cells.length < column) cells.push("");
    cells[column] = value;
  }

  visit(xml, {
    // A row or a cell with no address follows the one before it.
    open(name, attributes) {
      content.open(name);
      if (name === "c") {
        cell = attributes();
        isFormula = false;
        [row, column] = cell.r ? placeOf(cell.r) : [row, column + 1];
      } else if (name === "row") {
        const { r, hidden: isHidden, ht } = attributes();
        [row, column] = [r ? Number(r) - 1 : row + 1, -1];
        if (isTrue(isHidden) || ht === "0") hidden.add(row);
      } else if (name === "f") {
        isFormula = true;
      } else if (name === "mergeCell") {
        const [from = "", to = from] = attributes().ref?.split(":") ?? [];
        const [[top, left], [bottom, right]] = [placeOf(from), placeOf(to)];
        merges.push({ top, left, bottom, right });
      }
    },
    text: content.text,
    close(name) {
      content.close(name);
      if (name !== "c") return;
      const value = cellOf(content.take(), cell, isFormula, shared);
      if (value !== "") put(value);
    },
  });
  const used = merges
    .filter(({ top, left }) => rows[top]?.[left])
    .map((merge) => ({
      ...merge,
      bottom: Math.min(merge.bottom, rows.length - 1),
      right: Math.min(merge.right, width - 1),
    }));
  checkSpan(used.reduce((sum, m) => sum + Math.abs((m.bottom - m.top + 1) * (m.right - m.left + 1)), 0));
  return { rows, hidden, merges: used };
}

function cellOf(
  stored: string | undefined,
  { t = "n", s }: Attributes,
  isFormula: boolean,
  shared: Shared,
): Cell {
  if (!stored) return isFormula && (t === "n" || stored === undefined) ? unsaved : "";
  if (t === "n") return shared.numberReader(s)(stored);
  if (t === "b") return isTrue(stored) ? "TRUE" : "FALSE";
  // Text, an error such as #DIV/0!, or an ISO date.
  if (t !== "s") return stored;
  const text = shared.strings[Number(stored)];
  if (text === undefined) throw new RangeError("A cell's text is missing.");
  return text;
}

/** B3 is row 2 and column 1. */
function placeOf(address: string): [row: number, column: number] {
  const [, letters, row] = /^\$?([A-Z]{1,3})\$?(\d+)$/.exec(address.toUpperCase()) ?? [];
  if (!letters) throw new RangeError("A cell's address is malformed.");
  let column = 0;
  for (let at = 0; at < letters.length; at++) column = column * 26 + letters.charCodeAt(at) - 64;
  return [Number(row) - 1, column - 1];
}

function checkSpan(cells: number): void {
  if (cells <= maxCells) return;
  throw new Refusal(
    `This sheet's cells span more than ${formatCount(maxCells)} places. Copy only the table that you need into a new file.`,
  );
}
