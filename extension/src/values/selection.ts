import type { Look } from "./looks";

export interface Sort {
  column: string;
  descending: boolean;
}

export interface Filter {
  column: string;
  test: "contains" | "is" | "is not" | "at least" | "at most" | "is empty" | "is not empty";
  text: string;
}

/** Which of a table's rows to read, and in what order. */
export interface Selection {
  /** Its columns, which say how their cells compare. Without them it has every key of its rows. */
  looks?: Look[];
  sort?: Sort;
  search?: string;
  filters?: Filter[];
  /** Rows to leave out, by index. */
  without?: number[];
  /** Makes groups of the rows, to which all of the above then applies. */
  group?: Grouping;
}

export interface Grouping {
  /** The rows to group. */
  of: Selection;
  by: string;
  /** What a column of times is cut to. */
  grain?: "date" | "month";
  /** Columns across which nothing may be added up. */
  apart: string[];
  /** The name for the column that counts each group's rows. */
  count: string;
  sums: string[];
}
