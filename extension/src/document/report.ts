import { MaxBlocksInRow, type Recipe, type ReportRun } from "../connector/protocol.gen";
import { displays, fetches } from "../connector/tools";
import type { Conventions } from "../values/conventions";
import { findReferences } from "../values/references";
import { daysText } from "../values/stamps";
import { spoken } from "../values/words";
import { sourceFacts } from "./byline";
import { type Block, type Fact, figuresOf, type RunDocument, type Warning } from "./document";
import { emptyQueries } from "./empty";
import type { Filler } from "./filler";
import { notesAbove } from "./notes";
import { resultOf } from "./result";
import { hasFailed, verdictOf } from "./verdict";

export interface Reported extends Pick<ReportRun, "notes" | "filters"> {
  recipe: Pick<Recipe, "title" | "blocks" | "period" | "parameters">;
  /** A run is not judged until it is over. */
  running?: boolean;
  /** The step that stands for each of the recipe's, to read it from another investigation than a run of its own. */
  steps?: Record<string, string>;
}

/** One run of a recipe. It says what it was run with, so that it stands alone when saved or printed. */
export function reportDocument(run: Reported, filler: Filler): RunDocument {
  const { recipe, running = false } = run;
  const { investigation, results } = filler.thread;
  const byID = new Map(filler.thread.steps.map((step) => [step.id, step]));
  const ids = recipe.blocks.flatMap(({ step }) => step?.id ?? []);
  const reading = {
    steps: Object.fromEntries(ids.map((id) => [id, run.steps ? (run.steps[id] ?? "") : id])),
  };
  const stepOf = (id: string) => byID.get(reading.steps[id] ?? "");
  const steps = ids.flatMap((id) => stepOf(id) ?? []);

  const empty = emptyQueries({ steps, results });
  // Code that was written for a month with rows may throw on a month with none.
  const afterEmpty = empty.length > 0 && !steps.filter(hasFailed).some(fetches);
  const cited = new Set(
    recipe.blocks.flatMap(({ text = "" }) => findReferences(text).map(({ step }) => step)),
  );
  const blocks = arranged(
    recipe.blocks.map(({ step: asked, text, beside }): Placed => {
      if (!asked)
        return { block: text ? filler.prose(text, reading) : undefined, visible: Boolean(text), beside };
      const step = stepOf(asked.id);
      const visible = displays(asked) ? !cited.has(asked.id) : Boolean(asked.show);
      return {
        block: step && resultOf({ asked, step, running, afterEmpty, visible }, filler),
        visible,
        beside,
      };
    }),
  );

  const notes = notesAbove(steps, figuresOf({ blocks }), filler.thread);
  const warnings: Warning[] = [
    { tone: "info", text: empty.join("\n") },
    { tone: "warning", text: [...(run.notes ?? []), ...notes].join("\n") },
  ];
  return {
    title: recipe.title,
    titleFrom: "recipe",
    investigation,
    at: investigation.created_at,
    facts: [...sourceFacts(investigation, steps), ...choicesOf(recipe, investigation.conventions)],
    filters: run.filters,
    warnings: warnings.filter(({ text }) => text),
    blocks,
    steps,
    verdict: running ? { faults: [] } : verdictOf(steps, figuresOf({ blocks }), filler.thread),
  };
}

interface Placed<T = Block> {
  block?: T;
  visible: boolean;
  beside?: boolean;
}

/** Marks the blocks that join a row. A hidden step shows only while it works or if it fails, and then above the row, which it must not part. */
export function arranged<T extends { beside?: boolean }>(placed: Placed<T>[]): T[] {
  const blocks: T[] = [];
  let hidden: T[] = [];
  let inRow = 0;
  for (const { block, visible, beside } of placed) {
    if (!block) continue;
    if (!visible) {
      hidden.push(block);
      continue;
    }
    if (!beside || inRow === MaxBlocksInRow) inRow = 0;
    blocks.splice(blocks.length - inRow, 0, ...hidden);
    blocks.push(inRow > 0 ? { ...block, beside } : block);
    [hidden, inRow] = [[], inRow + 1];
  }
  return [...blocks, ...hidden];
}

/** What a run was made for, as a reader elsewhere is told. */
function choicesOf(
  { period, parameters = [] }: Reported["recipe"],
  { timezone = "UTC", locale }: Conventions = {},
): Fact[] {
  const values = parameters.map(
    ({ name, label, value, optional }): Fact => [label || spoken(name), optional && !value ? "All" : value],
  );
  return period?.from ? [["Period", `${daysText(period, locale)} (${timezone})`], ...values] : values;
}
