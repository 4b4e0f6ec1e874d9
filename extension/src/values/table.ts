import type { Tagged } from "./tagged";

export interface Page {
  columns: string[];
  rows: Tagged[][];
  total: number;
  /** For each column that is null in all of these first rows, its first value further down. It decides how the column reads. */
  later?: [column: string, value: Tagged][];
}

/** What a render_table or render_cards step made, apart from its rows. */
export interface Layout {
  columns: string[];
  /** The values across the top of a pivot, which head its columns after those down its side. */
  keys?: Tagged[];
  /** One for each column, if any has a total. */
  totals?: Tagged[];
  /** The measure whose rows these still are, although a snippet has run since. */
  measure?: string;
  /** The columns that are cards, each with the one that it is compared with. */
  cards?: { column: string; previous?: string }[];
  /** The rows of a pivot that sum up a group of those before them. */
  subtotals?: number[];
  /** Columns that may hold several currencies, with nothing beside them to tell which. */
  unsummed?: string[];
}

/** The columns down a pivot's side, from the outermost in. */
export function sideOf({ rows, subrows = [] }: { rows: string; subrows?: string[] }): string[] {
  return [rows, ...subrows];
}

/** A place in a table, with its row as it is shown. */
export interface Cell {
  row: number;
  column: number;
  cells: Tagged[];
}

/** The most columns that a list of objects may have and still be shown in an answer as a table. */
export const maxShownColumns = 200;
