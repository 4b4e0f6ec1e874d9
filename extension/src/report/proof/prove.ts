import type { Recipe } from "../../connector/protocol.gen";
import { withRows } from "../../document/complete";
import { type Figure, figuresOf, type RunDocument } from "../../document/document";
import { Filler } from "../../document/filler";
import { reportDocument } from "../../document/report";
import { counted } from "../../values/words";
import type { Trial, Witness } from "./witness";

/** A longer table is compared by these rows, and by its length. */
const comparedRows = 10_000;

/** How a recipe's figures compare with those that it was made from. */
export interface Proof {
  matching: number;
  differing: { label: string; before: string; now: string }[];
  /** How many were never stored, and have left memory. */
  unknown: number;
  /** How many the witness does not have at all. */
  added: number;
  rowCounts: { title: string; before: number; now: number }[];
  /** The faults of the trial's verdict. */
  failures: { title: string; reason: string }[];
}

/** Lays a recipe out twice, over the witness and over its own trial, and compares the two documents. */
export async function prove(witness: Witness, trial: Trial): Promise<Proof> {
  const { recipe } = trial;
  const [before, now] = await Promise.all([documentOf(recipe, witness), documentOf(recipe, trial)]);
  const standIns = witness.steps();
  const proof: Proof = { matching: 0, differing: [], unknown: 0, added: 0, rowCounts: [], failures: [] };

  const earlier = shownIn(before, standIns);
  const later = shownIn(now, trial.steps());
  for (const key of new Set([...later.keys(), ...earlier.keys()]))
    tally(proof, earlier.get(key) ?? [], later.get(key) ?? []);
  for (const { id, title, rows } of now.steps) {
    const was = before.steps.find((step) => step.id === standIns[id])?.rows;
    if (was !== undefined && rows !== undefined && was !== rows)
      proof.rowCounts.push({ title, before: was, now: rows });
  }
  proof.failures = now.verdict.faults.map(({ step, reference, reason }) => ({
    title: reference ?? now.steps.find(({ id }) => id === step)?.title ?? step,
    reason,
  }));
  return proof;
}

async function documentOf(recipe: Recipe, { link, steps }: Witness): Promise<RunDocument> {
  const doc = await new Filler(link).whole((filler) => reportDocument({ recipe, steps: steps() }, filler));
  return withRows(doc, link, comparedRows);
}

/** What counts as one figure: a step's whole result, or a reference, however often it is written. */
function shownIn({ blocks }: RunDocument, steps: Record<string, string>): Map<string, Figure[]> {
  const idOf = new Map(Object.entries(steps).map(([id, standIn]) => [standIn, id]));
  return new Map(
    blocks.flatMap((block): [string, Figure[]][] =>
      block.kind === "result"
        ? [[`result ${idOf.get(block.step)}`, figuresOf({ blocks: [block] })]]
        : block.figures.map((figure) => [figure.reference, [figure]]),
    ),
  );
}

/** Counts one figure, given as its parts. */
function tally(proof: Proof, before: Figure[], now: Figure[]): void {
  const parts = new Map(now.map((part) => [part.reference, part]));
  // Of a large query whose rows have left memory, only a sample was stored.
  const isGone = ({ kind, reference }: Figure) =>
    kind === "gone" || (reference.endsWith('["sample"]}}') && !parts.has(reference));
  const known = before.filter((was) => was.kind !== "broken" && !isGone(was));
  const changed = known.find((was) => exactly(was) !== exactly(parts.get(was.reference)));
  if (changed) {
    const is = parts.get(changed.reference);
    proof.differing.push({ label: changed.label, before: wordsOf(changed), now: wordsOf(is) });
  } else if (before.some(isGone)) proof.unknown++;
  else if (known.length > 0) proof.matching++;
  else if (now.some(({ kind }) => kind !== "broken")) proof.added++;
}

/** Equal for two figures only if their values are. A format changes none. */
function exactly(figure?: Figure): string | undefined {
  switch (figure?.kind) {
    case "text":
      return JSON.stringify(figure.value);
    case "table":
      return JSON.stringify([figure.table.columns, figure.table.rows, figure.table.total]);
    case "chart": {
      const { scale, series } = figure.chart.model;
      return JSON.stringify([scale, series], (key, value) => (key === "format" ? undefined : value));
    }
    default:
      return figure?.kind;
  }
}

function wordsOf(figure?: Figure): string {
  switch (figure?.kind) {
    case "text":
      return figure.text.slice(0, 80);
    case "table":
      return `a table of ${counted(figure.table.total, "row")}`;
    case "chart":
      return counted(figure.chart.model.points, "point");
    default:
      return figure?.kind === "blank" ? "empty" : "missing";
  }
}

/** Nothing was found to be wrong. */
export function holds({ differing, failures }: Proof): boolean {
  return differing.length === 0 && failures.length === 0;
}

/** It holds, and not only because there was nothing to compare. */
export function proves(proof: Proof): boolean {
  return holds(proof) && proof.matching > 0;
}

/** "12 of 12 figures match the answer". It counts only those that were compared. */
export function verdictOf({ matching, differing }: Proof, against?: string): string {
  const compared = matching + differing.length;
  if (compared === 0) return `No figure could be compared${against ? ` with ${against}` : ""}`;
  return `${matching} of ${counted(compared, "figure")} ${compared === 1 ? "matches" : "match"}${against ? ` ${against}` : ""}`;
}
