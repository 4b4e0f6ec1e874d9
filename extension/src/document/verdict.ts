import type { Step } from "../connector/protocol.gen";
import { counted } from "../values/words";
import type { Fault, Figure, Verdict } from "./document";
import { failsAsBefore } from "./editions";
import type { Known } from "./resolve";

export const brokeOff = "The run broke off before this step ended.";

/** Whether a step has ended otherwise than its run needs. */
export function hasFailed(step: Step): boolean {
  return (
    Boolean(step.differs) || (step.outcome !== undefined && step.outcome !== "ok" && !failsAsBefore(step))
  );
}

/** The user's own reason, which may quote a cell. */
export function reasonOf(step: Step, { results }: Pick<Known, "results">): string | undefined {
  return results[step.id]?.error ?? step.error ?? step.differs;
}

/**
 * Judges a run that is over. It fails if a step that it needs has failed, or a figure that it shows cannot be filled.
 * A figure that is missing because its step failed is no second fault.
 */
export function verdictOf(needed: Step[], figures: Figure[], known: Pick<Known, "results">): Verdict {
  const steps = needed
    .filter((step) => !step.outcome || hasFailed(step))
    .map(
      (step): Fault => ({
        step: step.id,
        reason: step.outcome ? (reasonOf(step, known) ?? `The step was ${step.outcome}.`) : brokeOff,
      }),
    );
  const unfilled = new Map<string, Fault>();
  for (const figure of figures) {
    const { step, reference } = figure;
    if (figure.kind === "broken" && !steps.some((fault) => fault.step === step))
      unfilled.set(reference, { step, reference, reason: figure.reason });
  }
  const sentences = [
    steps.length > 0 &&
      `${steps.length} of ${counted(needed.length, "step")} did not succeed, so figures that build on ${steps.length === 1 ? "it" : "them"} are missing.`,
    unfilled.size > 0 && `${counted(unfilled.size, "figure")} could not be filled.`,
  ].filter(Boolean);
  const words = sentences.length > 0 ? ["This run failed.", ...sentences].join(" ") : undefined;
  return { faults: [...steps, ...unfilled.values()], words };
}
