import type { Block, Draft, Recipe, RecipeStep } from "../../connector/protocol.gen";

/** A block in the editor. One that was offered is saved only if it is kept. */
export interface Item {
  key: string;
  block: Block;
  kept: boolean;
  /** What an offered paragraph typed and did not cite. */
  typed?: string[];
  /** Its step reads the sandbox, and has been changed. See `withColumnsStillNamed`. */
  rewritten?: boolean;
}

export function newItem(block: Block): Item {
  return { key: crypto.randomUUID(), block, kept: true };
}

export function itemsOf({ recipe, offers }: Pick<Draft, "recipe" | "offers">): Item[] {
  const offered = (at: number): Item[] =>
    offers
      .filter(({ before }) => Math.min(before, recipe.blocks.length) === at)
      .map(({ text, typed }) => ({ ...newItem({ text }), kept: false, typed }));
  return [
    ...recipe.blocks.flatMap((block, at) => [...offered(at), newItem(block)]),
    ...offered(recipe.blocks.length),
  ];
}

const BLANKS = {
  query: { title: "Query", args: {}, show: true },
  measure: { title: "Measure", args: {}, show: true },
  run_js: { title: "Calculation", args: {}, show: true },
  render_chart: { title: "Chart", args: { type: "bar" } },
  render_table: { title: "Table", args: {} },
} satisfies Record<string, Partial<RecipeStep>>;

/** The highest number that a recipe has ever given to a step, or cites. */
export function lastStepOf({ last_step = 0, blocks }: Recipe): number {
  const used = blocks.flatMap(
    ({ step, text }) => step?.id.slice(1) ?? text?.match(/(?<=\{\{ *s)\d{1,8}\b/g) ?? [],
  );
  return Math.max(last_step, ...used.map(Number));
}

/** No number is given twice, so that a new step cannot inherit a removed one's references or alerts. */
export function newStep(tool: keyof typeof BLANKS, recipe: Recipe): Item {
  const days = tool === "measure" && !recipe.period && { all_time: true };
  return newItem({ step: { id: `s${lastStepOf(recipe) + 1}`, tool, ...BLANKS[tool], ...days } });
}
