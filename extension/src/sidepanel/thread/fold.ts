import type { Step } from "../../connector/protocol.gen";
import { displays, fetches, isLookUp, readsCode } from "../../connector/tools";
import { failsAsBefore } from "../../document/editions";
import { checksOf, notesOf } from "../../document/notes";
import type { Known } from "../../document/resolve";
import { counted } from "../../values/words";

/** The line that stands for a turn's steps. */
export function foldWords(steps: Step[], working: boolean): string {
  const done = steps.filter(({ outcome }) => outcome === "ok").length;
  if (working) return `Working · ${counted(done, "step")} done`;
  if (steps.some(({ outcome }) => !outcome)) return `${done} of ${counted(steps.length, "step")} done`;
  const failed = steps.filter(wentWrong).length;
  const count = counted(steps.length, "step");
  if (steps.every(isLookUp) && !failed) {
    const subjects = new Set(steps.map((step) => (readsCode(step) ? "the code" : "the tables")));
    return `Looked at ${[...subjects].join(" and ")} in ${count}`;
  }
  if (!done) return `Tried ${count}`;
  return `${steps[0]?.recomputes ? "Computed again" : "Computed"} in ${count}${failed ? ` · ${failed} did not finish` : ""}`;
}

/**
 * The steps that stay in view under that line: what is running, what went wrong and was not made up for,
 * and what has a warning that bears on a result. `used` are the steps that shown results rest on.
 */
export function needAttention(steps: Step[], used: Set<string>, results: Known["results"]): Step[] {
  // An answer that cites nothing may rest on any of them.
  const bears = (step: Step) => used.has(step.id) || !steps.some(({ id }) => used.has(id));
  const triedAgain = (step: Step, at: number) =>
    steps.some((later, n) => n > at && later.outcome === "ok" && jobOf(later) === jobOf(step));
  const running = steps.find(({ outcome }) => !outcome);
  return steps.filter((step, at) => {
    if (step === running || step.differs) return true;
    if (wentWrong(step)) return used.has(step.id) || Boolean(step.recomputes) || !triedAgain(step, at);
    const result = results[step.id];
    return checksOf(step, result).length + notesOf(step, result).length > 0 && bears(step);
  });
}

function wentWrong(step: Step): boolean {
  return (step.outcome ?? "ok") !== "ok" && !failsAsBefore(step);
}

function jobOf(step: Step): string {
  if (isLookUp(step)) return "look up";
  return fetches(step) ? "fetch" : displays(step) ? "show" : step.tool;
}
