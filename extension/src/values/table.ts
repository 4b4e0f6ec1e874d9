import type { Tagged } from "./tagged";

export interface Page {
  columns: string[];
  rows: Tagged[][];
  total: number;
  /** For each column that is null in all of these first rows, its first value further down. It decides how the column reads. */
  later?: [column: string, value: Tagged][];
}

/** What a render_table step made, apart from its rows. */
export interface Layout {
  columns: string[];
  /** The values across the top of a pivot, which head its columns from the second on. */
  keys?: Tagged[];
  /** One for each column, if any has a total. */
  totals?: Tagged[];
}

/** The most columns that a list of objects may have and still be shown in an answer as a table. */
export const maxShownColumns = 200;
