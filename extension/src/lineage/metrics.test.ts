import { expect, test } from "vitest";
import { groupingOf } from "../answer/grid/grouping";
import { whyNotAdded } from "../connector/measured";
import { present } from "../document/present";
import { metricsIn } from "./metrics";

const metrics = { revenue: "revenue", refunds: "refunds", rate: "rate", revenue_change: "revenue" };
const measureWith = (more = {}) => ({
  id: "s1",
  tool: "measure",
  outcome: "ok",
  args: { dataset: "m" },
  conventions: { currency: "EUR" },
  header: { columns: ["region", "currency", ...Object.keys(metrics)] },
  measured: { step: "s1", metrics, adds: ["revenue", "refunds"], ...more },
});
const js = (code) => ({ id: "s2", tool: "run_js", outcome: "ok", args: { code } });
const mayNotAdd = (code, column) => metricsIn(column, [measureWith(), js(code)]).some(({ reason }) => reason);

test.each([
  "m.map((r) => ({ x: r.rate }))",
  'm.map((r) => ({ "x": Math.round(100 * r["rate"]) }))',
  "m.map((r) => ({ x: r.region ? Number(r.rate?.toFixed(2)) : 0 }))",
  "m.map(({ rate: x }) => ({ x }))",
  "m.map((r) => ({ y: r.rate })).map((r) => ({ x: r.y }))",
  "for (const r of m) r.x = r.rate",
  "const key = 'x'; for (const r of m) r[key] = r.rate",
  "const of = (r) => r.rate; m.map((r) => ({ x: of(r) }))",
  "m.map((r) => ({ x: r[name + '_change'] }))",
  "m.flatMap((r) => Object.entries(r).map(([name, x]) => ({ name, x })))",
  "m.map((r) => Object.fromEntries([['x', r.rate]]))",
  "for (const key in m[0]) out.push({ x: m[0][key] })",
])("a ratio is followed through %s", (code) => {
  expect(mayNotAdd(code, "x")).toBe(true);
});

test("a sum's name does not make a ratio add up, and what is made of sums alone does", () => {
  expect(mayNotAdd("m.map((r) => ({ revenue: r.rate }))", "revenue")).toBe(true);
  const beside = "m.map((r) => ({ ...r, y: r.rate, sales: r.revenue, net: r.revenue - (r.refunds ?? 0) }))";
  expect(["revenue", "sales", "net"].filter((column) => mayNotAdd(beside, column))).toEqual([]);
  expect(mayNotAdd("m.map(({ revenue }) => ({ x: twice(revenue) }))", "x")).toBe(false);
});

test("the grid sums no renamed ratio, nor a renamed amount across its currencies", () => {
  const code =
    "var n = m.map((r) => ({ region: r.region, a: r.revenue, b: r.rate, a_usd: r.revenue * fx[r.currency] }))";
  const page = { columns: ["region", "a", "b", "a_usd"], rows: [["North", 1, 2, 3]], total: 1 };
  for (const source of [{ dataset: "n" }, { step: "s2", path: [] }]) {
    const summed = (measure) => {
      const table = present(page, source, { steps: [measure, js(code)], results: {} });
      return groupingOf({ by: "region" }, table, {}, undefined).sums;
    };
    expect(summed(measureWith())).toEqual(["a"]);
    expect(summed(measureWith({ per: ["currency"] }))).toEqual([]);
  }
  const converted = [
    measureWith({ per: ["currency"] }),
    js("m.map((r) => ({ a_usd: r.revenue * fx[r.currency] }))"),
  ];
  expect(metricsIn("a_usd", converted)).toEqual([{ metric: "revenue", per: [] }]);
});

test("a rounded sum is refused with the way to mend it", () => {
  expect(whyNotAdded(measureWith({ rounded: ["rate"] }), "rate")).toContain("take the rounding out of rate");
});
