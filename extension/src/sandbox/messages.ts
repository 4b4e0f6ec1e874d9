import type { Args, RenderTableArgs, SnippetResult, TableResult } from "../connector/protocol.gen";
import type { Conventions } from "../values/conventions";
import type { Path } from "../values/path";
import type { Selection } from "../values/selection";
import type { Cell, Layout } from "../values/table";
import type { Tagged } from "../values/tagged";

/** What to read as a table: a variable, a large part of a snippet's value, or a value or row stream that comes along. */
export type Table =
  | { dataset: string; only?: number[] }
  | { step: string; path: Path }
  | { value: Tagged }
  | { query: string; stream: Uint8Array[] };

/** What a snippet has in place of the host's settings. */
export interface Setting {
  zone: string;
  locale: string;
  /** The day on which a week starts, such as sunday, or null where environments disagree. It is otherwise Monday. */
  weekStart?: string | null;
}

/** A report's values travel with its snippets, as do its step's zone, locale and currency. */
export type Snippet = Pick<Args, "code" | "params" | "numbers" | "nulls"> &
  Setting &
  Pick<Conventions, "currency">;

/** The worker takes one request at a time, and answers each once. */
export type OffscreenToWorker =
  | { op: "run"; step: string; snippet: Snippet }
  | { op: "begin"; dataset: string }
  | { op: "chunk"; bytes: Uint8Array<ArrayBuffer> }
  | { op: "finish" }
  | { op: "drop"; dataset: string }
  | { op: "columns"; dataset: string; names: string[] }
  | { op: "table"; step: string; args: RenderTableArgs; conventions?: Conventions }
  | { op: "members"; args: RenderTableArgs; cell: Cell; conventions?: Conventions }
  | { op: "sum"; table: Table; column: string; selection?: Selection }
  | { op: "page"; table: Table; offset: number; limit: number; selection?: Selection }
  | { op: "csv"; table: Table; selection?: Selection };

/**
 * Crosses as JSON text, so that it can hold nothing but data; a CSV file crosses as a Blob.
 * `damaged` says that the worker could not put itself back in order, and must be replaced.
 */
export type WorkerToOffscreen = { value?: unknown } | { error: string } | { damaged: true };

/** What a snippet gave: `snippet` goes to the connector's gate, and the rest stays in the browser. */
export interface SnippetReport {
  snippet: SnippetResult;
  value?: Tagged;
  logs: string[];
}

/** What a render_table step gave: `table` goes to the gate, and the rest stays in the browser. */
export interface TableReport {
  table: TableResult;
  /** Its rows. */
  value?: Tagged;
  layout?: Layout;
}
