import type { Entry, Progress, Step, Thread } from "../connector/protocol.gen";
import type { LiveResult, LiveThread } from "./link";

/** One small change to a thread. The offscreen document and every page apply the same ones, in order. */
export type Update =
  | { set: Partial<LiveThread> }
  | { stored: Thread }
  | { entry: Entry }
  | { step: Step }
  | { text: string }
  | { progress: Progress }
  | { result: LiveResult; of: string };

export function liveThread(stored: Thread): LiveThread {
  const loss = stored.steps.some(builtState) ? ({ cause: "reopened" } as const) : null;
  return {
    ...stored,
    openedWith: stored.entries.length,
    streaming: "",
    driving: false,
    results: {},
    progress: {},
    datasets: [],
    kept: [],
    loss,
    problem: null,
  };
}

function builtState({ tool, args, outcome }: Step): boolean {
  return outcome === "ok" && (tool === "run_js" || Boolean(args.dataset));
}

/** Builds a thread from nothing. Results go singly, since a port refuses a message over 64 MiB. */
export function updatesOf(thread: LiveThread): Update[] {
  const results = Object.entries(thread.results).map(([of, result]) => ({ of, result }));
  return [{ set: { ...thread, results: {} } }, ...results];
}

export function applyUpdate(thread: LiveThread, update: Update): LiveThread {
  return { ...thread, ...changes(thread, update) };
}

function changes(thread: LiveThread, update: Update): Partial<LiveThread> {
  if ("set" in update) return update.set;
  if ("text" in update) return { streaming: thread.streaming + update.text };
  if ("result" in update) return { results: { ...thread.results, [update.of]: update.result } };
  if ("progress" in update) {
    const { step, rows, waiting, tenants } = update.progress;
    return { progress: { ...thread.progress, [step]: waiting ? "waiting" : (tenants ?? rows) } };
  }
  if ("entry" in update) {
    return {
      streaming: "",
      wait: null,
      entries: put(thread.entries, update.entry, ({ seq }) => seq === update.entry.seq),
    };
  }
  if ("step" in update) {
    const { [update.step.id]: _, ...others } = thread.progress;
    return {
      ...(update.step.fresh && update.step.state === "pending" && { loss: null }),
      steps: put(thread.steps, update.step, ({ id }) => id === update.step.id),
      progress: update.step.state === "ended" ? others : thread.progress,
    };
  }
  const { investigation, entries, steps } = update.stored;
  return { investigation, entries: reuse(thread.entries, entries), steps: reuse(thread.steps, steps) };
}

function put<T>(list: T[], item: T, isSame: (other: T) => boolean): T[] {
  const index = list.findLastIndex(isSame);
  return index < 0 ? [...list, item] : list.with(index, item);
}

/** Keeps the identity of unchanged items, so that pages need not draw them again. */
function reuse<T>(known: T[], fetched: T[]): T[] {
  return fetched.map((item, i) => {
    const old = known[i];
    return old && JSON.stringify(old) === JSON.stringify(item) ? old : item;
  });
}
