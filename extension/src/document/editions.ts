import type { Entry, Step, Thread } from "../connector/protocol.gen";
import { displays, fetches, isLookUp, queries } from "../connector/tools";
import { findBlanks, findReferences, type Reference } from "../values/references";

/** A Recompute or an edit. */
export interface Replay {
  entry: Entry;
  /** Its steps, by the ID that each first had. */
  steps: Map<string, Step>;
  /** The first IDs of the step that it edits and of those that may depend on it. */
  changes: Set<string>;
}

/** An answer's figures as one run gave them. */
export interface Edition {
  /** The answer itself, or a replay's entry. */
  entry: Entry;
  /** The step that stands for each cited one. */
  steps: Record<string, string>;
  /** Set when an edit has made this another answer. */
  supersedes?: boolean;
}

export function originOf({ id, recomputes }: Step): string {
  return recomputes ?? id;
}

/** A chart's step as it has been changed since it ran. A change stands until the step is next replayed. */
export function asRedrawn(id: string, steps: Step[]): Step | undefined {
  const at = steps.findIndex((step) => step.id === id);
  let shown = steps[at];
  if (!shown || !displays(shown)) return shown;
  for (const step of steps.slice(at + 1)) {
    if (step.recomputes !== originOf(shown) || step.outcome !== "ok") continue;
    if (!step.redraws) break;
    shown = step;
  }
  return shown;
}

/** A thread in which each changed chart stands where it was first drawn, and the change is no turn of its own. */
export function withRedrawsInPlace(entries: Entry[], steps: Step[]): [Entry[], Step[]] {
  const redraws = new Set(steps.flatMap(({ redraws, entry }) => (redraws ? entry : [])));
  const inPlace = (step: Step) => {
    const shown = redraws.size > 0 && displays(step) && asRedrawn(step.id, steps);
    return shown && shown !== step ? { ...shown, entry: step.entry } : step;
  };
  return [
    entries.filter(({ seq }) => !redraws.has(seq)),
    steps.filter(({ redraws }) => !redraws).map(inPlace),
  ];
}

export function replaysOf({ entries, steps }: Pick<Thread, "entries" | "steps">): Replay[] {
  const replays = new Map<number, Replay>();
  let afterEdit: number | undefined;
  for (const step of steps) {
    const entry = step.recomputes && entries[step.entry - 1];
    if (!step.recomputes || !entry || step.redraws) continue;
    const replay = replays.get(entry.seq) ?? { entry, steps: new Map(), changes: new Set() };
    replays.set(entry.seq, replay);
    replay.steps.set(step.recomputes, step);
    if (step.fresh) afterEdit = undefined;
    if (step.edited || (afterEdit === entry.seq && !fetches(step))) replay.changes.add(step.recomputes);
    if (step.edited && (step.tool === "run_js" || (queries(step) && step.args.dataset)))
      afterEdit = entry.seq;
  }
  return [...replays.values()];
}

/** An answer as it was given, and then as each later replay has it that ran all of its steps again. */
export function editionsOf(answer: Entry, steps: Step[], replays: Replay[]): [Edition, ...Edition[]] {
  const ids = new Set(
    findBlanks(answer.text).map((blank) => ("step" in blank ? blank.step : answer.period_step)),
  );
  const cited = ids.size > 0 ? steps.filter(({ id }) => ids.has(id)) : [];
  const standIns = (find: (step: Step) => Step | undefined) =>
    Object.fromEntries(cited.map((step) => [step.id, (find(step) ?? step).id]));

  const earlier = replays.filter(({ entry }) => entry.seq < answer.seq);
  const given = standIns((step) =>
    earlier.map(({ steps }) => steps.get(originOf(step))).findLast((run) => run?.outcome === "ok"),
  );
  // A step that never gave a figure has none to bring up to date.
  const isEdition = ({ steps }: Replay) =>
    cited.some((step) => steps.has(originOf(step))) &&
    cited.every((step) => steps.has(originOf(step)) || step.outcome !== "ok" || isLookUp(step));
  const later = replays
    .slice(earlier.length)
    .filter(isEdition)
    .map((replay) => ({
      entry: replay.entry,
      steps: standIns((step) => replay.steps.get(originOf(step))),
      supersedes: cited.some((step) => replay.changes.has(originOf(step))),
    }));
  return [{ entry: answer, steps: given }, ...later];
}

export function inEdition(reference: Reference, edition?: Pick<Edition, "steps">): Reference {
  return { ...reference, step: edition?.steps[reference.step] ?? reference.step };
}

/** A step of a replay that failed the first time too, and is there for what it left behind. */
export function failsAsBefore({ expected, differs, outcome, tool }: Step): boolean {
  return Boolean(expected?.failed) && !differs && outcome === (fetches({ tool }) ? "skipped" : "failed");
}

/** The first IDs of the steps that these texts cite. A chart or table among them stands in the text, and not under its step. */
export function citedIn(texts: string[], steps: Step[]): Set<string> {
  const ids = new Set(texts.flatMap(findReferences).map(({ step }) => step));
  return new Set(steps.filter(({ id }) => ids.has(id)).map(originOf));
}
