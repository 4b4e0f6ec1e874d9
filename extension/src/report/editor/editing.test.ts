import { expect, test } from "vitest";
import { unfilled } from "../periods";
import { changesBetween } from "./difference";
import { valueFrom } from "./filters";
import { newStep } from "./items";
import { editingOf, recipeOf, withoutSteps, withPeriodFollowed, withRecipe } from "./recipe-state";
import { withDatesTaken, withDatesTakenBack } from "./suggested-dates";

const step = (id, tool, args, more = {}) => ({ step: { id, tool, title: "Step", args, ...more } });
const editing = (blocks, more = {}, offers = []) =>
  editingOf({ recipe: { title: "Sales", blocks, ...more }, offers });
const argsOf = (state) => recipeOf(state).blocks.map(({ step }) => step.args);
const edited = (state, at, args) => {
  const item = state.items[at];
  const block = { step: { ...item.block.step, args } };
  return { ...state, items: state.items.with(at, { ...item, block, rewritten: "code" in args }) };
};

test("a new step is numbered past every step that the report has had", () => {
  const blocks = [step("s1", "query", {}), step("s4", "run_js", {})];
  const next = (state) => newStep("query", recipeOf(state)).id;
  expect(next(editing(blocks, { last_step: 9 }))).toBe("s10");
  expect(next(withoutSteps(editing(blocks), ["s4"]))).toBe("s5");
  expect(next(withRecipe(editing(blocks), { blocks: blocks.slice(0, 1) }))).toBe("s5");
});

test("taking the dates back restores an untouched query exactly, and keeps the edits of another", () => {
  const original = "SELECT 1 WHERE d >= DATE '2024-02-01' AND d < '2024-03-01'";
  const moving = "SELECT 1 WHERE d >= CAST(:from AS DATE) AND d < :until";
  const february = { name: "custom", from: "2024-02-01", to: "2024-02-29" };
  const first = editing(["s1", "s2"].map((id) => step(id, "query", { sql: original })));
  const taken = withDatesTaken(first, {
    period: february,
    written_for: february,
    sql: { s1: moving, s2: moving },
  });
  expect(argsOf(taken)).toEqual([{ sql: moving }, { sql: moving }]);

  const back = withDatesTakenBack(edited(taken, 1, { sql: `${moving} AND n > :total AND note <> 'a:to'` }));
  expect(argsOf(back)).toEqual([
    { sql: original },
    {
      sql: "SELECT 1 WHERE d >= CAST('2024-02-01' AS DATE) AND d < '2024-03-01' AND n > :total AND note <> 'a:to'",
    },
  ]);
  expect(back.recipe).toEqual(first.recipe);
});

test("only the queries before an edited snippet lose expectations, and only those that no later step names", () => {
  const expected = { columns: ["id", "paid", "total", "net (€)", "größe"] };
  const state = editing([
    step("s1", "query", { sql: "SELECT id, paid" }, { expected }),
    step("s2", "run_js", { code: "r.paid" }),
    step("s3", "render_chart", { y: ["total"] }),
    step("s4", "query", { sql: "SELECT id, paid" }, { expected }),
  ]);
  const columnsOf = (state) => recipeOf(state).blocks.flatMap(({ step }) => step.expected ?? []);
  expect(columnsOf(state)).toEqual([expected, expected]);
  expect(
    columnsOf(edited(state, 1, { code: 'r.paid_in_full + r["net (€)"] + r.übergröße + r.valid' })),
  ).toEqual([{ columns: ["total", "net (€)"] }, expected]);
});

test("a query that follows the report's period takes its snippets along, and no other query's", () => {
  const period = { name: "last_week", from: "2025-03-03", to: "2025-03-09" };
  const state = editing(
    ["query", "run_js", "query", "run_js"].map((tool, at) => step(`s${at + 1}`, tool, { period })),
  );
  const followed = withPeriodFollowed(state, state.items[0]);
  expect(argsOf(followed)).toEqual([{}, {}, { period }, { period }]);
  expect(followed.recipe.period).toEqual({ name: "last_week" });
});

test("a proposal shows what it adds, removes and reorders, and text that was left out stays on offer", () => {
  const before = editing(
    [step("s1", "run_js", { code: "a\nb" }), step("s2", "query", { sql: "gone" }), { text: "Same" }],
    {},
    [{ before: 3, text: "Aside", typed: [] }],
  );
  const after = { title: "Sales", blocks: [step("s1", "run_js", { code: "b\na" }), { text: "Same\nMore" }] };
  expect(changesBetween(recipeOf(before), after)).toEqual([
    { part: "Calculation s1", removed: "Title: Step\na\nb", added: "Title: Step\nb\na" },
    { part: "Text 1", removed: "", added: "More" },
    { part: "Query s2", removed: "Title: Step\ngone", added: "" },
  ]);
  expect(withRecipe(before, after).items.at(-1)).toMatchObject({ kept: false, block: { text: "Aside" } });
});

test("a title that has not been run names each of its blanks", () => {
  expect(unfilled("{{key}}: {{period}} and {{ previous_period }}, {{params.min_total}}")).toBe(
    "[key]: [period] and [previous period], [min_total]",
  );
});

test("a filter's value is read by its column's type", () => {
  expect(valueFrom(" 007 ", "=", "text")).toBe("007");
  expect(valueFrom("1.50", ">", "decimal")).toBe(1.5);
  expect(valueFrom("TRUE", "=", "boolean")).toBe(true);
  expect(valueFrom("Smith, J\n\n12\n007\n", "not in")).toEqual(["Smith, J", 12, "007"]);
  expect(valueFrom("x", "is null")).toBeUndefined();
});
