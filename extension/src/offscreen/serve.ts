import { failureOf } from "../connector/error";
import type { Commands, OffscreenToPage, PageToOffscreen } from "./messages";
import type { Hold, Registry } from "./registry";
import { exportCSV, tableOf } from "./tables";

/** Serves one page's link until its port closes, which Chrome reports even if the page crashes. */
export function serveLink(port: chrome.runtime.Port, registry: Registry): void {
  const closed = Promise.withResolvers<void>();
  let connected = true;
  let commands: Pick<Commands, "open"> & Partial<Commands> = {
    async open(connection, investigation) {
      const hold = await registry.hold(connection, investigation);
      const unwatch = hold.workspace.watch((update) => post({ update }));
      void closed.promise.then(unwatch).then(hold.release);
      commands = { ...commands, ...commandsOn(hold) };
    },
  };

  function post(message: OffscreenToPage): void {
    if (connected) port.postMessage(message);
  }

  port.onDisconnect.addListener(() => {
    connected = false;
    closed.resolve();
  });
  port.onMessage.addListener(async ({ id, command, args }: PageToOffscreen) => {
    try {
      post({
        id,
        value: await Reflect.apply(commands[command] as Commands[typeof command], undefined, args),
      });
    } catch (error) {
      post({ id, failure: failureOf(error) });
    }
  });
}

function commandsOn({ workspace, turns }: Hold): Omit<Commands, "open"> {
  return {
    send: (text) => turns.send({ text }),
    recompute: () => turns.send({ recompute: true }),
    resume: (grant) => turns.resume(grant),
    stop: () => turns.stop(),
    page: (source, offset, limit, sort) =>
      workspace.sandbox.page(tableOf(source, workspace.thread), offset, limit, sort ?? undefined),
    csv: async (source, sort) => URL.createObjectURL(await exportCSV(workspace, source, sort ?? undefined)),
  };
}
