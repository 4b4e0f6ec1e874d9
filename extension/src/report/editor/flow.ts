/** Which blocks are on the page, and which steps each needs. Like the replay, it never reads a snippet. */
import type { Block, Recipe } from "../../connector/protocol.gen";
import { displays, fetches } from "../../connector/tools";
import { findReferences } from "../../values/references";

const isSnippet = (block?: Block) => block?.step?.tool === "run_js";

/** The places of the steps that have put something in the sandbox by the time that a block runs. */
function stateBefore(blocks: Block[], at: number): number[] {
  const start = blocks.slice(0, at).findLastIndex(({ reset }) => reset);
  return blocks.flatMap((block, place) => {
    const binds = block.step && fetches(block.step) && block.step.args.dataset;
    return place > start && place < at && (binds || isSnippet(block)) ? place : [];
  });
}

/** The place of the query or file whose dataset a chart, table or cards show. It is -1 if there is none. */
export function loaderOf(blocks: Block[], at: number): number {
  const step = blocks[at]?.step;
  if (!step?.args.dataset || !displays(step)) return -1;
  const loads = (place: number) => blocks[place]?.step?.args.dataset === step.args.dataset;
  return stateBefore(blocks, at).findLast(loads) ?? -1;
}

/** The places of the steps that a block's own step rests on. A snippet may have used or changed anything before it. */
export function restsOn(blocks: Block[], at: number): number[] {
  const step = blocks[at]?.step;
  if (!step || fetches(step)) return [];
  const state = stateBefore(blocks, at);
  if (!displays(step)) return state;
  const [loader, snippet] = [loaderOf(blocks, at), state.findLast((place) => isSnippet(blocks[place])) ?? -1];
  return loader > snippet ? [loader] : state.filter((place) => place <= snippet);
}

export function citedIn(blocks: Block[]): Set<string> {
  return new Set(blocks.flatMap(({ text = "" }) => findReferences(text).map(({ step }) => step)));
}

/** A chart that the text cites is shown there, and not in its own place. */
export function isOnPage({ step, reset }: Block, cited: Set<string>): boolean {
  return step ? (displays(step) ? !cited.has(step.id) : Boolean(step.show)) : !reset;
}

/** What a new block still needs before it can be run. */
export function lackOf(blocks: Block[], at: number): string | undefined {
  const { step, text, reset } = blocks[at] ?? {};
  if (!step) return reset || text?.trim() ? undefined : "Write its text.";
  const { tool, args, expected } = step;
  if (expected?.failed) return undefined;
  if (tool === "measure") return args.metrics?.length ? undefined : "Choose a metric.";
  if (!displays(step)) return (args.sql ?? args.code ?? args.file)?.trim() ? undefined : "Write its code.";
  if (!args.dataset) return "Choose its dataset.";
  const loader = loaderOf(blocks, at);
  const ofLoader = loader < 0 ? undefined : lackOf(blocks, loader);
  return ofLoader ?? (tool === "render_chart" && !args.x ? "Choose what to break it down by." : undefined);
}

/** Everything that a run's results depend on, in parts. A run that had all of a recipe's parts can show that recipe. */
export function workOf({ environment, key, environments, period, parameters, blocks }: Recipe): string[] {
  const steps = blocks.flatMap(({ step }, at) =>
    step
      ? [[{ ...step, title: "", show: false }, restsOn(blocks, at).map((on) => blocks[on]?.step?.id)]]
      : [],
  );
  return [[environment, key, environments, period, parameters], ...steps].map((part) => JSON.stringify(part));
}
