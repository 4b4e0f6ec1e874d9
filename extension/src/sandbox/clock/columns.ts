import { memoize } from "../../values/memoize";
import { type Kind, merged } from "./kind";

/** A dataset, with each column's declared type. */
export interface Loaded {
  rows: Record<string, unknown>[];
  columns: { name: string; type?: string }[];
}

/** The forms in which a column holds times. A "timestamp" is a wall clock that ends in Z, and "text" one that does not. */
type Form = "instant" | "timestamp" | "text" | "date" | "array";

const kinds: Record<Form, Kind> = {
  instant: "instant",
  timestamp: "written",
  text: "written",
  date: "written",
  // The header does not say which type an array's members have.
  array: "either",
};

export const timestampLength = "2025-03-01T10:00:00.000000Z".length;
const isoTime = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d[:.\d]*(Z|[+-][\d:]+)?)?$/;
/** A smaller number, as seconds, is before 1973. */
const leastEpoch = 1e8;

/** What the datasets say about times. No row is read until a snippet makes a Date. */
export class Columns {
  readonly #datasets = new Map<string, Loaded>();
  /** A variable may still hold values of a dataset that has gone. */
  readonly #dropped = new Set<string | undefined>();
  #survey?: Survey;

  add(dataset: string, loaded: Loaded): void {
    this.#datasets.set(dataset, loaded);
    this.#survey = undefined;
  }

  drop(dataset: string): void {
    for (const { type } of this.#datasets.get(dataset)?.columns ?? []) this.#dropped.add(type);
    this.#datasets.delete(dataset);
    this.#survey = undefined;
  }

  /** Whether a column of this form is loaded. */
  has(form: Form): boolean {
    return this.#surveyed().forms.has(form);
  }

  had(form: Form): boolean {
    return this.has(form) || this.#dropped.has(form);
  }

  /** The kind of the columns that hold this very text. */
  holding(text: string): Kind | undefined {
    return this.#surveyed().texts(text.length).get(text);
  }

  /** Whether a column holds this time as a count of seconds or milliseconds. */
  holdEpoch(ms: number): boolean {
    const numbers = this.#surveyed().numbers();
    return numbers.has(ms) || numbers.has(ms / 1000);
  }

  #surveyed(): Survey {
    this.#survey ??= new Survey([...this.#datasets.values()]);
    return this.#survey;
  }
}

class Survey {
  readonly forms: Set<Form | undefined>;
  readonly #columns: { rows: Loaded["rows"]; name: string; form?: Form }[];

  constructor(datasets: Loaded[]) {
    this.#columns = datasets.flatMap(({ rows, columns }) =>
      columns.map(({ name, type }) => ({ rows, name, form: formOf(rows, name, type) })),
    );
    this.forms = new Set(this.#columns.map(({ form }) => form));
  }

  /** By length, so that looking for a snippet's literal does not index a million timestamps. */
  readonly texts = memoize((length: number) => {
    const found = new Map<unknown, Kind>();
    for (const { rows, name, form } of this.#columns) {
      if (!form) continue;
      const note = (cell: unknown) => {
        if (Array.isArray(cell)) cell.forEach(note);
        else if (typeof cell === "string" && cell.length === length)
          found.set(cell, merged(found.get(cell), kinds[form]));
      };
      for (const row of rows) note(row?.[name]);
    }
    return found;
  });

  readonly numbers = memoize<void, Set<number>>(() => {
    const found = new Set<number>();
    for (const { rows, name } of this.#columns) {
      for (const row of rows) {
        const cell = row?.[name];
        if (typeof cell === "number" && cell >= leastEpoch) found.add(cell);
      }
    }
    return found;
  });
}

/** SQLite keeps any text in any column, so there the first value says more than the type does. */
function formOf(rows: Loaded["rows"], name: string, type?: string): Form | undefined {
  if (type === "timestamp") return type;
  const first = rows.find((row) => row?.[name])?.[name];
  if (typeof first === "number") return type === "instant" ? type : undefined;
  if (Array.isArray(first)) return rows.some((row) => listsTimestamps(row?.[name])) ? "array" : undefined;
  const [text, time, offset] = (typeof first === "string" && isoTime.exec(first)) || [];
  if (text) return offset ? "instant" : time ? "text" : "date";
  return type === "instant" || type === "date" ? type : undefined;
}

function listsTimestamps(cell: unknown): boolean {
  if (Array.isArray(cell)) return cell.some(listsTimestamps);
  return typeof cell === "string" && cell.length === timestampLength && isoTime.test(cell);
}
