import { ConnectorError, failureOf } from "../connector/error";
import type { Entry, Message } from "../connector/protocol.gen";
import { latestToken, signedInAgain } from "../connector/renewal";
import { driveTurn, type Post } from "./drive";
import { pause } from "./pause";
import type { Workspace } from "./workspace";

const refetchEveryMS = 2000;

/** Starts and stops one investigation's turns, one at a time, whichever windows ask for them. */
export class Turns {
  #current?: { stop: AbortController; done: Promise<void> };
  #recovery = new AbortController();

  constructor(private readonly workspace: Workspace) {}

  send(content: Pick<Message, "text" | "file" | "recompute" | "replaces" | "redraw">): Promise<void> {
    const { workspace } = this;
    const id = crypto.randomUUID();
    return this.#start((signal) =>
      workspace.connector.message(workspace.id, { ...content, id, driver: workspace.driver }, signal),
    );
  }

  resume(grant: boolean): Promise<void> {
    const { workspace } = this;
    return this.#start((signal) =>
      workspace.connector.resume(workspace.id, { grant, driver: workspace.driver }, signal),
    );
  }

  /** Ends the turn, even one that is paused or that another browser drives. */
  async stop(): Promise<void> {
    if (!this.#current) return this.#stopOnConnector();
    this.#current.stop.abort();
    await this.#current.done;
  }

  async refresh(): Promise<void> {
    // Reading the thread would end a turn that has waited past its lease for a sign-in.
    if (this.#current) return;
    const { workspace } = this;
    const { entries } = workspace.thread;
    const stored = await workspace.connector.thread(workspace.id);
    if (!this.#current && entries === workspace.thread.entries) workspace.update({ stored });
  }

  /** Ends the turn only if this browser drives it. */
  async close(): Promise<void> {
    if (this.#current) await this.stop();
    this.#recovery.abort();
  }

  /** Resolves when the connector has stored the request, and leaves the turn running. */
  async #start(post: Post): Promise<void> {
    if (this.#current) {
      throw new ConnectorError("busy", "This investigation is still working. Wait for it, or press Stop.");
    }
    this.#recovery.abort();
    const stop = new AbortController();
    const accepted = Promise.withResolvers<void>();
    this.workspace.update({ set: { driving: true, problem: null } });
    const done = this.#drive(post, stop.signal, accepted).finally(() => {
      this.#current = undefined;
      this.workspace.update({ set: { driving: false, streaming: "", wait: null, progress: {} } });
    });
    this.#current = { stop, done };
    return accepted.promise;
  }

  async #drive(post: Post, stop: AbortSignal, accepted: PromiseWithResolvers<void>): Promise<void> {
    const entries = this.workspace.thread.entries.length;
    let begun = false;
    try {
      await driveTurn(this.workspace, post, stop, () => {
        begun = true;
        accepted.resolve();
      });
    } catch (error) {
      if (stop.aborted) {
        await this.#stopOnConnector().catch((failure) => this.#brokeOff(failure));
        if (this.workspace.thread.entries.length > entries) accepted.resolve();
        else accepted.reject(new ConnectorError("invalid", "That was stopped before it was sent."));
      } else if (begun) this.#brokeOff(error);
      else accepted.reject(error);
    }
  }

  async #stopOnConnector(): Promise<void> {
    this.workspace.update({ stored: await this.workspace.connector.stop(this.workspace.id) });
  }

  #brokeOff(error: unknown): void {
    const problem = failureOf(error);
    this.workspace.update({ set: { problem } });
    this.#recovery = new AbortController();
    void this.#recover(this.#recovery.signal, problem.code !== "busy");
  }

  /** Fetches what was stored of a broken turn, as soon as the connector, its store and the sign-in are back. */
  async #recover(signal: AbortSignal, ownTurn: boolean): Promise<void> {
    const { connector, id, thread } = this.workspace;
    const question = lastQuestion(thread.entries);
    do {
      const token = latestToken(connector.connection);
      try {
        const stored = await connector.thread(id);
        if (signal.aborted) return;
        this.workspace.update({ stored });
        // Otherwise the turn would seem to be working until its lease ran out.
        const stillOpen =
          stored.investigation.status === "working" && lastQuestion(stored.entries) === question;
        if (ownTurn && stillOpen) await this.#stopOnConnector();
        if (["unreachable", "unauthorized"].includes(thread.problem?.code ?? "") && !signal.aborted)
          this.workspace.update({ set: { problem: null } });
        return;
      } catch (error) {
        const { code } = failureOf(error);
        const signedIn =
          code === "unauthorized" && (await signedInAgain(connector.connection, token, signal));
        if (!signedIn && !["unreachable", "internal"].includes(code)) return;
      }
    } while (await pause(refetchEveryMS, signal));
  }
}

function lastQuestion(entries: Entry[]): number | undefined {
  return entries.findLast(({ kind }) => kind === "question" || kind === "typed")?.seq;
}
