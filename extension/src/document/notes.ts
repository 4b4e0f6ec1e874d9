import type { Step } from "../connector/protocol.gen";
import type { LiveResult } from "../offscreen/link";
import { lineageOf } from "./lineage";
import type { Known } from "./resolve";

/** Why a query's result may not be what it seems: what the agent was told, then what privacy kept from it. */
export function notesOf(step: Step, result?: LiveResult): string[] {
  return [...(step.notes ?? []), ...(result?.notes ?? [])];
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
