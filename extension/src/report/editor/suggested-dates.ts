import type { DateSuggestion, RecipeStep } from "../../connector/protocol.gen";
import type { Item } from "./items";
import type { Editing } from "./recipe-state";

export function withDatesTaken({ recipe, items }: Editing, suggestion: DateSuggestion): Editing {
  const { period, written_for, sql } = suggestion;
  return {
    recipe: { ...recipe, period, written_for },
    items: withSQL(items, ({ id }) => sql[id]),
    dates: { suggestion, before: { recipe, items } },
  };
}

/** Takes back the suggestion and no other edit. A query that has been edited since gets its dates in the place of their names. */
export function withDatesTakenBack(editing: Editing): Editing {
  if (!editing.dates) return editing;
  const { suggestion, before } = editing.dates;
  const { from = "", to = "" } = suggestion.written_for;
  const until = new Date(Date.parse(to) + 86_400_000).toISOString().slice(0, 10);
  const days = { from, to, until };
  const items = withSQL(editing.items, ({ id, args: { sql } }) => {
    if (!(id in suggestion.sql)) return undefined;
    return sql === suggestion.sql[id]
      ? before.items.find(({ block }) => block.step?.id === id)?.block.step?.args.sql
      : sql?.replace(/(?<![:\w']):(from|to|until)\b/g, (_, name: keyof typeof days) => `'${days[name]}'`);
  });
  const { period, written_for } = before.recipe;
  return { recipe: { ...editing.recipe, period, written_for }, items };
}

function withSQL(items: Item[], sqlOf: (step: RecipeStep) => string | undefined): Item[] {
  return items.map((item) => {
    const { step } = item.block;
    const sql = step && sqlOf(step);
    return step && sql
      ? { ...item, block: { ...item.block, step: { ...step, args: { ...step.args, sql } } } }
      : item;
  });
}
