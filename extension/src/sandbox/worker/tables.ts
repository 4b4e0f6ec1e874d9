import type { Columns } from "../../charts/chart";
import type { RenderTableArgs } from "../../connector/protocol.gen";
import type { Conventions } from "../../values/conventions";
import type { Selection } from "../../values/selection";
import type { Cell, Page } from "../../values/table";
import type { Tagged } from "../../values/tagged";
import { createExact } from "../exact/exact";
import type { Table, TableReport } from "../messages";
import { arrange, Unfit } from "../tables/arrange";
import { csvPieces } from "../tables/csv";
import { currenciesBeside, mixedWords } from "../tables/currencies";
import { grouped } from "../tables/grouped";
import { rowsOf, View } from "../tables/view";
import { isList } from "../values/describe";
import { Encoder, liveCharacters } from "../values/encoder";
import { revive } from "../values/revive";
import { Snapshot } from "../values/snapshot";
import { Loader } from "./loader";

// Taken before the global is stripped.
const { Blob } = globalThis;

const maxPageRows = 10_000;
/** Shared among a page's cells. One that outgrows its share is described, and is whole in the CSV. */
const pageCharacters = 20_000_000;
const chartCellCharacters = 10_000;
/** How many large values stay readable, and their cells in all. Keeping every one would fill the heap. */
const keptValues = 8;
const keptCells = 40_000_000;

/** Reads the sandbox's arrays for tables, grids, files and charts. */
export class Tables {
  readonly #values = new Map<string, Snapshot>();
  #last?: { key: string; view: View };

  /** Keeps a copy of a step's value that was too large to hand over whole. The latest stays, whatever its size. */
  keep(step: string, value: unknown): void {
    this.#values.delete(step);
    this.#values.set(step, new Snapshot(value));
    let cells = 0;
    [...this.#values].reverse().forEach(([id, kept], age) => {
      cells += kept.cells;
      if (age >= keptValues || (age > 0 && cells > keptCells)) this.#values.delete(id);
    });
  }

  /** Forgets the last sort, because any array may be about to change. */
  invalidate(): void {
    this.#last = undefined;
  }

  page(table: Table, offset: number, limit: number, selection?: Selection): Page {
    if (limit > maxPageRows) throw new RangeError(`A page may have at most ${maxPageRows} rows.`);
    const view = this.#view(table, selection);
    const length = Math.max(0, Math.min(limit, view.length - offset));
    const share = pageCharacters / (length * view.columns.length);
    const encoder = new Encoder();
    const rows = Array.from({ length }, (_, i) =>
      view.columns.map((name) => encoder.abridge(view.cell(offset + i, name), share)),
    );
    const later = view.columns.flatMap((name, at): NonNullable<Page["later"]> => {
      const startsNull = !selection && length > 0 && rows.every((row) => row[at] === null);
      const first = startsNull ? view.firstOf(name) : null;
      return first === null ? [] : [[name, encoder.abridge(first, share)]];
    });
    return { columns: view.columns, rows, total: view.length, ...(later.length > 0 && { later }) };
  }

  csv(table: Table, selection?: Selection): Blob {
    const pieces = Array.from(csvPieces(this.#view(table, selection)), (piece) => new Blob([piece]));
    return new Blob(pieces);
  }

  sum(table: Table, column: string, selection?: Selection): Tagged {
    const view = this.#view(table, selection);
    const currency = currenciesBeside(view, column, view.look(column)?.format);
    if (currency) throw new Error(`${mixedWords(column, currency)} Add a filter that keeps one.`);
    const total = createExact().sum(view.column(column));
    return new Encoder().abridge(total, liveCharacters);
  }

  /** Runs a render_table step. A mistake in its arguments is a result, not an exception. */
  render(step: string, args: RenderTableArgs, conventions?: Conventions): TableReport {
    try {
      if (!isList(Reflect.get(globalThis, args.dataset)))
        throw new Unfit(
          "no_dataset",
          `There is no list of rows named ${args.dataset}. A database's table is not one. First run a query with ${args.dataset} as its dataset, or compute it.`,
        );
      const { rows, columns, keys, totals, subtotals, unsummed } = arrange(
        this.#view({ dataset: args.dataset }),
        args,
        conventions,
      );
      const encoder = new Encoder();
      const encode = (value: unknown) => encoder.abridge(value, liveCharacters);
      const value = encode(rows);
      if (!Array.isArray(value)) this.keep(step, rows);
      const layout = { columns, keys: keys?.map(encode), totals: totals?.map(encode), subtotals, unsummed };
      return { table: { rows: rows.length }, value, layout };
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      return { table: { rows: 0, fault: error.fault, message: error.message } };
    }
  }

  /** The rows behind a table's cell, if the dataset still gives that cell's row. */
  members(args: RenderTableArgs, { row, column, cells }: Cell, conventions?: Conventions): number[] {
    const asked = args.pivot ? args : { ...args, columns: args.columns?.map(({ column }) => ({ column })) };
    const { rows, columns, membersAt } = arrange(this.#view({ dataset: args.dataset }), asked, conventions);
    const again = new View([rows[row]]);
    const now = columns.map((name) => new Encoder().abridge(again.cell(0, name), liveCharacters));
    if (JSON.stringify(now) !== JSON.stringify(cells)) throw new Error("The dataset has changed.");
    return membersAt(row, column);
  }

  columns(dataset: string, names: string[]): Columns | undefined {
    if (!isList(Reflect.get(globalThis, dataset))) return undefined;
    const view = this.#view({ dataset });
    const encoder = new Encoder();
    const read = (name: string): Tagged[] =>
      view.column(name).map((cell) => encoder.abridge(cell, chartCellCharacters));
    const found = names.filter((name) => view.columns.includes(name));
    const values = Object.fromEntries(found.map((name) => [name, read(name)]));
    return { available: view.columns, length: view.length, values };
  }

  #view(table: Table, selection?: Selection): View {
    const key = JSON.stringify(["query" in table ? table.query : table, selection]);
    if (this.#last?.key === key) return this.#last.view;
    const rows = rowsOf(this.#find(table));
    if (!rows)
      throw new Error("Those rows are no longer in this browser. Use Recompute to fetch them again.");
    const { group } = selection ?? {};
    this.#last = { key, view: new View(group ? grouped(new View(rows, group.of), group) : rows, selection) };
    return this.#last.view;
  }

  #find(table: Table): unknown {
    if ("value" in table) return revive(table.value);
    if ("stream" in table) return Loader.read(table.stream);
    if ("dataset" in table) {
      const rows: unknown = Reflect.get(globalThis, table.dataset);
      return table.only && isList(rows) ? table.only.map((at) => rows[at]) : rows;
    }
    return table.path.reduce((value, key) => Object(value)[key], this.#values.get(table.step)?.value);
  }
}
