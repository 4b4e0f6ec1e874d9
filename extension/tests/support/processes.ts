import { expect } from "@playwright/test";
import type { Chrome } from "./chrome";
import type { Panel } from "./panel";

/** All of the browser's processes. */
export async function processes(chrome: Chrome) {
  return (await (await chrome.devtools()).send("SystemInfo.getProcessInfo")).processInfo;
}

/** Each renderer's CPU time, by process id. */
export async function renderers(chrome: Chrome) {
  const all = await processes(chrome);
  return new Map(all.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, cpuTime]));
}

/** Finds the process of a panel's sandbox: the one whose worker runs a script when that panel asks. */
export async function sandboxProcess(chrome: Chrome, panel: Panel) {
  const devtools = await chrome.devtools();
  const events = [];
  devtools.on("Tracing.dataCollected", ({ value }) => events.push(...value));
  await devtools.send("Tracing.start", { traceConfig: { includedCategories: ["devtools.timeline"] } });
  await panel.send("/js 0");
  const complete = new Promise((resolve) => devtools.once("Tracing.tracingComplete", resolve));
  await devtools.send("Tracing.end");
  await complete;
  const threads = events.filter(({ args }) => args?.name === "DedicatedWorker thread");
  const busy = threads.filter(({ tid }) =>
    events.some((event) => event.tid === tid && event.name === "TimerFire"),
  );
  expect(busy).toHaveLength(1);
  return busy[0].pid;
}
