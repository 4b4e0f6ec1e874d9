import type { Calendar, ColumnType, Definition, Grain } from "./protocol.gen";

export const grains: Grain[] = ["day", "week", "month", "quarter", "year", "fiscal_quarter", "fiscal_year"];

export interface Column {
  name: string;
  type?: ColumnType;
}

/** An environment's approved tables and metrics. */
export class Catalog {
  /** In order of name. */
  readonly metrics: (Definition & { name: string })[];
  readonly #named = new Map<string, Definition & { name: string }>();

  constructor(
    definitions: Definition[],
    readonly calendar?: Calendar,
  ) {
    for (const { name, ...rest } of definitions)
      if (name && rest.shared) this.#named.set(name, { name, ...rest });
    this.metrics = [...this.#named.values()]
      .filter(({ metric }) => metric)
      .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  }

  get(name: string): Definition | undefined {
    return this.#named.get(name);
  }

  /** The columns that all the tables of these metrics have, which are those that a measure may name. */
  columnsOf(metrics: string[]): Column[] {
    const [first = [], ...others] = this.#tablesOf(metrics).map(
      ({ header }) => header?.columns.map((name, at) => ({ name, type: header.kinds?.[at]?.type })) ?? [],
    );
    return first.filter(({ name }) =>
      others.every((columns) => columns.some((other) => other.name === name)),
    );
  }

  /** Those of them that make groups worth reading: no amount, time or row's own key, and none that is always kept apart. */
  groupsOf(metrics: string[]): string[] {
    const single = this.#tablesOf(metrics).flatMap(({ key = [] }) => (key.length === 1 ? key : []));
    const times = this.#tablesOf(metrics).map(({ time }) => time);
    const unfit = new Set([...single, ...times, ...this.perOf(metrics)]);
    const fine = ["decimal", "float", "money", "interval", "date", "time", "timestamp", "instant"];
    return this.columnsOf(metrics).flatMap(({ name, type = "" }) =>
      unfit.has(name) || fine.includes(type) ? [] : name,
    );
  }

  /** The columns that their rows are always split by. */
  perOf(metrics: string[]): string[] {
    return this.#partsOf(metrics).flatMap(({ per = [] }) => per);
  }

  /** The columns that a page of a metric can be filtered by, each with the approved table that has its values. */
  filtersOf(metric: string): { name: string; table: string }[] {
    const table = this.#partsOf([metric]).find(({ table }) => table)?.table ?? "";
    const flags = this.columnsOf([metric]).flatMap(({ name, type }) => (type === "boolean" ? name : []));
    const names = [...this.groupsOf([metric]), ...this.perOf([metric])];
    return names.flatMap((name) => (flags.includes(name) ? [] : { name, table }));
  }

  /** Whether they can be measured for a period. */
  isDated(metrics: string[]): boolean {
    return this.#tablesOf(metrics).every(({ time }) => time);
  }

  #partsOf(metrics: string[]) {
    const names = metrics.flatMap((name) => [name, ...(this.get(name)?.metric?.ratio ?? [])]);
    return names.flatMap((name) => this.get(name)?.metric ?? []);
  }

  #tablesOf(metrics: string[]) {
    return this.#partsOf(metrics).flatMap(({ table = "" }) => this.get(table)?.table ?? []);
  }
}
