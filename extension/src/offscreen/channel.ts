import { ConnectorError } from "../connector/error";
import { type Commands, linkPort, type OffscreenToPage, type PageToOffscreen } from "./messages";
import type { Update } from "./updates";

/** A page's port to the offscreen document. The service worker has no part in it. */
export class Channel {
  readonly #port = chrome.runtime.connect({ name: linkPort });
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #calls = 0;

  /** Creates the offscreen document if there is none, and connects to it. */
  static async open(onUpdate: (update: Update) => void, onLost: () => void): Promise<Channel> {
    // Chrome allows one such document, and two pages may want it at the same moment.
    await navigator.locks.request("offscreen", async () => {
      if (await chrome.offscreen.hasDocument()) return;
      await chrome.offscreen.createDocument({
        url: "offscreen.html",
        reasons: ["IFRAME_SCRIPTING", "WORKERS"],
        justification: "Runs calculations on query results in a sandbox, and draws charts from them.",
      });
    });
    return new Channel(onUpdate, onLost);
  }

  private constructor(onUpdate: (update: Update) => void, onLost: () => void) {
    this.#port.onMessage.addListener((message: OffscreenToPage) => {
      if ("update" in message) return onUpdate(message.update);
      const call = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if (message.failure) call?.reject(new ConnectorError(message.failure.code, message.failure.message));
      else call?.resolve(message.value);
    });
    this.#port.onDisconnect.addListener(() => {
      this.#abandonCalls();
      onLost();
    });
  }

  call<Name extends keyof Commands>(
    command: Name,
    ...args: Parameters<Commands[Name]>
  ): ReturnType<Commands[Name]> {
    const id = this.#calls++;
    const call = Promise.withResolvers<unknown>();
    this.#port.postMessage({ id, command, args } satisfies PageToOffscreen);
    this.#waiting.set(id, call);
    return call.promise as ReturnType<Commands[Name]>;
  }

  close(): void {
    this.#port.disconnect();
    this.#abandonCalls();
  }

  #abandonCalls(): void {
    for (const call of this.#waiting.values()) {
      call.reject(
        new ConnectorError("internal", "The investigation was closed before that finished. Try again."),
      );
    }
    this.#waiting.clear();
  }
}
