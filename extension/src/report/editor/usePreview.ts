import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Medium } from "../../answer/FigureView";
import { failureOf } from "../../connector/error";
import type { Recipe } from "../../connector/protocol.gen";
import type { RunDocument } from "../../document/document";
import { Filler } from "../../document/filler";
import { reportDocument } from "../../document/report";
import type { ReportClient } from "../client";
import { type AskForFile, openTrial, type Trial, type Witness } from "../proof/witness";
import { lackOf, workOf } from "./flow";
import { useLatest } from "./useLatest";

export interface Preview {
  /** The last that could be made. It stays while the next is on its way, or is refused. */
  doc?: RunDocument;
  /** The keys of the recipe's blocks that are that document's prose, in order. */
  proseKeys: string[];
  medium: Medium;
  trial?: Trial;
  busy: boolean;
  /** Its figures are of an earlier version of the recipe. */
  isOld: boolean;
  error?: string;
  /** Runs every step now. Only such a run asks for a file. */
  runAgain(ask?: AskForFile): void;
}

interface Options {
  keys?: string[];
  /** Set while code is being typed, which should not reach the database half written. */
  held?: boolean;
  /** Where the first run may find its files. Each later one has them from the one before. */
  files?: () => Promise<Witness | undefined>;
}

/** An unsaved recipe's document. Its steps run again by themselves, but only when one would give another result. */
export function usePreview(
  client: ReportClient,
  edited: Recipe,
  { keys = [], held, files }: Options,
): Preview {
  // A stand-in keeps the numbers by which errors name blocks.
  const blocks = edited.blocks.map((block, at) => (lackOf(edited.blocks, at) ? { text: "…" } : block));
  const recipe = { ...edited, title: edited.title || "…", written_for: undefined, blocks };
  const latest = useLatest([recipe, keys], async () =>
    blocks.some(({ step }) => step) ? { recipe, keys, filled: await client.fill(recipe) } : undefined,
  );
  const accepted = latest.value;
  const state = useSignal<{ trial?: Trial; running?: boolean; error?: string }>({});
  const started = useRef<{ work: string[]; clean?: boolean; request: AbortController }>(undefined);

  async function run(asked: Recipe, ask: AskForFile = withNoFile) {
    started.current?.request.abort();
    const own = { work: workOf(asked), clean: false, request: new AbortController() };
    const { signal } = own.request;
    const { trial: last } = state.peek();
    started.current = own;
    state.value = { trial: last, running: true };
    try {
      const readsFile = asked.blocks.some(({ step }) => step?.args.file);
      const witness = last ?? (readsFile ? await files?.() : undefined);
      const trial = await openTrial(client, asked, ask, witness, signal);
      own.clean = trial.link.thread.peek().steps.every(({ outcome }) => outcome === "ok");
      state.value = { trial };
      last?.link.close();
    } catch (error) {
      if (!signal.aborted) state.value = { trial: last, error: failureOf(error).message };
    }
  }

  /** A step that fails may have others skipped, so without it they must run again. */
  function isStale(): boolean {
    if (!accepted) return false;
    const { work: done = [], clean } = started.current ?? {};
    const work = workOf(accepted.recipe);
    return new Set([...done, ...work]).size > (clean ? done.length : Math.min(done.length, work.length));
  }

  const stale = isStale();
  const isDue = stale && !held && latest.current && !latest.error;
  useEffect(() => {
    if (isDue && accepted) void run(accepted.recipe);
  }, [isDue, accepted]);
  useEffect(
    () => () => {
      started.current?.request.abort();
      state.peek().trial?.link.close();
    },
    [],
  );

  const { trial, running = false, error } = state.value;
  const filler = useMemo(() => trial && new Filler(trial.link), [trial]);
  return {
    doc: accepted && filler && reportDocument({ recipe: accepted.filled }, filler),
    proseKeys: accepted?.keys.filter((_, at) => accepted.filled.blocks[at]?.text) ?? [],
    medium: useMemo(() => ({ controls: trial && { link: trial.link, canExport: false } }), [trial]),
    trial,
    busy: running || isDue || !latest.current,
    isOld: running || stale || Boolean(latest.error ?? error),
    error: latest.error ?? error,
    runAgain: (ask) => void run(recipe, ask),
  };
}

const withNoFile: AskForFile = (link) => void link.giveFile(link.thread.peek().wantedFile?.step ?? "");
