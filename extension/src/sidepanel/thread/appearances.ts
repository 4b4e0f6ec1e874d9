import type { Entry, Step } from "../../connector/protocol.gen";
import { type Edition, editionsOf, inEdition, type Replay } from "../../document/editions";
import { type Known, resolve } from "../../document/resolve";
import { findReferences } from "../../values/references";

/** An answer at one place in the thread: where it was given, or under an edit that changed it. */
export interface Appearance {
  answer: Entry;
  editions: [Edition, ...Edition[]];
  superseded: boolean;
}

/** By the seq of the entry at which they stand. */
export function appearancesOf(answers: Entry[], steps: Step[], replays: Replay[]): Map<number, Appearance[]> {
  const found = new Map<number, Appearance[]>();
  for (const answer of answers) {
    let current: Appearance | undefined;
    for (const edition of editionsOf(answer, steps, replays)) {
      if (current && !edition.supersedes) {
        current.editions.push(edition);
        continue;
      }
      if (current) current.superseded = true;
      current = { answer, editions: [edition], superseded: false };
      found.set(edition.entry.seq, [...(found.get(edition.entry.seq) ?? []), current]);
    }
  }
  return found;
}

/** Whether none of an edition's figures went when the panel closed. */
export function isWhole(answer: Entry, edition: Edition, known: Known): boolean {
  return findReferences(answer.text).every(
    (cited) => resolve(inEdition(cited, edition), known).kind !== "gone",
  );
}
