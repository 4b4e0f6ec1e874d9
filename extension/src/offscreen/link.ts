import type { ReadonlySignal } from "@preact/signals";
import type { DrawnChart, Mark } from "../charts/chart";
import type { Connection } from "../connector/client";
import type { Failure } from "../connector/error";
import type { Behind, QueryCheck, ReadFileArgs, TenantProgress, Thread } from "../connector/protocol.gen";
import type { Selection } from "../values/selection";
import type { Cell, Layout, Page } from "../values/table";
import type { Tagged } from "../values/tagged";

/** A step's result before the gate. It lives in the offscreen document's memory only. */
export interface LiveResult {
  /** Whole up to 1 MB. Past that, each large part is a `$large`, and is read by `page`. */
  value?: Tagged;
  logs?: string[];
  /** A query's, which privacy kept from the model. */
  checks?: QueryCheck[];
  notes?: string[];
  asides?: string[];
  /** Those of a measure's notes that a chart of its rows shows. */
  cut_short?: string[];
  error?: string;
  chart?: DrawnChart;
  /** Set on a chart that had no rows to draw, or only nulls. */
  blank?: boolean;
  /** A table's, whose rows are the value. */
  layout?: Layout;
}

export type Loss = { cause: "reopened" } | { cause: "cleared"; datasets: string[] };

/** A file that a replay is waiting for. */
export interface WantedFile {
  step: string;
  args: ReadFileArgs;
  /** What `keptFile` takes, if this browser still has the file that the step last read. */
  last?: string;
}

/** An investigation as a page shows it. Unchanged entries and steps keep their identity. */
export interface LiveThread extends Thread {
  /** How many entries it had when this browser opened it. */
  openedWith: number;
  /** The reply that is streaming now. */
  streaming: string;
  /** Why the model is not being asked, and until when, by `Date.now()`. */
  wait?: { reason: string; until: number } | null;
  /** Whether this browser is driving a turn. */
  driving: boolean;
  /** By step id. */
  results: Readonly<Record<string, LiveResult>>;
  /** Rows or tenants so far, by the id of a running query, or that it waits for its turn on the database. */
  progress: Readonly<Record<string, number | "waiting" | TenantProgress>>;
  /** The names of the datasets that the sandbox holds now. */
  datasets: readonly string[];
  /** The IDs of the queries whose rows are kept as they were fetched. */
  kept: readonly string[];
  wantedFile?: WantedFile | null;
  /** What the sandbox has lost, until some step succeeds in it. A replay would bring it back. */
  loss: Loss | null;
  /** Why the last turn broke off, when the connector could not record it. */
  problem: Failure | null;
}

/** An array in the sandbox by name, the rows that a query fetched into one, or an array within a step's value. */
export type TableSource =
  | { dataset: string; mayHaveChanged?: boolean; only?: number[] }
  | { dataset: string; query: string }
  | { step: string; path: (string | number)[] };

/** The rows of a dataset behind a figure, by index, and the columns that it was read from. */
export interface MadeOf {
  rows: number[];
  columns: string[];
}

/** What a page may ask of the offscreen document. Arguments are JSON, and a result is JSON or a Blob. */
export interface Commands {
  /** Waits for the sandbox's process, and says whether it came up. */
  sandboxStarts(): Promise<boolean>;
  /** Resolves once the message is stored; rejects, with nothing stored, if it is refused. */
  send(text: string, replaces?: string): Promise<void>;
  /** Like `send` with `replaces`, for a chart. It runs no other step unless the dataset may have changed. */
  redraw(text: string, replaces: string): Promise<void>;
  /** Like `send`, for a file. `url` is the blob: address of its row stream. */
  attach(file: ReadFileArgs, url: string): Promise<void>;
  /** Answers `wantedFile`. With no `url`, its step fails. */
  giveFile(step: string, url?: string): Promise<void>;
  /** The row stream that a file's step last read, by the ID that the step first had. */
  keptFile(origin: string): Promise<Blob>;
  recompute(): Promise<void>;
  /** Starts a report's run, or carries on after a pause with more budget. `groups` are those of a run for the rows behind a figure. */
  resume(options: { grant: boolean; groups?: Behind["groups"] }): Promise<void>;
  stop(): Promise<void>;
  /** Fetches what is stored now, unless a turn here is keeping the thread up to date. */
  refresh(): Promise<void>;
  page(source: TableSource, offset: number, limit: number, selection?: Selection): Promise<Page>;
  /** What is at a point of a chart's picture, given that picture's width. */
  markAt(step: string, width: number, point: [number, number]): Promise<Mark | undefined>;
  madeOf(step: string, place: Mark | Cell): Promise<MadeOf>;
  /** The exact sum of a column, over the selected rows. */
  sum(source: TableSource, column: string, selection?: Selection): Promise<Tagged>;
  /** Asks the connector, which audits or refuses the export, and returns the CSV. */
  csv(source: TableSource, selection?: Selection): Promise<Blob>;
}

/** A page's hold on one investigation. The sandbox goes when the last link closes. */
export interface Link extends Commands {
  readonly connection: Connection;
  readonly thread: ReadonlySignal<LiveThread>;
  /** Resolves when this browser is no longer driving a turn. */
  settled(): Promise<void>;
  close(): void;
}
