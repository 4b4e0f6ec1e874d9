import { type Signal, signal } from "@preact/signals";
import type { Connection } from "../connector/client";
import { Channel } from "./channel";
import type { Commands, Link, LiveThread } from "./link";
import { applyUpdate, type Update } from "./updates";

/** Opens an investigation in this page, and warms its sandbox. */
export async function openLink(connection: Connection, investigationId: string): Promise<Link> {
  const link = new PortLink(connection, investigationId);
  const { commands } = await link.connect();
  const methods = commands.map((command) => [
    command,
    async (...args: unknown[]) => (await link.connect()).run(command, args),
  ]);
  return Object.assign(link, Object.fromEntries(methods) as Commands);
}

class PortLink implements Omit<Link, keyof Commands> {
  // The first update sets every field, and arrives before openLink returns.
  readonly thread: Signal<LiveThread> = signal({} as LiveThread);
  #channel?: Promise<Channel>;
  #closed = false;

  constructor(
    readonly connection: Connection,
    private readonly investigation: string,
  ) {}

  /** Connects on first use, and again if the offscreen document has gone. */
  connect(): Promise<Channel> {
    if (this.#closed)
      return Promise.reject(new Error("This investigation is closed. Open it again from History."));
    this.#channel ??= this.#open();
    return this.#channel;
  }

  async settled(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const unsubscribe = this.thread.subscribe(({ driving }) => driving || resolve());
    await promise;
    unsubscribe();
  }

  close(): void {
    this.#closed = true;
    void this.#channel?.then((channel) => channel.close());
    if (this.thread.peek().driving) this.#apply({ set: { driving: false } });
  }

  async #open(): Promise<Channel> {
    try {
      return await Channel.open(this.connection, this.investigation, {
        update: (update) => this.#apply(update),
        lost: () => this.#lost(),
      });
    } catch (error) {
      this.#channel = undefined;
      throw error;
    }
  }

  #lost(): void {
    this.#channel = undefined;
    const message = "Chrome closed Reckon's sandbox, so its datasets are gone. Ask again, or use Recompute.";
    this.#apply({
      set: {
        driving: false,
        streaming: "",
        progress: {},
        datasets: [],
        kept: [],
        wantedFile: null,
        loss: { cause: "reopened" },
        problem: { code: "internal", message },
      },
    });
  }

  #apply(update: Update): void {
    this.thread.value = applyUpdate(this.thread.peek(), update);
  }
}
