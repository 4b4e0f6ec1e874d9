/** A card, chart or table that is made from approved metrics, and keeps in step with its measure. */
import type { Catalog } from "../../connector/catalog";
import type { Args, Recipe, RecipeStep } from "../../connector/protocol.gen";
import { spoken } from "../../values/words";
import { withBlock } from "./arrange";
import { loaderOf } from "./flow";
import { type Item, newItem, newStep } from "./items";
import { withPageFilters } from "./page-filters";
import type { Editing } from "./recipe-state";

const BEHIND = {
  render_cards: { compare: "previous" },
  render_chart: {},
  render_table: { total: true },
} satisfies Record<string, Args>;

export type Display = keyof typeof BEHIND;

/** A display and, before it, a measure that has yet to be given a metric. */
export function newMeasured(tool: Display, recipe: Recipe): Item[] {
  const measure = newStep("measure", recipe);
  const display = newStep(tool, recipe, 2);
  const dataset = `${measure.id}_rows`;
  const args = { ...BEHIND[tool], dataset, ...(measure.all_time && { compare: undefined }) };
  return [
    newItem({ step: { ...measure, show: undefined, args } }),
    newItem({ step: { ...display, args: { ...display.args, dataset } } }),
  ];
}

function titleOf({ metrics = [], by = [], every }: Args): string {
  const list = (names: string[]) => new Intl.ListFormat("en-GB").format(names);
  const groups = list(every ? [every, ...by] : by);
  const title = spoken(`${list(metrics.length > 3 ? ["key figures"] : metrics)}${groups && ` by ${groups}`}`);
  return metrics.length > 0 ? title : "Untitled";
}

/** The arguments with which a display shows all of a measure. What was chosen for a column that stays is kept. */
function showing({ tool, args: own }: RecipeStep, measure: Args, catalog: Catalog): Args {
  const { metrics = [], by = [], every, compare, total } = measure;
  const groups = [...new Set([...(every ? ["period"] : []), ...by, ...catalog.perOf(metrics)])];
  const kept = (column: string) => own.columns?.find((other) => other.column === column) ?? { column };
  if (tool === "render_cards") return { columns: metrics.map(kept) };
  if (tool === "render_table") {
    const sum = total && (every || by.length > 0) ? ("sum" as const) : undefined;
    const figures = metrics.flatMap((name) => [
      { ...kept(name), total: sum },
      ...(compare ? [kept(`${name}_previous`), kept(`${name}_change`)] : []),
    ]);
    return own.pivot ? {} : { columns: [...groups.map(kept), ...figures] };
  }
  const [x, series] = every || by.length > 0 ? groups : [];
  const second = metrics.filter((name) => own.y2?.includes(name) && name !== metrics[0]);
  const first = metrics.filter((name) => !second.includes(name));
  const turns = (own.x === "period") !== (x === "period") && (own.type === "bar" || own.type === "line");
  return {
    type: turns ? (every ? "line" : "bar") : own.type,
    x,
    series,
    y: compare && !series ? first.flatMap((name) => [name, `${name}_previous`]) : first,
    ...(second.length > 0 ? { y2: second } : { y2: undefined, y2_format: undefined }),
  };
}

/** Changes a measure. The display that is being edited follows it, and so does any other that showed all of it. */
export function withMeasure(
  editing: Editing,
  item: Item,
  change: Args,
  catalog: Catalog,
  open?: Item,
): Editing {
  const { items, recipe } = editing;
  const old = item.block.step;
  if (!old) return editing;
  const retitled = (step: RecipeStep, args: Args) =>
    step.title === titleOf(old.args) ? titleOf(args) : step.title;
  let step: RecipeStep = { ...old, args: { ...old.args, ...change }, expected: undefined };
  if (change.metrics) {
    const isDated = catalog.isDated(change.metrics);
    if (isDated !== catalog.isDated(old.args.metrics ?? [])) step.all_time = !isDated || !recipe.period;
    if (!isDated) step.args = { ...step.args, compare: undefined, every: undefined };
    step = withPageFilters(step, recipe, catalog);
  }
  step.title = retitled(step, step.args);

  const blocks = items.map(({ block }) => block);
  const followed = items.map((other, at) => {
    const display = other.block.step;
    if (other === item) return withBlock(item, { step });
    if (!display || change.where || items[loaderOf(blocks, at)] !== item) return other;
    const argsFor = (measure: Args) => ({ ...display.args, ...showing(display, measure, catalog) });
    if (other !== open && JSON.stringify(argsFor(old.args)) !== JSON.stringify(display.args)) return other;
    return withBlock(other, {
      step: { ...display, title: retitled(display, step.args), args: argsFor(step.args) },
    });
  });
  return { ...editing, items: followed };
}
