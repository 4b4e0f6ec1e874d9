import type { RowsTrailer } from "../../connector/protocol.gen";
import { clock } from "../clock/clock";
import type { OffscreenToWorker, WorkerToOffscreen } from "../messages";
import { snippetError } from "./errors";
import { Loader } from "./loader";
import { provideParams } from "./params";
import { damaged, Realm } from "./realm";
import { Tables } from "./tables";

/** Answers the offscreen document's requests. Making one strips the worker's global. */
export class Harness {
  readonly #tables = new Tables();
  readonly #realm = new Realm((step, value) => this.#tables.keep(step, value));
  #loading?: { dataset: string; loader: Loader };

  async answer(request: OffscreenToWorker): Promise<string | Blob> {
    let reply: WorkerToOffscreen;
    try {
      // No snippet's code runs between a dataset's beginning and its end.
      if (request.op !== "chunk" && request.op !== "finish") this.#realm.restore();
      if (request.op === "csv") return this.#tables.csv(request.table, request.selection);
      reply = { value: await this.#handle(request) };
    } catch (error) {
      reply = error === damaged ? { damaged: true } : { error: snippetError(error, "").message };
    }
    return JSON.stringify(reply);
  }

  #handle(request: Exclude<OffscreenToWorker, { op: "csv" }>): unknown {
    switch (request.op) {
      case "run":
        this.#tables.invalidate();
        provideParams(request.snippet);
        return clock.during(request.snippet, () => this.#realm.run(request.step, request.snippet));
      case "begin":
        return this.#begin(request.dataset);
      case "chunk":
        return this.#loading?.loader.push(request.bytes);
      case "finish":
        return this.#finish();
      case "drop":
        return this.#drop(request.dataset);
      case "columns":
        return this.#tables.columns(request.dataset, request.names);
      case "table":
        return this.#tables.render(request.step, request.args, request.conventions);
      case "members":
        return this.#tables.members(request.args, request.cell, request.conventions);
      case "sum":
        return this.#tables.sum(request.table, request.column, request.selection);
      case "page":
        return this.#tables.page(request.table, request.offset, request.limit, request.selection);
    }
  }

  #begin(dataset: string): void {
    this.#realm.checkName(dataset);
    // The older rows go whatever happens next, and going first they make room.
    this.#drop(dataset);
    this.#loading = { dataset, loader: new Loader() };
  }

  #finish(): RowsTrailer | undefined {
    if (!this.#loading) return undefined;
    const { dataset, loader } = this.#loading;
    this.#loading = undefined;
    const { trailer, rows } = loader.finish();
    if (rows) {
      this.#realm.bind(dataset, rows);
      clock.origins.columns.add(dataset, { rows, columns: loader.declared });
    }
    return trailer;
  }

  /** A load that fails leaves the name unbound, so that old rows cannot pass for new ones. */
  #drop(dataset: string): void {
    this.#loading = undefined;
    this.#tables.invalidate();
    this.#realm.unbind(dataset);
    clock.origins.columns.drop(dataset);
  }
}
