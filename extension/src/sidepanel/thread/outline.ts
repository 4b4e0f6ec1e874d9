import type { Entry, Step } from "../../connector/protocol.gen";
import { displays } from "../../connector/tools";
import { citedIn, originOf, type Replay, replaysOf, withRedrawsInPlace } from "../../document/editions";
import { lineageOf } from "../../lineage/lineage";
import { type Appearance, appearancesOf } from "./appearances";
import { successors, type Turn, turnsOf } from "./turns";

/** A thread as the reader sees it, with what later steps have made of earlier ones. */
export interface Outline {
  turns: Turn[];
  lastQuestion?: Entry;
  replays: Replay[];
  appearances: Map<number, Appearance[]>;
  /** See `citedIn`. */
  cited: Set<string>;
  /** See `successors`. */
  later: Map<string, string>;
  /** The steps whose results an edit has replaced. */
  superseded: Set<string>;
  /** The steps that the user typed or edited, and their later runs. */
  own: Set<string>;
  /** The steps that some cited figure, chart or table rests on. */
  used: Set<string>;
}

export function outlineOf(entries: Entry[], steps: Step[]): Outline {
  const turns = turnsOf(...withRedrawsInPlace(entries, steps));
  const replays = replaysOf({ entries, steps });
  const answers = turns
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => ("entry" in block && block.entry.kind === "reply" ? [block.entry] : []));
  const edits = replays.filter(({ changes }) => changes.size > 0);
  const replaced = steps.filter((step) =>
    edits.some(({ entry, changes }) => entry.seq > step.entry && changes.has(originOf(step))),
  );
  const cited = citedIn(
    answers.map(({ text }) => text),
    steps,
  );
  const results = steps.filter(
    (step) => cited.has(originOf(step)) || (displays(step) && step.outcome === "ok"),
  );
  return {
    turns,
    lastQuestion: entries.findLast(({ kind }) => kind === "question"),
    replays,
    appearances: appearancesOf(answers, steps, replays),
    cited,
    later: successors(steps),
    superseded: new Set(replaced.map(({ id }) => id)),
    own: ownSteps(entries, steps),
    used: new Set(results.flatMap(({ id }) => lineageOf(id, steps)).map(({ id }) => id)),
  };
}

function ownSteps(entries: Entry[], steps: Step[]): Set<string> {
  const [own, origins] = [new Set<string>(), new Set<string>()];
  for (const step of steps) {
    if (step.recomputes ? step.edited : entries[step.entry - 1]?.kind === "typed")
      origins.add(originOf(step));
    if (origins.has(originOf(step))) own.add(step.id);
  }
  return own;
}
