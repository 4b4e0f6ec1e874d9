// A shared report of six cards and two charts over the seeded orders, with a period and a drop-down.
import type { Connector } from "./connector";
import { define } from "./definitions";

export const FIGURES = {
  revenue: ["sum(total)", "money"],
  order_count: ["count(*)", "number"],
  average_order: ["avg(total)", "money"],
  largest_order: ["max(total)", "money"],
  late_orders: ["count(CASE WHEN settled_at > due_at THEN 1 END)", "number"],
  still_owed: ["sum(CASE WHEN settled_at IS NULL THEN total END)", "money"],
};

const DEFINITIONS = [
  `[tables.sales]
  about = "Orders that count"
  sql = "SELECT id, customer, shipper, total, placed_at, due_at, settled_at FROM orders"
  key = ["id"]
  time = "placed_at"`,
  ...Object.entries(FIGURES).map(
    ([name, [value, format]]) =>
      `[metrics.${name}]\nabout = "As finance reports it"\ntable = "sales"\nvalue = "${value}"\nformat = "${format}"`,
  ),
].join("\n\n");

/** Calls the API as a user who owns reports or schedules. */
export async function ownerOf(connector: Connector, user = "finance") {
  const headers = { Authorization: `Bearer ${await connector.token("--user", user)}` };
  const call = async (method: string, path: string, body: object) => {
    const response = await fetch(connector.address + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const share = async (recipe: object): Promise<string> => {
    const { id } = (await call("POST", "/v1/reports", recipe)).summary;
    await call("PATCH", `/v1/reports/${id}`, { shared: true });
    return id;
  };
  return { call, share };
}

/** Approves the metrics, and gives the recipe. */
export async function sixFigures(connector: Connector, period: string | object) {
  await define(connector, DEFINITIONS);
  const where = [{ column: "shipper", param: "shipper" }];
  const better = (column: string) => (/late|owed/.test(column) ? "lower" : "higher");
  const metrics = Object.keys(FIGURES);
  const steps: [tool: string, title: string, args: object, beside?: boolean][] = [
    ["measure", "Totals", { metrics, where, compare: "previous", dataset: "totals" }],
    ["measure", "Weeks", { metrics: ["revenue"], where, every: "week", dataset: "weeks" }],
    ["measure", "Shippers", { metrics: ["revenue"], where, by: ["shipper"], dataset: "shippers" }],
    [
      "render_cards",
      "Key figures",
      { dataset: "totals", columns: metrics.map((column) => ({ column, better: better(column) })) },
    ],
    ["render_chart", "Revenue by week", { dataset: "weeks", type: "line", x: "period", y: ["revenue"] }],
    [
      "render_chart",
      "Revenue by shipper",
      { dataset: "shippers", type: "bar", x: "shipper", y: ["revenue"] },
      true,
    ],
  ];
  return {
    reckon_report: 5,
    title: "Sales in {{period}}",
    environment: "shop",
    period,
    parameters: [
      {
        name: "shipper",
        type: "text",
        value: "",
        optional: true,
        choices: { table: "sales", column: "shipper" },
      },
    ],
    blocks: steps.map(([tool, title, args, beside], at) => ({
      step: { id: `s${at + 1}`, tool, title, args },
      beside,
    })),
  };
}
