import type { Separator, Side } from "../../connector/protocol.gen";

/** Trimmed text, which is empty for a blank. A workbook's own number has no dialect, so it stays apart, with what its format adds. */
export type Cell = string | { numeral: string; currency?: string; side?: Side };

/** It stands for a formula that was written by a program and never calculated. */
export const unsaved = "#NO SAVED VALUE";

/** The places of a merged cell's corners. */
export interface Merge {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** A file's cells, before any is given a meaning. Rows may differ in length. */
export interface Sheet {
  name?: string;
  rows: Cell[][];
  /** What parts the cells of a text file. */
  separator?: Separator;
  /** The places of the rows that a workbook hides or filters out. */
  hidden?: Set<number>;
  merges?: Merge[];
  cautions?: string[];
}

/** Why a file cannot be read, and what to do about it. Only the user sees it, so it may quote a cell. */
export class Refusal extends Error {}

export function textOf(cell: Cell = ""): string {
  if (typeof cell === "string") return cell;
  const { numeral, currency, side } = cell;
  return currency || side ? [numeral, currency, side].filter(Boolean).join(" ") : numeral;
}

export function filled(row: Cell[] = []): Cell[] {
  return row.filter((cell) => cell !== "");
}

/** The commonest of some counts, and how often it comes. Of two as common, it is the larger. */
export function commonest(counts: number[]): { count: number; times: number } {
  const tallies = [...new Set(counts)].map((count) => ({
    count,
    times: counts.filter((other) => other === count).length,
  }));
  return tallies.sort((a, b) => b.times - a.times || b.count - a.count)[0] ?? { count: 0, times: 0 };
}

export function quoted(cell?: Cell): string {
  const text = textOf(cell);
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

/** How far down a header may be chosen, or is looked for. */
export const maxHeaderRow = 100;

/** A column may be named "constructor". */
export function own<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}
