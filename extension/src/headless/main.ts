// The page that the connector drives in its own browser: see connector/internal/headless.
import { failureOf } from "../connector/error";
import { stayOpenLock } from "../offscreen/messages";
import { Job } from "./job";

const jobs = new Map<string, Job>();

/** Calls a method of a job. The answer is JSON text, since DevTools would limit a value's depth. */
async function reckon(id: string, method: keyof Job, ...args: unknown[]): Promise<string> {
  const job = jobs.get(id) ?? new Job();
  if (method === "open") jobs.set(id, job);
  if (method === "close") jobs.delete(id);
  try {
    return JSON.stringify({ value: await Reflect.apply(job[method], job, args) });
  } catch (error) {
    const { code, message } = failureOf(error);
    return JSON.stringify({ problem: { code: code === "unreachable" ? "internal" : code, message } });
  }
}

// Otherwise the offscreen document would close between runs, and each would wait for it to load.
void navigator.locks.request(stayOpenLock, { mode: "shared" }, () => new Promise(() => undefined));

Object.assign(globalThis, { reckon });
