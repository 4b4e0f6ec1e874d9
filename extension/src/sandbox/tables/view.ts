import type { Look } from "../../values/looks";
import { magnitudeOf } from "../../values/magnitude";
import type { Selection, Sort } from "../../values/selection";
import { isList, typeOf } from "../values/describe";
import { queryOrder } from "../values/row";
import { containing, testOf } from "./filter";
import { sortedOrder } from "./sort";

const maxColumns = 2000;
/** The column that shows the members that are not objects. */
const bareColumn = "value";

/** An array read as a table: some of its rows, in some order. */
export class View {
  readonly columns: string[];
  readonly #looks: Map<string, Look>;
  readonly #rows: unknown[];

  constructor(all: unknown[], selection: Selection = {}) {
    const { looks, sort, without } = selection;
    const left = new Set(without);
    this.#looks = new Map(looks?.map((look) => [look.column, look]));
    this.columns = looks ? [...this.#looks.keys()] : columnsOf(all);
    const rows = this.#matching(left.size > 0 ? all.filter((_, at) => !left.has(at)) : all, selection);
    this.#rows = sort ? this.#sorted(rows, sort) : rows;
  }

  get length(): number {
    return this.#rows.length;
  }

  look(column: string): Look | undefined {
    return this.#looks.get(column);
  }

  cell(index: number, column: string): unknown {
    return cellOf(this.#rows[index], column);
  }

  column(name: string): unknown[] {
    return Array.from(this.#rows, (row) => cellOf(row, name));
  }

  /** A column's first cell that is not null. */
  firstOf(name: string): unknown {
    return cellOf(
      this.#rows.find((row) => cellOf(row, name) !== null),
      name,
    );
  }

  #matching(rows: unknown[], { search = "", filters = [] }: Selection): unknown[] {
    if (!search.trim() && filters.length === 0) return rows;
    const tests = filters.map((filter) => [filter.column, testOf(filter, this.look(filter.column))] as const);
    const finds = this.columns.map((column) => [column, containing(search, this.look(column))] as const);
    return rows.filter(
      (row) =>
        tests.every(([column, passes]) => passes(cellOf(row, column))) &&
        (!search.trim() || finds.some(([column, has]) => has(cellOf(row, column)))),
    );
  }

  #sorted(rows: unknown[], { column, descending }: Sort): unknown[] {
    const type = this.look(column)?.declared?.type;
    const cells = Array.from(rows, (row) => magnitudeOf(cellOf(row, column), type));
    return Array.from(sortedOrder(cells, descending), (index) => rows[index]);
  }
}

function cellOf(row: unknown, column: string): unknown {
  if (!hasColumns(row)) return column === bareColumn ? (row ?? null) : null;
  return Object.hasOwn(row, column) ? (row[column] ?? null) : null;
}

/** The rows that show a collection. Anything else has none. */
export function rowsOf(value: unknown): unknown[] | undefined {
  if (isList(value)) return value;
  if (value instanceof Set) return [...value];
  const entries = typeOf(value) === "object" ? new Map(Object.entries(value as object)) : value;
  return entries instanceof Map ? Array.from(entries, ([key, value]) => ({ key, value })) : undefined;
}

/** Every key that any row has, since computed rows need not be alike. */
function columnsOf(rows: unknown[]): string[] {
  const found = new Set<string>();
  for (const row of rows) {
    if (hasColumns(row)) for (const key of Object.keys(row)) found.add(key);
    else if (row !== null && row !== undefined) found.add(bareColumn);
    if (found.size > maxColumns) throw new RangeError(`A table may have at most ${maxColumns} columns.`);
  }
  return [...new Set([...queryOrder(rows[0]).filter((name) => found.has(name)), ...found])];
}

function hasColumns(row: unknown): row is Record<string, unknown> {
  const type = typeOf(row);
  return type === "object" || type === "array";
}
