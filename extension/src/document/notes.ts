import type { Step } from "../connector/protocol.gen";
import type { LiveResult } from "../offscreen/link";

/** Why a query's result may not be what it seems: what the agent was told, then what privacy kept from it. */
export function notesOf(step: Step, result?: LiveResult): string[] {
  return [...(step.notes ?? []), ...(result?.notes ?? [])];
}

/** The notes that are no warning. */
export function asidesOf(step: Step, result?: LiveResult): string[] {
  return [...(step.asides ?? []), ...(result?.asides ?? [])];
}
