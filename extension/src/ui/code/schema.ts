import type { Outline, OutlineColumn, OutlineTable } from "../../connector/protocol.gen";

export interface Match {
  table: OutlineTable;
  /** The columns that hold a word which the table's own name lacks. */
  columns: OutlineColumn[];
}

/** A name as it is compared: in lower case, without any dialect's quotes. */
export function bare(name: string): string {
  return name.replace(/["`]/g, "").toLowerCase();
}

/** A database's tables, indexed so that a keystroke costs little among thousands. */
export class Schema {
  readonly tables: OutlineTable[];
  readonly partial: boolean;
  readonly engine: string;
  readonly #index: { table: OutlineTable; name: string; text: string }[];
  readonly #byName: Map<string, OutlineTable>;

  constructor({ engine, tables, partial = false }: Outline) {
    this.engine = engine;
    this.tables = tables;
    this.partial = partial;
    this.#index = tables.map((table) => {
      const { name, comment, columns = [] } = table;
      const text = bare([name, comment, ...columns.map(({ name }) => name)].join("\n"));
      return { table, name: bare(name), text };
    });
    this.#byName = new Map(this.#index.map(({ name, table }) => [name, table]));
  }

  table(name: string): OutlineTable | undefined {
    return this.#byName.get(bare(name));
  }

  /** The tables whose name, or the part after its schema, starts with this. */
  startingWith(prefix: string): OutlineTable[] {
    return this.#index
      .filter(({ name }) => name.startsWith(prefix) || name.includes(`.${prefix}`))
      .map(({ table }) => table);
  }

  /** The tables that have every word in their name, comment or columns. Those that are named for it come first. */
  search(search: string, limit: number): { matches: Match[]; count: number } {
    const words = bare(search)
      .split(/[\s.]+/)
      .filter(Boolean);
    const found = this.#index
      .filter(({ text }) => words.every((word) => text.includes(word)))
      .map(({ table, name }) => {
        const rest = words.filter((word) => !name.includes(word));
        return { table, rest, rank: words.includes(name) ? -1 : rest.length };
      })
      .sort((a, b) => a.rank - b.rank);
    const matches = found.slice(0, limit).map(({ table, rest }) => ({
      table,
      columns: table.columns?.filter(({ name }) => rest.some((word) => bare(name).includes(word))) ?? [],
    }));
    return { matches, count: found.length };
  }
}
