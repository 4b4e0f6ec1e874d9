import type { Step, Thread } from "../connector/protocol.gen";
import { displays, isLookUp } from "../connector/tools";
import type { RunDocument } from "./document";
import { originOf } from "./editions";
import type { Filler } from "./filler";
import { reportDocument } from "./report";

/** The latest run of each step that the user has typed since the last question or answer. One that never worked is left out. */
export function typedSteps({ entries, steps }: Pick<Thread, "entries" | "steps">): Step[] {
  const since = entries.findLast(({ kind }) => ["question", "reply", "outside"].includes(kind))?.seq ?? 0;
  const worked = new Set(steps.filter(({ outcome }) => outcome === "ok").map(originOf));
  const latest = new Map(
    steps
      .filter(({ redraws, outcome }) => !redraws || outcome === "ok")
      .map((step) => [originOf(step), step]),
  );
  return steps
    .filter((step) => step.entry > since && worked.has(step.id) && !isLookUp(step))
    .flatMap(({ id }) => latest.get(id) ?? []);
}

/** Typed steps have no answer, so they are handed over as a report of their results. */
export function typedDocument(filler: Filler): RunDocument {
  const { investigation, entries } = filler.thread;
  const steps = typedSteps(filler.thread);
  const blocks = steps.map(({ id, tool, title, args }, at) => {
    // A dataset that a later table or chart shows is not given twice.
    const shown = steps.slice(at + 1).some((later) => displays(later) && later.args.dataset === args.dataset);
    return { step: { id, tool, title, args, show: !shown } };
  });
  const doc = reportDocument({ recipe: { title: investigation.title, blocks } }, filler);
  return { ...doc, at: entries[Math.max(...steps.map(({ entry }) => entry)) - 1]?.at ?? doc.at };
}
