import type { Columns } from "../charts/chart";
import type { RenderTableArgs, RowsTrailer } from "../connector/protocol.gen";
import type { Conventions } from "../values/conventions";
import type { Selection } from "../values/selection";
import type { Cell, Page } from "../values/table";
import type { Tagged } from "../values/tagged";
import { Frame } from "./frame";
import type { OffscreenToWorker, Snippet, SnippetReport, Table, TableReport } from "./messages";
import { type Check, readReply, replies } from "./replies";

/** The time limit of all but snippets. Reading an array can run a snippet's getters, which may never end. */
const workMS = 60_000;

type Ask = <T>(request: OffscreenToWorker, check: Check<T>, limitMS?: number) => Promise<T>;

interface Listener {
  datasets(names: string[]): void;
  /** The sandbox held something, and has lost it. */
  lost(datasets: string[]): void;
}

/**
 * One investigation's sandbox. It does one job at a time, and starts afresh when its process is lost;
 * the job that was under way then throws SandboxLost.
 */
export class Sandbox {
  /** A random name that changes whenever state is lost unasked. */
  generation = crypto.randomUUID();
  readonly #datasets = new Set<string>();
  #frame?: Frame;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;
  #ranCode = false;

  /** Starts the process now, so that the first step does not wait for it. */
  constructor(private readonly listener: Listener) {
    this.#start();
  }

  /** Waits for its process, and says whether that came up. */
  starts(): Promise<boolean> {
    return this.#job((_, frame) => frame.starts());
  }

  /** Runs a snippet. At the time limit, or when `signal` aborts, the process is ended. */
  run(step: string, snippet: Snippet, limitMS: number, signal: AbortSignal): Promise<SnippetReport> {
    return this.#job((ask, frame) => {
      signal.throwIfAborted();
      const kill = () => frame.end("killed");
      signal.addEventListener("abort", kill);
      const report = ask({ op: "run", step, snippet }, replies.report, limitMS);
      return report
        .then((report) => {
          this.#ranCode = true;
          return report;
        })
        .finally(() => signal.removeEventListener("abort", kill));
    });
  }

  /** Binds a row stream to a name, whole or not at all. Either way an older dataset of that name goes. */
  load(
    dataset: string,
    chunks: AsyncIterable<Uint8Array<ArrayBuffer>>,
    onRows: (rows: number) => void,
  ): Promise<RowsTrailer> {
    return this.#job(async (ask) => {
      this.#setBound(dataset, false);
      await ask({ op: "begin", dataset }, replies.nothing);
      // The next chunk is not read until the worker has taken this one, which holds the query back too.
      try {
        for await (const bytes of chunks) onRows(await ask({ op: "chunk", bytes }, replies.count));
      } catch (error) {
        await ask({ op: "drop", dataset }, replies.nothing);
        throw error;
      }
      const trailer = await ask({ op: "finish" }, replies.trailer);
      this.#setBound(dataset, trailer.complete);
      return trailer;
    });
  }

  drop(dataset: string): Promise<void> {
    return this.#job((ask) => {
      this.#setBound(dataset, false);
      return ask({ op: "drop", dataset }, replies.nothing);
    });
  }

  /** Reads columns for a chart. It gives undefined when no array has that name. */
  columns(dataset: string, names: string[]): Promise<Columns | undefined> {
    return this.#job((ask) => ask({ op: "columns", dataset, names }, replies.columns));
  }

  table(step: string, args: RenderTableArgs, conventions?: Conventions): Promise<TableReport> {
    return this.#job((ask) => ask({ op: "table", step, args, conventions }, replies.table));
  }

  members(args: RenderTableArgs, cell: Cell, conventions?: Conventions): Promise<number[]> {
    return this.#job((ask) => ask({ op: "members", args, cell, conventions }, replies.counts));
  }

  sum(table: Table, column: string, selection?: Selection): Promise<Tagged> {
    return this.#job((ask) => ask({ op: "sum", table, column, selection }, replies.value));
  }

  page(table: Table, offset: number, limit: number, selection?: Selection): Promise<Page> {
    return this.#job((ask) => ask({ op: "page", table, offset, limit, selection }, replies.page));
  }

  async csv(table: Table, selection?: Selection): Promise<Blob> {
    const file = await this.#job((ask) => ask({ op: "csv", table, selection }, replies.file));
    return new Blob([file], { type: "text/csv;charset=utf-8" });
  }

  /** Empties it once earlier jobs are done. That is no loss, so the generation stays. */
  empty(): Promise<void> {
    return this.#job(async (_, frame) => {
      if (!this.#holdsState()) return;
      const { generation } = this;
      this.#forget();
      frame.end("killed");
      this.generation = generation;
    });
  }

  /** Gives up its state at once, whatever it is doing. */
  abandon(): void {
    if (this.#holdsState()) this.#frame?.end("killed");
  }

  close(): void {
    this.#closed = true;
    this.#frame?.end("killed");
  }

  #start(): Frame {
    this.#frame ??= new Frame(() => {
      this.#frame = undefined;
      this.generation = crypto.randomUUID();
      if (this.#holdsState()) this.listener.lost([...this.#datasets]);
      this.#forget();
    });
    return this.#frame;
  }

  #holdsState(): boolean {
    return this.#ranCode || this.#datasets.size > 0;
  }

  #forget(): void {
    this.#ranCode = false;
    this.#datasets.clear();
    this.listener.datasets([]);
  }

  /** Jobs queue here and not in the worker, so that a slow sort cannot use up a snippet's time. */
  #job<T>(work: (ask: Ask, frame: Frame) => Promise<T>): Promise<T> {
    const done = this.#queue.then(() => {
      if (this.#closed) throw new Error("This investigation is closed.");
      const frame = this.#start();
      return work(async (request, check, limitMS = workMS) => {
        const reply = readReply(await frame.ask(request, limitMS), check);
        if (!reply) throw frame.end("crashed");
        if ("error" in reply) throw new Error(reply.error);
        return reply.value;
      }, frame);
    });
    this.#queue = done.catch(() => undefined);
    return done;
  }

  #setBound(dataset: string, bound: boolean): void {
    if (bound === this.#datasets.has(dataset)) return;
    if (bound) this.#datasets.add(dataset);
    else this.#datasets.delete(dataset);
    this.listener.datasets([...this.#datasets]);
  }
}
