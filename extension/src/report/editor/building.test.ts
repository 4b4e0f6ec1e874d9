import { expect, test } from "vitest";
import { Catalog } from "../../connector/catalog";
import { joined, partOf } from "./addition";
import { swapped, without } from "./arrange";
import { workOf } from "./flow";
import { newItem } from "./items";
import { newMeasured, withMeasure } from "./measures";
import { beyond, filtersOnOffer } from "./page-filters";
import { editingOf, recipeOf, withoutParameter, withPageFilter } from "./recipe-state";

const step = (id, tool, args, more = {}) => ({ step: { id, tool, title: id, args, ...more } });
const measure = (id, dataset, more = {}) => step(id, "measure", { metrics: ["revenue"], dataset }, more);
const chart = (id, dataset) => step(id, "render_chart", { dataset, x: "x" });
const snippet = (id, more = {}) => step(id, "run_js", { code: "o.length" }, more);
const recipe = (blocks, more = {}) => ({ title: "Sales", environment: "shop", blocks, ...more });
const spelt = (blocks) =>
  blocks.map(({ step, text, beside }) => (beside ? "+" : "") + (step?.id ?? text ?? "|")).join(" ");
const order = (items) => items && spelt(items.map(({ block }) => block));

test("a block moves with what it rests on, and the rows keep their shape", () => {
  const move = (blocks, upper, lower) => {
    const items = blocks.map(newItem);
    return order(swapped(items, items[upper], items[lower]));
  };
  const two = [
    measure("s1", "a"),
    chart("s2", "a"),
    measure("s3", "b"),
    { ...chart("s4", "b"), beside: true },
  ];
  expect(move(two, 1, 3)).toBe("s1 s3 s4 +s2");
  expect(move([measure("s1", "a"), chart("s2", "a"), measure("s3", "a"), chart("s4", "a")], 1, 3)).toBe(
    "s3 s4 s1 s2",
  );
  expect(move([measure("s1", "o"), chart("s2", "o"), snippet("s3"), { text: "T" }], 1, 3)).toBe("s1 T s2 s3");
  expect(move([measure("s1", "a", { show: true }), chart("s2", "a")], 0, 1)).toBeUndefined();
});

test("removing a display removes its measure, unless something else could use that", () => {
  const left = (...others) => {
    const items = [measure("s1", "a"), chart("s2", "a"), ...others].map(newItem);
    return order(without(items, items[1]));
  };
  expect(left({ text: "T", beside: true })).toBe("T");
  expect(left(chart("s3", "a"))).toBe("s1 s3");
  expect(left(snippet("s3"))).toBe("s1 s3");
  expect(left({ text: "{{s1.row_count}}" })).toBe("s1 {{s1.row_count}}");
});

test("a run serves for any wording and layout, and for no other arguments or order of snippets", () => {
  const blocks = [measure("s1", "a"), chart("s2", "a"), measure("s3", "o"), snippet("s4"), snippet("s5")];
  const done = workOf(recipe(blocks));
  const serves = (...changed) => workOf(recipe(...changed)).every((part) => done.includes(part));
  const [a, shown, o, first, second] = blocks;
  expect(
    serves([measure("s1", "a", { title: "New", show: true }), { text: "T" }, o, { ...shown, beside: true }]),
  ).toBe(true);
  expect(serves([a, shown, o, second, first])).toBe(false);
  expect(serves([a, o, first, shown])).toBe(false);
  expect(serves([measure("s1", "a", { all_time: true })])).toBe(false);
  expect(serves(blocks, { period: { name: "today" } })).toBe(false);
});

test("a display follows its measure, and a page's filter follows the metrics", () => {
  const table = (name, columns, time) => ({ name, shared: true, table: { time, header: { columns } } });
  const metric = (name, table, per) => ({ name, shared: true, metric: { table, per } });
  const catalog = new Catalog([
    table("sales", ["day", "region", "from", "currency"], "day"),
    table("stock", ["depot"]),
    metric("revenue", "sales", ["currency"]),
    metric("units", "stock"),
  ]);
  const catalogs = new Map([["shop", catalog]]);
  let state = editingOf({ recipe: recipe([], { period: { name: "last_month" } }), offers: [] });
  const offered = filtersOnOffer(recipeOf(state), catalogs);
  expect(offered.map(({ name }) => name)).toEqual(["region", "by_from", "currency", "depot"]);
  state = withPageFilter(
    { ...state, items: newMeasured("render_chart", recipeOf(state)) },
    offered[0],
    catalogs,
  );
  const change = (args) => {
    state = withMeasure(state, state.items[0], args, catalog, state.items[1]);
    return recipeOf(state).blocks.map(({ step }) => step);
  };

  change({ metrics: ["revenue"] });
  expect(change({ every: "month" })).toMatchObject([
    { args: { where: [{ column: "region", param: "region" }] } },
    { title: "Revenue by month", args: { type: "line", x: "period", y: ["revenue"], series: "currency" } },
  ]);
  expect(beyond(recipeOf(state), "region")).toEqual([]);
  expect(recipeOf(withoutParameter(state, offered[0])).blocks[0].step.args.where).toEqual([]);

  expect(change({ metrics: ["units"], by: ["depot"] })).toMatchObject([
    { all_time: true, args: { where: [], every: undefined } },
    { args: { type: "bar", x: "depot", y: ["units"], series: undefined } },
  ]);
  expect(beyond(recipeOf(state), "region")).toEqual(["Units by depot"]);
});

test("an addition brings only what it rests on, under new IDs and names", () => {
  const period = { name: "last_week" };
  const draft = recipe(
    [measure("s1", "a"), measure("s2", "o"), chart("s3", "o"), snippet("s4"), { text: "T" }],
    { period },
  );
  const report = recipe([measure("s1", "o")], { last_step: 6 });

  const charted = joined(report, partOf(draft, ["{{s3}}"]));
  expect(charted.blocks.map(({ step }) => [step.id, step.args.dataset, step.all_time])).toEqual([
    ["s1", "o", true],
    ["s7", "o_s7", undefined],
    ["s8", "o_s7", undefined],
  ]);
  expect(charted.period).toEqual(period);
  expect(spelt(joined(report, partOf(draft, ["{{s4.top}}"])).blocks)).toBe("s1 | s7 s8 s9 {{s9.top}}");
  expect(partOf(draft, ["{{s1.rows}}"]).blocks).toMatchObject([{ step: { id: "s1", show: true } }]);

  const part = { ...partOf(draft, ["{{s3}}"]), key: "acme", parameters: [{ name: "least", value: "1" }] };
  expect(() => joined({ ...report, environment: "crm" }, part)).toThrow(
    "from shop, tenant acme, and that report reads crm",
  );
  expect(() => joined({ ...report, key: "bolt" }, part)).toThrow("reads shop, tenant bolt");
  expect(() => joined({ ...report, parameters: [{ name: "least", value: "2" }] }, part)).toThrow(
    "value of least",
  );
});
