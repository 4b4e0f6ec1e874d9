import type {
  Block,
  DateSuggestion,
  Draft,
  Flag,
  Parameter,
  Recipe,
  RecipeStep,
} from "../../connector/protocol.gen";
import { fetches, queries } from "../../connector/tools";
import { asChosen } from "../periods";
import { movedBlock } from "../sources";
import { withBlock } from "./arrange";
import { withColumnsStillNamed } from "./columns";
import { type Item, itemsOf, lastStepOf } from "./items";
import { type Catalogs, filteredBlock, unfilteredBlock } from "./page-filters";

/** A recipe being edited. Its blocks are those of the items that are kept. */
export interface Editing {
  recipe: Recipe;
  items: Item[];
  /** The suggestion for its dates, once that is taken. */
  dates?: { suggestion: DateSuggestion; before: Editing };
}

export function editingOf(draft: Pick<Draft, "recipe" | "offers">): Editing {
  return { recipe: { ...draft.recipe, last_step: lastStepOf(draft.recipe) }, items: itemsOf(draft) };
}

function keptItems({ items }: Editing): Item[] {
  return items.filter(({ kept }) => kept);
}

export function recipeOf(editing: Editing): Recipe {
  return { ...editing.recipe, blocks: withColumnsStillNamed(keptItems(editing)) };
}

/** Puts another recipe in this one's place. Text that was left out stays on offer. */
export function withRecipe(editing: Editing, recipe: Recipe): Editing {
  const offers = editing.items
    .flatMap(({ kept, block: { text = "" }, typed = [] }, at) => (kept ? [] : { at, text, typed }))
    .map(({ at, ...offer }, earlier) => ({ ...offer, before: at - earlier }));
  const last_step = Math.max(lastStepOf(recipe), editing.recipe.last_step ?? 0);
  return editingOf({ recipe: { ...recipe, last_step }, offers });
}

export function withStep(editing: Editing, item: Item, change: Partial<RecipeStep>): Editing {
  const { step } = item.block;
  if (!step) return editing;
  const rewritten = item.rewritten || (Boolean(change.args) && !fetches(step));
  const changed = { ...withBlock(item, { step: { ...step, ...change } }), rewritten };
  return { ...editing, items: editing.items.with(editing.items.indexOf(item), changed) };
}

export function withPageFilter(editing: Editing, filter: Parameter, catalogs: Catalogs): Editing {
  const recipe = { ...editing.recipe, parameters: [...(editing.recipe.parameters ?? []), filter] };
  const items = editing.items.map((item) =>
    withBlock(item, filteredBlock(item.block, recipe, catalogs, [filter])),
  );
  return { ...editing, recipe, items };
}

/** Removes a parameter, and each measure's condition that reads it. */
export function withoutParameter(editing: Editing, parameter: Parameter): Editing {
  const parameters = editing.recipe.parameters?.filter((other) => other !== parameter);
  const items = editing.items.map((item) => withBlock(item, unfilteredBlock(item.block, parameter.name)));
  return { ...editing, recipe: { ...editing.recipe, parameters }, items };
}

export function withoutSteps(editing: Editing, ids: string[]): Editing {
  return {
    ...editing,
    items: editing.items.filter(({ block: { step } }) => !step || !ids.includes(step.id)),
  };
}

/**
 * Has a step with a period of its own read the report's, and so the calculations that took that period from it.
 * A report that has none takes the step's.
 */
export function withPeriodFollowed(editing: Editing, item: Item): Editing {
  const { recipe } = editing;
  const period = item.block.step?.args.period;
  let reached = false;
  const items = editing.items.map((other) => {
    const { step } = other.block;
    if (!step?.args.period) return other;
    reached = other === item || (reached && !queries(step));
    const args = { ...step.args, period: undefined };
    return reached ? { ...other, block: { ...other.block, step: { ...step, args } } } : other;
  });
  return { ...editing, recipe: { ...recipe, period: recipe.period ?? (period && asChosen(period)) }, items };
}

/** Has a measure cover all time, or the report's period. A report that has none gets one. */
export function withAllTime(editing: Editing, item: Item, allTime: boolean): Editing {
  const { recipe } = editing;
  return {
    ...withStep(editing, item, { all_time: allTime || undefined }),
    recipe: allTime || recipe.period ? recipe : { ...recipe, period: { name: "last_month" } },
  };
}

/** Changes the settings. Where an environment has taken another's place, the queries follow. */
export function withSettings(
  editing: Editing,
  change: Partial<Recipe>,
  moved?: { from: string; to: string },
): Editing {
  const items = moved
    ? editing.items.map((item) => ({ ...item, block: movedBlock(item.block, moved.from, moved.to) }))
    : editing.items;
  return { ...editing, recipe: { ...editing.recipe, ...change }, items };
}

/** Takes back every Keep, so that the flags are raised again. */
export function withNothingKept(editing: Editing): Editing {
  const items = editing.items.map((item) => ({ ...item, block: { ...item.block, keep: undefined } }));
  return { ...editing, recipe: { ...editing.recipe, keep: undefined }, items };
}

/** Answers a flag, by taking its suggestion or by saying that its text should stay. */
export function withFlagAnswered(editing: Editing, flag: Flag, answer: "change" | "keep"): Editing {
  const { recipe, items } = editing;
  const { field, text, suggested = "" } = flag;
  const keeping = ({ keep = [] }: { keep?: string[] }) => ({ keep: [...keep, text] });
  const item = keptItems(editing)[flag.block - 1];
  if (!item)
    return {
      ...editing,
      recipe: { ...recipe, ...(answer === "keep" ? keeping(recipe) : { title: suggested }) },
    };

  const { step } = item.block;
  const changed: Block = step
    ? {
        step:
          field === "title"
            ? { ...step, title: suggested }
            : { ...step, args: { ...step.args, [field]: suggested } },
      }
    : { text: suggested };
  const block = { ...item.block, ...(answer === "keep" ? keeping(item.block) : changed) };
  return { ...editing, items: items.with(items.indexOf(item), { ...item, block }) };
}
