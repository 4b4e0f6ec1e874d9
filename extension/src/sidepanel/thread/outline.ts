import type { Entry, Step } from "../../connector/protocol.gen";
import { citedIn, originOf, type Replay, replaysOf } from "../../document/editions";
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
}

export function outlineOf(entries: Entry[], steps: Step[]): Outline {
  const turns = turnsOf(entries, steps);
  const replays = replaysOf({ entries, steps });
  const answers = turns
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => ("entry" in block && block.entry.kind === "reply" ? [block.entry] : []));
  const edits = replays.filter(({ changes }) => changes.size > 0);
  const replaced = steps.filter((step) =>
    edits.some(({ entry, changes }) => entry.seq > step.entry && changes.has(originOf(step))),
  );
  return {
    turns,
    lastQuestion: entries.findLast(({ kind }) => kind === "question"),
    replays,
    appearances: appearancesOf(answers, steps, replays),
    cited: citedIn(
      answers.map(({ text }) => text),
      steps,
    ),
    later: successors(steps),
    superseded: new Set(replaced.map(({ id }) => id)),
  };
}
