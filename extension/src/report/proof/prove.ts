import { computed } from "@preact/signals";
import type { Recipe, Step } from "../../connector/protocol.gen";
import { originOf, replaysOf } from "../../document/editions";
import { withURL } from "../../offscreen/files";
import type { Link } from "../../offscreen/link";
import { openLink } from "../../offscreen/port-link";
import { counted } from "../../values/words";
import type { ReportClient } from "../client";
import { type Figure, figuresOf, type Reading } from "./figures";

/** A run that a recipe's figures are read from. */
export interface Witness {
  link: Link;
  /** The steps there that a recipe's step may be read from, best first. */
  stepsOf(id: string): Step[];
}

/** How a recipe's figures compare with those that it was made from. */
export interface Proof {
  matching: number;
  differing: { label: string; before: string; now: string }[];
  /** How many were never stored, and have left memory. */
  unknown: number;
  rowCounts: { title: string; before: number; now: number }[];
  failures: { title: string; reason: string }[];
}

/** The investigation behind a draft. A figure is its latest run's, or an earlier one's since the last edit. */
export async function openAnswer(
  client: ReportClient,
  investigation: string,
  sources: Record<string, string>,
): Promise<Witness> {
  const link = await openLink(client.connector.connection, investigation);
  function stepsOf(id: string): Step[] {
    const thread = link.thread.peek();
    const source = sources[id] ?? "";
    let runs = thread.steps.filter(({ id }) => id === source);
    for (const { steps, changes } of replaysOf(thread)) {
      runs = [steps.get(source) ?? [], changes.has(source) ? [] : runs].flat();
    }
    return runs.filter(({ outcome }) => outcome === "ok");
  }
  return { link, stepsOf };
}

/** Has a page ask the user for the file that a trial wants. */
export type AskForFile = (link: Link) => void;

/** Runs a recipe to its end, in a sandbox of its own. It reads the same files as the witness, while that has them. */
export async function openTrial(
  client: ReportClient,
  recipe: Recipe,
  ask: AskForFile,
  witness?: Witness,
): Promise<Witness> {
  const { investigation } = await client.try(recipe);
  const link = await openLink(client.connector.connection, investigation.id);
  const ids = recipe.blocks.flatMap(({ step }) => step?.id ?? []);
  const unwatch = computed(() => link.thread.value.wantedFile).subscribe(async (wanted) => {
    if (!wanted) return;
    const id = ids[link.thread.peek().steps.findIndex(({ id }) => id === wanted.step)];
    const [before] = witness?.stepsOf(id ?? "") ?? [];
    const stream = before && (await witness?.link.keptFile(originOf(before)).catch(() => undefined));
    if (stream) await withURL(stream, (url) => link.giveFile(wanted.step, url));
    else ask(link);
  });
  try {
    await link.resume({ grant: false });
    await link.settled();
    const { problem } = link.thread.peek();
    if (problem) throw new Error(problem.message);
  } catch (error) {
    link.close();
    throw error;
  } finally {
    unwatch();
  }
  return { link, stepsOf: (id) => link.thread.peek().steps.filter((_, at) => ids[at] === id) };
}

export async function prove(recipe: Recipe, before: Witness, now: Witness): Promise<Proof> {
  const proof: Proof = { matching: 0, differing: [], unknown: 0, rowCounts: [], failures: [] };
  // A step that the user has added has nothing to be compared with.
  for (const figure of figuresOf(recipe).filter(({ step }) => before.stepsOf(step).length > 0)) {
    const [was, is] = await Promise.all([read(figure, before), read(figure, now)]);
    if (!was || !is) proof.unknown++;
    else if (was.exact === is.exact) proof.matching++;
    else proof.differing.push({ label: figure.label, before: was.words, now: is.words });
  }
  const { results } = now.link.thread.peek();
  for (const { id, title } of recipe.blocks.flatMap(({ step }) => step ?? [])) {
    const [[was], [is]] = [before.stepsOf(id), now.stepsOf(id)];
    if (was?.rows !== undefined && is?.rows !== undefined && was.rows !== is.rows) {
      proof.rowCounts.push({ title, before: was.rows, now: is.rows });
    }
    if (is && (is.differs || (is.outcome === "failed" && !is.expected?.failed))) {
      proof.failures.push({ title, reason: results[is.id]?.error ?? is.error ?? is.differs ?? "" });
    }
  }
  return proof;
}

async function read(figure: Figure, { link, stepsOf }: Witness): Promise<Reading | undefined> {
  for (const { id } of stepsOf(figure.step)) {
    const reading = await figure.read(link, id);
    if (reading) return reading;
  }
  return undefined;
}

export function holds({ differing, failures }: Proof): boolean {
  return differing.length === 0 && failures.length === 0;
}

/** "12 of 12 figures match". */
export function verdictOf({ matching, differing, unknown }: Proof): string {
  const all = matching + differing.length + unknown;
  return `${matching} of ${counted(all, "figure")} ${all === 1 ? "matches" : "match"}`;
}
