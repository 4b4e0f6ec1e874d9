import type { Step } from "../connector/protocol.gen";
import { someOf } from "../connector/tenant";
import { lineageOf } from "../lineage/lineage";
import type { LiveResult } from "../offscreen/link";
import { findReferences } from "../values/references";
import { counted } from "../values/words";
import type { Figure } from "./document";
import type { Known } from "./resolve";

/** Why a query's result may not be what it seems: what the agent was told, then what privacy kept from it. */
export function notesOf(step: Step, result?: LiveResult): string[] {
  return [...tenantNotes(step), ...(step.notes ?? []), ...(result?.notes ?? [])];
}

/** How a query's tenants differ from all those that its investigation began with. */
function tenantNotes({ tenants, outcome }: Step): string[] {
  const { left_out, added, gone } = (outcome === "ok" && tenants) || {};
  return [
    left_out && `These figures leave out ${counted(left_out.length, "tenant")}: ${someOf(left_out)}.`,
    added && `Added since this investigation began, and included: ${someOf(added)}.`,
    gone && `No longer listed as tenants, and not included: ${someOf(gone)}.`,
  ].filter((note) => note !== undefined);
}

/** The notes that stand above a document. A chart says itself which of its rows are cut short. */
export function notesAbove(some: Step[], figures: Figure[], { steps, results }: Known): string[] {
  const elsewhere = figures
    .filter(
      ({ kind, reference }) => (kind === "text" || kind === "table") && findReferences(reference).length > 0,
    )
    .flatMap(({ step }) => lineageOf(step, steps).map(({ id }) => id));
  const notes = some.flatMap((step) => {
    const result = results[step.id];
    return notesOf(step, result).filter(
      (note) => elsewhere.includes(step.id) || !result?.cut_short?.includes(note),
    );
  });
  return [...new Set(notes)];
}

/** How a query may be wrong, in words. */
export function checksOf(step: Step, result?: LiveResult): string[] {
  return [...(step.checks ?? []), ...(result?.checks ?? [])].map(({ text }) => text);
}

/** The checks of a step, and of those that it was computed from. */
export function doubtsOf(id: string, { steps, results }: Known): string[] {
  return [...new Set(lineageOf(id, steps).flatMap((step) => checksOf(step, results[step.id])))];
}

/** The notes that are no warning. */
export function asidesOf(step: Step, result?: LiveResult): string[] {
  return [...(step.asides ?? []), ...(result?.asides ?? [])];
}
