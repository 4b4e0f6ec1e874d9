import type {
  Batch,
  FileResult,
  Problem,
  RowsBatch,
  RowsHeader,
  RowsTrailer,
} from "../../connector/protocol.gen";
import type { Tagged } from "../../values/tagged";
import type { Loaded } from "../clock/columns";
import { revivals } from "../values/revive";
import { type BatchRowClass, batchRowClass, type RowClass, rowClass } from "../values/row";
import { batchBytes, parseJSON, unpack } from "./batch";
import { ByteQueue } from "./byte-queue";

type Header = RowsHeader & { file?: FileResult };

/** Builds a dataset from a row stream, of lines or of batches. No snippet can reach the rows until all of them have come. */
export class Loader {
  /** Each column's type, as the database or the file's reader gave it. */
  declared: Loaded["columns"] = [];
  readonly #queue = new ByteQueue();
  readonly #rows: Record<string, unknown>[] = [];
  #header?: { columns: string[]; Row: RowClass; BatchRow: BatchRowClass };
  /** The batch whose line has come, and whose bytes have not. */
  #awaited?: { batch: Batch; bytes: number };
  #trailer?: RowsTrailer;

  static read(stream: Uint8Array[]): unknown[] | undefined {
    const loader = new Loader();
    for (const chunk of stream) loader.push(chunk);
    return loader.finish().rows;
  }

  /** Returns how many rows have come so far. */
  push(chunk: Uint8Array): number {
    this.#queue.push(chunk);
    for (;;) {
      const bytes = this.#awaited ? this.#queue.take(this.#awaited.bytes) : this.#queue.line();
      if (!bytes) return this.#rows.length;
      if (this.#awaited) this.#takeBatch(this.#awaited.batch, bytes);
      else if (bytes.length > 1) this.#takeLine(parseJSON(bytes));
    }
  }

  /** There are rows only if the trailer calls them complete. */
  finish(): { trailer: RowsTrailer; rows?: Loaded["rows"] } {
    const trailer = this.#trailer;
    if (!trailer) throw new Error("The rows stopped before their end. Run the query again.");
    if (!trailer.complete) return { trailer };
    if (trailer.rows !== this.#rows.length) {
      throw new Error(`${this.#rows.length} of ${trailer.rows} rows arrived. Run the query again.`);
    }
    this.#header?.columns.forEach((name, i) => {
      const revival = trailer.revive?.[i] ?? "plain";
      if (revival === "plain") return;
      for (const row of this.#rows)
        if (row[name] !== null) row[name] = revivals[revival](row[name] as Tagged);
    });
    return { trailer, rows: this.#rows };
  }

  #columns() {
    if (!this.#header) throw new Error("Rows arrived before their columns. Run the query again.");
    return this.#header;
  }

  #takeBatch(batch: Batch, bytes: Uint8Array): void {
    const { BatchRow } = this.#columns();
    const cells = unpack(batch, bytes);
    for (let row = 0; row < batch.rows; row++) this.#rows.push(new BatchRow(cells, row));
    this.#awaited = undefined;
  }

  #takeLine(line: Header | unknown[][] | RowsBatch | RowsTrailer | { problem: Problem }): void {
    if (Array.isArray(line)) {
      const { Row } = this.#columns();
      for (const cells of line) this.#rows.push(new Row(cells));
    } else if ("batch" in line) {
      this.#awaited = { batch: line.batch, bytes: batchBytes(line.batch, this.#columns().columns.length) };
    } else if ("columns" in line) {
      const { columns, kinds, file } = line;
      this.declared = columns.map((name, i) => ({
        name,
        type: kinds?.[i]?.type ?? file?.columns?.[i]?.kind.type,
      }));
      this.#header = { columns, Row: rowClass(columns), BatchRow: batchRowClass(columns) };
    } else if ("problem" in line) throw new Error(line.problem.message);
    else this.#trailer = line;
  }
}
