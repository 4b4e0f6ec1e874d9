import type { Entry, Step, Usage } from "../../connector/protocol.gen";
import { fetches, isShown } from "../../connector/tools";

/** An entry to show, or a run of steps with no words between them. */
export type Block = { entry: Entry } | { steps: Step[]; typed: boolean };

export interface Turn {
  seq: number;
  blocks: Block[];
  /** The reply that ended the turn. */
  answer?: string;
  usage?: Usage;
}

/** Lays a transcript out as the reader sees it. */
export function turnsOf(entries: Entry[], steps: Step[]): Turn[] {
  const stepsByEntry = new Map(entries.map(({ seq }): [number, Step[]] => [seq, []]));
  for (const step of steps) stepsByEntry.get(step.entry)?.push(step);
  const turns: Turn[] = [];
  let outside = false;
  entries.forEach((entry, at) => {
    let turn = turns.at(-1);
    // An outside agent's calls read as one turn, up to its answer.
    const carriesOn = entry.kind === "outside" && outside && turn?.answer === undefined;
    if (!turn || (["question", "typed", "outside"].includes(entry.kind) && !carriesOn)) {
      outside = entry.kind === "outside";
      turn = { seq: entry.seq, blocks: [] };
      turns.push(turn);
    }
    if (entry.usage) turn.usage = add(turn.usage, entry.usage);
    // The agent was asked to write this reply again, and only the second attempt is worth reading.
    if (entry.kind === "correction" || (entry.kind === "reply" && entries[at + 1]?.kind === "correction"))
      return;

    const own = stepsByEntry.get(entry.seq) ?? [];
    if (!carriesOn && (entry.kind !== "reply" || entry.text.trim())) turn.blocks.push({ entry });
    if (entry.kind === "reply") turn.answer = own.length === 0 ? entry.text : undefined;
    const [last, shown] = [turn.blocks.at(-1), own.filter(isShown)];
    if (last && "steps" in last) last.steps.push(...shown);
    else if (shown.length > 0) turn.blocks.push({ steps: shown, typed: entry.kind === "typed" });
  });
  return turns;
}

function add(a: Usage = { input: 0, cached: 0, output: 0 }, b: Usage): Usage {
  return { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output };
}

/** For each step that a later one has run again, or whose dataset it has replaced: the latest such step. */
export function successors(steps: Step[]): Map<string, string> {
  const found = new Map<string, string>();
  const holders = new Map<string, string>();
  for (const { id, tool, args, outcome, recomputes } of steps.toReversed()) {
    if (outcome !== "ok") continue;
    if (fetches({ tool }) && args.dataset) {
      const holder = holders.get(args.dataset);
      if (holder) found.set(id, holder);
      else holders.set(args.dataset, id);
    }
    if (recomputes && !found.has(recomputes)) found.set(recomputes, found.get(id) ?? id);
  }
  return found;
}
