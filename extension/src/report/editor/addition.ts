/** Adds some of an answer's charts, tables and cards to a saved report. */
import type { Block, Draft, Recipe, RecipeStep } from "../../connector/protocol.gen";
import { sourcesOf, spelledOut } from "../../connector/sources";
import { displays, fetches, queries } from "../../connector/tools";
import { findReferences } from "../../values/references";
import type { ReportClient } from "../client";
import { restsOn } from "./flow";
import { lastStepOf } from "./items";
import { catalogsOf, withNewMeasuresFiltered } from "./page-filters";

/** The report with the figures at its end, and what to tell its owner. `references` cite each step by the ID that it first had. */
export async function addition(
  client: ReportClient,
  report: Recipe,
  investigation: string,
  references: string[],
): Promise<Pick<Draft, "recipe" | "notes">> {
  const part = partOf((await client.draft(investigation)).recipe, references);
  const { uses_period, flags, written_for } = await client.review(part);
  const tied = flags.find(({ kind }) => kind === "period");
  const days = tied && written_for;
  // Its words would be wrong for any other days, so it keeps these.
  const blocks = part.blocks.map(({ step, ...block }) => ({
    ...block,
    step: step && days && readsPeriod(step) ? { ...step, args: { period: days, ...step.args } } : step,
  }));
  const period = uses_period && !tied ? part.period : undefined;
  const whole = joined(report, { ...part, blocks, period });
  const how = tied
    ? ` It keeps the answer's days, because it says “${tied.text}”.`
    : period && " It follows this report's period.";
  return {
    recipe: withNewMeasuresFiltered(whole, report, await catalogsOf(client.connector, whole)),
    notes: [`What you chose is at the end of the page, and is not saved yet.${how ?? ""}`],
  };
}

function readsPeriod(step: RecipeStep): boolean {
  return (queries(step) && !step.all_time) || step.tool === "run_js" || step.title.includes("period}}");
}

/** Only the blocks that show some figures, and the steps that those rest on. */
export function partOf(draft: Recipe, references: string[]): Recipe {
  const wanted = references.flatMap(findReferences);
  const needed = new Set<number>();
  for (const { step: id } of wanted) {
    const at = draft.blocks.findIndex(({ step }) => step?.id === id);
    if (at < 0)
      throw new Error(`Step ${id} can no longer be run again. Ask the question again, and add that answer.`);
    for (const place of [at, ...restsOn(draft.blocks, at)]) needed.add(place);
  }
  const blocks = draft.blocks.flatMap(({ step, reset }, at): Block[] => {
    if (reset) return at > Math.min(...needed) && at < Math.max(...needed) ? [{ reset }] : [];
    if (!step || !needed.has(at)) return [];
    const own = displays(step) ? [] : wanted.filter((cited) => cited.step === step.id);
    const texts = own.filter(({ path, format }) => !fetches(step) || format || path.join() !== "rows");
    return [{ step: { ...step, show: texts.length < own.length } }, ...texts.map(({ text }) => ({ text }))];
  });
  return { ...draft, title: "Addition", blocks };
}

/** One recipe with another's blocks after its own. It throws if they would then be about another database or value. */
export function joined(report: Recipe, part: Recipe): Recipe {
  const stepsOf = ({ blocks }: Recipe) => blocks.flatMap(({ step }) => step ?? []);
  const [own, added] = [stepsOf(report), stepsOf(part)];
  const last = lastStepOf(report);
  const ids = new Map(added.map(({ id }, at) => [id, `s${last + at + 1}`]));
  const hasCode = (steps: RecipeStep[]) => steps.some(({ tool }) => tool === "run_js");
  const taken = JSON.stringify(own.map(({ args }) => [args.dataset, args.code]));
  const clashes = added.some(
    (step) => fetches(step) && step.args.dataset && taken.includes(step.args.dataset),
  );
  // A snippet spells its datasets' names, so those cannot be changed, and it starts in an empty sandbox instead.
  const reset = hasCode(added) && (clashes || hasCode(own));
  const suffix = clashes && !hasCode(added) ? `_s${last + 1}` : "";

  const blocks = part.blocks.map(({ step, text, reset }): Block => {
    if (!step) return { reset, text: text?.replace(/s\d+/, (id) => ids.get(id) ?? id) };
    const { dataset, environment = part.environment } = step.args;
    if (queries(step)) checkSource(report, part, environment);
    const args = {
      ...step.args,
      dataset: dataset && dataset + suffix,
      ...(queries(step) && { environment }),
    };
    return { step: { ...step, id: ids.get(step.id) ?? "", args } };
  });
  const gainsPeriod = part.period && !report.period;
  const before = report.blocks.map(({ step, ...block }) => ({
    ...block,
    step: gainsPeriod && step?.tool === "measure" && !step.args.period ? { ...step, all_time: true } : step,
  }));
  return {
    ...report,
    ...(gainsPeriod && { period: part.period, written_for: part.written_for }),
    parameters: parametersOf(report, part),
    quoted: [...new Set([...(report.quoted ?? []), ...(part.quoted ?? [])])],
    blocks: [...before, ...(reset ? [{ reset }] : []), ...blocks],
  };
}

function checkSource(report: Recipe, part: Recipe, name: string): void {
  const [theirs, ours = { environment: name }] = [report, part].map((recipe) =>
    sourcesOf(recipe).find(({ environment }) => environment === name),
  );
  if (theirs && (!theirs.key || theirs.key === ours.key)) return;
  const reads = sourcesOf(report).map(spelledOut).join(" and ");
  throw new Error(`This is from ${spelledOut(ours)}, and that report reads ${reads}. Choose another report.`);
}

function parametersOf({ parameters = [] }: Recipe, part: Recipe) {
  const added = (part.parameters ?? []).filter(({ name, value }) => {
    const same = parameters.find((other) => other.name === name);
    if (same && same.value !== value)
      throw new Error(`This ran with another value of ${name} than that report has. Choose another report.`);
    return !same;
  });
  return [...parameters, ...added];
}
