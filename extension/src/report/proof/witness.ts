import { computed } from "@preact/signals";
import type { Recipe, RunFilter, Step } from "../../connector/protocol.gen";
import { originOf, replaysOf } from "../../document/editions";
import { withURL } from "../../offscreen/files";
import type { Link } from "../../offscreen/link";
import { openLink } from "../../offscreen/port-link";
import type { ReportClient } from "../client";

/** A run that a recipe's figures are read from. */
export interface Witness {
  link: Link;
  /** The step there that stands for each of the recipe's. */
  steps(): Record<string, string>;
}

/** A run of a recipe for the days that it was written for. */
export interface Trial extends Witness {
  /** The recipe with its text filled in. */
  recipe: Recipe;
  filters?: RunFilter[];
}

/** Has a page ask the user for the file that a trial wants. */
export type AskForFile = (link: Link) => void;

/** The investigation behind a draft. A step is read from its latest run that is still known, since the last edit. */
export async function openAnswer(
  client: ReportClient,
  investigation: string,
  draft: Recipe,
): Promise<Witness> {
  const link = await openLink(client.connector.connection, investigation);
  function steps() {
    const thread = link.thread.peek();
    const replays = replaysOf(thread);
    const standIns = idsOf(draft).flatMap((id) => {
      let runs = thread.steps.filter((step) => step.id === id);
      for (const { steps, changes } of replays)
        runs = [steps.get(id) ?? [], changes.has(id) ? [] : runs].flat();
      runs = runs.filter(({ outcome }) => outcome === "ok");
      const best =
        runs.find((run) => thread.results[run.id]) ??
        runs.find((run) => !run.withheld) ??
        runs.toSorted((a, b) => storedParts(b) - storedParts(a))[0];
      return best ? [[id, best.id]] : [];
    });
    return Object.fromEntries(standIns);
  }
  return { link, steps };
}

/** Runs a recipe to its end, in a sandbox of its own. It reads the same files as the witness, while that has them. */
export async function openTrial(
  client: ReportClient,
  asked: Recipe,
  ask: AskForFile,
  witness?: Witness,
  signal?: AbortSignal,
): Promise<Trial> {
  const { investigation, recipe, filters } = await client.try(asked);
  const link = await openLink(client.connector.connection, investigation.id);
  const unwatch = computed(() => link.thread.value.wantedFile).subscribe(async (wanted) => {
    if (!wanted) return;
    const standIn = witness?.steps()[wanted.step];
    const before = witness?.link.thread.peek().steps.find(({ id }) => id === standIn);
    const stream = before && (await witness?.link.keptFile(originOf(before)).catch(() => undefined));
    if (stream) await withURL(stream, (url) => link.giveFile(wanted.step, url));
    else ask(link);
  });
  // A run that has just ended cannot be stopped, and need not be.
  const stop = () => void link.stop().catch(() => {});
  signal?.addEventListener("abort", stop);
  try {
    signal?.throwIfAborted();
    await link.resume({ grant: false });
    await link.settled();
    signal?.throwIfAborted();
    const { problem } = link.thread.peek();
    if (problem) throw new Error(problem.message);
  } catch (error) {
    link.close();
    throw error;
  } finally {
    unwatch();
    signal?.removeEventListener("abort", stop);
  }
  return { link, recipe, filters, steps: () => Object.fromEntries(idsOf(recipe).map((id) => [id, id])) };
}

/** A replay stores less of a value than its first run did, unless that was sealed too. */
function storedParts({ value }: Step): number {
  return Object.keys(value ?? {}).length;
}

function idsOf({ blocks }: Recipe): string[] {
  return blocks.flatMap(({ step }) => step?.id ?? []);
}
