import { expect, test } from "vitest";
import { Catalog } from "../../connector/catalog";
import { completeMeasure } from "./complete";
import { chartOf } from "./steps";

function table(name, types, more) {
  const header = { columns: Object.keys(types), kinds: Object.values(types).map((type) => ({ type })) };
  return { name, shared: true, table: { header, ...more } };
}

const catalog = new Catalog([
  table(
    "sales",
    { id: "integer", at: "instant", region: "text", currency: "text", "ship to": "text", total: "decimal" },
    { key: ["id"], time: "at" },
  ),
  table("shops", { region: "text", owner: "text" }),
  { name: "revenue", shared: true, metric: { table: "sales", per: ["currency"] } },
  { name: "shop_count", shared: true, metric: { table: "shops" } },
  { name: "per_shop_revenue", shared: true, metric: { ratio: ["revenue", "shop_count"] } },
  { name: "revenue_draft", shared: false, metric: { table: "sales" } },
  { shared: true, text: "A word" },
]);

test("a metric is broken down by what all its tables have, and has a period only if they all have a time", () => {
  expect(catalog.groupsOf(["revenue"])).toEqual(["region", "ship to"]);
  expect(catalog.groupsOf(["per_shop_revenue"])).toEqual(["region"]);
  expect(["revenue", "per_shop_revenue"].map((name) => catalog.isDated([name]))).toEqual([true, false]);
});

test.each([
  ["/measure", []],
  ["/measure ", ["per_shop_revenue", "revenue", "shop_count"]],
  ["/measure m = rev", ["revenue", "per_shop_revenue"]],
  ["/measure revenue", []],
  ["/measure revenue b", []],
  ["/measure revenue, sho", ["shop_count", "per_shop_revenue"]],
  ["/measure revenue by region, sh", ['"ship to"']],
  ["/measure revenue, shop_count by ", ["region"]],
  ["/measure revenue every q", ["quarter"]],
  ["/measure revenue in last_q", ["last_quarter"]],
  ["/measure revenue where region = ", []],
  ["/measure revenue where region in ", []],
  ["/measure revenue where region = 'a and ", []],
  ["/measure revenue where region = 'a' and cu", ["currency"]],
])("%j can go on with %j", (text, names) => {
  expect(completeMeasure(text, text.length, catalog).map(({ name }) => name)).toEqual(names);
});

test("a picked measure gets the chart that its rows suit", () => {
  const chart = (args, rows, per) =>
    chartOf({ args: { dataset: "m", metrics: ["revenue"], ...args }, rows, measured: { per } });
  expect(chart({ every: "day", compare: "previous" }, 30)).toBe(
    "/chart m line period revenue,revenue_previous # Revenue by day",
  );
  expect(chart({ by: ["ship_to"] }, 4, ["currency"])).toBe(
    "/chart m bar ship_to revenue by currency # Revenue by ship to",
  );
  expect([chart({}, 1), chart({ by: ["id"] }, 51), chart({ every: "day" }, 0)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
