/** A page's filter is an optional parameter whose choices are a column of an approved table. Each measure that has the column reads it. */
import { Catalog } from "../../connector/catalog";
import type { Connector } from "../../connector/client";
import type { Block, Environment, Parameter, Recipe, RecipeStep, Source } from "../../connector/protocol.gen";
import { environmentOf, sourcesOf } from "../../connector/sources";
import { queries } from "../../connector/tools";
import { spoken } from "../../values/words";
import { citedIn, isOnPage, lackOf, restsOn } from "./flow";

/** By environment. */
export type Catalogs = Map<string, Catalog>;

export async function catalogsOf(
  connector: Connector,
  recipe: Recipe,
  known: Environment[] = [],
): Promise<Catalogs> {
  const load = async (source: Source) =>
    [
      source.environment,
      new Catalog(
        (await connector.definitions(source.environment)).definitions,
        environmentOf(known, source)?.calendar,
      ),
    ] as const;
  return new Map(await Promise.all(sourcesOf(recipe).map(load)));
}

/** What the period or a reader's address has taken. */
const reserved = /^(from|to|until|days|days_so_far|period|key|previous_.*)$/;

export function pageFiltersOf({ parameters = [] }: Recipe): Parameter[] {
  return parameters.filter(({ optional, choices }) => optional && choices?.column);
}

/** The filters that could be added: the columns of the page's metrics or, before it has any, of all. */
export function filtersOnOffer(recipe: Recipe, catalogs: Catalogs): Parameter[] {
  const offered = new Map<string | undefined, Parameter>();
  for (const [environment, catalog] of catalogs) {
    const used = recipe.blocks.flatMap(({ step }) =>
      (step?.args.environment ?? recipe.environment) === environment ? (step?.args.metrics ?? []) : [],
    );
    const other = environment === recipe.environment ? undefined : environment;
    for (const metric of used.length > 0 ? used : catalog.metrics.map(({ name }) => name))
      for (const column of catalog.filtersOf(metric))
        if (!offered.has(column.name)) offered.set(column.name, parameterFor(column, recipe, other));
  }
  for (const { choices } of pageFiltersOf(recipe)) offered.delete(choices?.column);
  return [...offered.values()];
}

function parameterFor(
  column: { name: string; table: string },
  recipe: Recipe,
  environment?: string,
): Parameter {
  let name = column.name.replace(/\W|^\d/g, "_").slice(0, 32);
  if (reserved.test(name)) name = `by_${name}`;
  while (recipe.parameters?.some((other) => other.name === name)) name += "_";
  return {
    name,
    label: spoken(column.name),
    type: "text",
    value: "",
    optional: true,
    choices: { table: column.table, column: column.name, environment },
  };
}

/** Has a measure read each of the page's filters whose column it has, and no other. */
export function withPageFilters(
  step: RecipeStep,
  recipe: Recipe,
  catalog?: Catalog,
  filters = pageFiltersOf(recipe),
): RecipeStep {
  if (step.tool !== "measure" || !catalog || filters.length === 0) return step;
  const columns = catalog.columnsOf(step.args.metrics ?? []);
  const own = (step.args.where ?? []).filter(({ param }) => !filters.some(({ name }) => name === param));
  const read = filters.flatMap(({ name: param, choices }) =>
    columns.flatMap(({ name }) => (name === choices?.column ? { column: name, param } : [])),
  );
  return { ...step, args: { ...step.args, where: [...own, ...read] } };
}

export function filteredBlock(
  block: Block,
  recipe: Recipe,
  catalogs: Catalogs,
  filters?: Parameter[],
): Block {
  const { step } = block;
  const catalog = catalogs.get(step?.args.environment ?? recipe.environment);
  return step ? { ...block, step: withPageFilters(step, recipe, catalog, filters) } : block;
}

/** Applies the page's filters to the measures that an earlier version did not have. */
export function withNewMeasuresFiltered(recipe: Recipe, earlier: Recipe, catalogs: Catalogs): Recipe {
  const known = new Set(earlier.blocks.map(({ step }) => step?.id));
  const blocks = recipe.blocks.map((block) =>
    known.has(block.step?.id) ? block : filteredBlock(block, recipe, catalogs),
  );
  return { ...recipe, blocks };
}

export function unfilteredBlock(block: Block, name: string): Block {
  const { step } = block;
  const where = step?.args.where?.filter(({ param }) => param !== name);
  return step && where ? { ...block, step: { ...step, args: { ...step.args, where } } } : block;
}

/** Names what is on the page and rests on a query that does not read a parameter. */
export function beyond({ blocks }: Recipe, name: string): string[] {
  const named = new RegExp(`(?<![:\\w]):${name.replace(/\W/g, "")}\\b`);
  const ignores = (at: number) => {
    const step = blocks[at]?.step;
    if (!step || lackOf(blocks, at) || !(queries(step) || step.args.file)) return false;
    return !step.args.where?.some(({ param }) => param === name) && !named.test(step.args.sql ?? "");
  };
  const cited = citedIn(blocks);
  return blocks.flatMap((block, at) => {
    const isSeen = block.step && (isOnPage(block, cited) || cited.has(block.step.id));
    return block.step && isSeen && [at, ...restsOn(blocks, at)].some(ignores) ? block.step.title : [];
  });
}
