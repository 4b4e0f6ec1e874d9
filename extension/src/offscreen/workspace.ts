import type { Connector } from "../connector/client";
import type { Driver, Event, Step, Thread } from "../connector/protocol.gen";
import { Sandbox } from "../sandbox/sandbox";
import type { LiveThread } from "./link";
import { applyUpdate, liveThread, type Update, updatesOf } from "./updates";

/** All that this browser holds of one investigation: its thread and its sandbox, both in memory only. */
export class Workspace {
  readonly id: string;
  readonly sandbox = new Sandbox((datasets) => this.update({ set: { datasets } }));
  readonly #watchers = new Set<(update: Update) => void>();
  #thread: LiveThread;

  constructor(
    readonly connector: Connector,
    private readonly driverId: string,
    stored: Thread,
  ) {
    this.id = stored.investigation.id;
    this.#thread = liveThread(stored);
  }

  get thread(): LiveThread {
    return this.#thread;
  }

  get driver(): Driver {
    return { id: this.driverId, sandbox: this.sandbox.generation };
  }

  /** Sends the whole thread once, and then each change, until the function that it returns is called. */
  watch(watcher: (update: Update) => void): () => void {
    for (const update of updatesOf(this.#thread)) watcher(update);
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  update(update: Update): void {
    if ("step" in update) this.#dropUndelivered([update.step]);
    if ("stored" in update) this.#dropUndelivered(update.stored.steps);
    this.#thread = applyUpdate(this.#thread, update);
    for (const watcher of this.#watchers) watcher(update);
  }

  /** Takes in what a turn's event says about the thread. */
  receive({ entry, step, local, text, restart, progress, investigation, run, end }: Event): void {
    if (entry) this.update({ entry });
    if (step) this.update({ step });
    if (run) this.update({ step: run.step });
    if (local) this.update({ of: local.step, result: { value: local.value, error: local.error } });
    if (text) this.update({ text });
    if (restart) this.update({ set: { draft: "" } });
    if (progress) this.update({ progress });
    if (investigation) this.update({ set: { investigation } });
    if (end) this.update({ set: { investigation: { ...this.#thread.investigation, status: end } } });
  }

  /** A query that ends in any way but well leaves nothing under its name, so older rows cannot pass for its own. */
  #dropUndelivered(steps: Step[]): void {
    for (const { id, tool, state, outcome, args } of steps) {
      if (tool !== "query" || !args.dataset || state !== "ended" || outcome === "ok") continue;
      if (this.#thread.steps.findLast((known) => known.id === id)?.state === "ended") continue;
      // This fails only when the sandbox is lost, and the dataset with it.
      this.sandbox.drop(args.dataset).catch(() => undefined);
    }
  }
}
