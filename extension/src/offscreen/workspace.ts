import { abilities } from "../connector/abilities";
import type { Connector } from "../connector/client";
import type { Behind, Driver, Event, Step, Thread } from "../connector/protocol.gen";
import { fetches } from "../connector/tools";
import { Sandbox } from "../sandbox/sandbox";
import { Files } from "./files";
import { KeptRows } from "./kept-rows";
import type { LiveThread } from "./link";
import { applyUpdate, liveThread, type Update, updatesOf } from "./updates";

/** All that this browser holds of one investigation: its thread and its sandbox, both in memory only. */
export class Workspace {
  readonly id: string;
  readonly sandbox = new Sandbox({
    datasets: (datasets) => this.update({ set: { datasets } }),
    // A sandbox that had yet to get anything back has lost no more than before.
    lost: (datasets) => this.update({ set: { loss: this.#thread.loss ?? { cause: "cleared", datasets } } }),
  });
  readonly kept = new KeptRows((kept) => this.update({ set: { kept } }));
  readonly files = new Files((wantedFile) => this.update({ set: { wantedFile } }));
  /** Those that were pressed, if this is a run for the rows behind a figure. The connector stores none. */
  groups?: Behind["groups"];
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
    return { id: this.driverId, sandbox: this.sandbox.generation, features: abilities };
  }

  /** Sends the whole thread once, and then each change, until the function that it returns is called. */
  watch(watcher: (update: Update) => void): () => void {
    for (const update of updatesOf(this.#thread)) watcher(update);
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  update(update: Update): void {
    if ("step" in update) this.#undo([update.step]);
    if ("stored" in update) this.#undo(update.stored.steps);
    this.#thread = applyUpdate(this.#thread, update);
    for (const watcher of this.#watchers) watcher(update);
  }

  /** Takes in what a turn's event says about the thread. */
  receive({ entry, step, local, text, restart, wait, progress, investigation, run, end }: Event): void {
    if (entry) this.update({ entry });
    if (step) this.update({ step });
    if (run) this.update({ step: run.step });
    if (local) {
      const { step, ...result } = local;
      this.update({ of: step, result });
    }
    if (text) this.update({ text });
    if (restart) this.update({ set: { streaming: "" } });
    if (wait) this.update({ set: { wait: { reason: wait.reason, until: Date.now() + wait.ms } } });
    if (progress) this.update({ progress });
    if (investigation) this.update({ set: { investigation } });
    if (end) this.update({ set: { investigation: { ...this.#thread.investigation, status: end } } });
  }

  /** Keeps the sandbox in a state that a replay can reach again, when a step ends in any way but well. */
  #undo(steps: Step[]): void {
    for (const { id, tool, state, outcome, args, started_at } of steps) {
      if (state !== "ended" || outcome === "ok") continue;
      if (this.#thread.steps.findLast((known) => known.id === id)?.state === "ended") continue;
      // The connector never heard how far the snippet got.
      if (tool === "run_js" && outcome === "interrupted" && started_at) this.sandbox.abandon();
      // Older rows must not pass for the query's own. This fails only when the sandbox is lost, and they with it.
      if (fetches({ tool }) && args.dataset) this.sandbox.drop(args.dataset).catch(() => undefined);
    }
  }
}
