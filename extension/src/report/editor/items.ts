import { type Block, type Draft, type Recipe, type RecipeStep, tools } from "../../connector/protocol.gen";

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

export function nameOf({ block: { step, reset }, kept }: Item): string {
  if (step) return `${tools[step.tool]?.noun ?? step.tool} ${step.id}`;
  return reset ? "Reset of the sandbox" : kept ? "Text" : "Text, left out";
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
  measure: { title: "Untitled", args: {}, show: true },
  run_js: { title: "Calculation", args: {}, show: true },
  render_chart: { title: "Untitled", args: { type: "bar" } },
  render_table: { title: "Untitled", args: {} },
  render_cards: { title: "Untitled", args: {} },
} satisfies Record<string, Partial<RecipeStep>>;

/** The highest number that a recipe has ever given to a step, or cites. */
export function lastStepOf({ last_step = 0, blocks }: Recipe): number {
  const used = blocks.flatMap(
    ({ step, text }) => step?.id.slice(1) ?? text?.match(/(?<=\{\{ *s)\d{1,8}\b/g) ?? [],
  );
  return Math.max(last_step, ...used.map(Number));
}

/** No number is given twice, so that a new step cannot inherit a removed one's references or alerts. */
export function newStep(tool: keyof typeof BLANKS, recipe: Recipe, nth = 1): RecipeStep {
  const days = tool === "measure" && !recipe.period && { all_time: true };
  return { id: `s${lastStepOf(recipe) + nth}`, tool, ...BLANKS[tool], ...days };
}
