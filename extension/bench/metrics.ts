// The definitions and the SQL of the benchmark's rows about metrics.

const VALUES = {
  order_count: "count(*)",
  revenue: "sum(total)",
  largest_order: "max(total)",
  mean_order: "avg(total)",
  late_count: "count(CASE WHEN settled_at > due_at THEN 1 END)",
  open_amount: "sum(CASE WHEN settled_at IS NULL THEN total END)",
};

export const SIX_METRICS = Object.keys(VALUES);

const table = (name: string, condition: string) => `[tables.${name}]
about = "Orders that count towards the figures of the business, which are those where ${condition}"
sql = "SELECT id, customer, shipper, total, placed_at, due_at, settled_at FROM orders WHERE ${condition}"
key = ["id"]
time = "placed_at"`;

const metric = (name: string, table: string, value: string) => `[metrics.${name}]
about = "The ${name.replaceAll("_", " ")} as finance reports it, with shipping and before any refund"
table = "${table}"
value = "${value}"`;

export const SALES = [
  table("sales", "total > 10"),
  ...Object.entries(VALUES).map(([name, value]) => metric(name, "sales", value)),
].join("\n\n");

/** 20 tables, with nine metrics of each. */
export const TWO_HUNDRED = Array.from({ length: 20 }, (_, n) => [
  table(`sales_over_${n}`, `total > ${n}`),
  ...Array.from({ length: 9 }, (_, m) =>
    metric(`${SIX_METRICS[m % 6]}_${n}_${m}`, `sales_over_${n}`, Object.values(VALUES)[m % 6]),
  ),
])
  .flat()
  .join("\n\n");

/** As an analyst would write it: one pass over the rows, and a window for the month before. */
export function byHand(from: string, until: string) {
  const compared = SIX_METRICS.map(
    (name) =>
      `${name}, lag(${name}) OVER w AS ${name}_previous, (${name} - lag(${name}) OVER w) * 1.0 / nullif(lag(${name}) OVER w, 0) AS ${name}_change`,
  );
  return `WITH months AS (
      SELECT date_trunc('month', placed_at)::date AS month, ${Object.entries(VALUES)
        .map(([name, value]) => `${value} AS ${name}`)
        .join(", ")}
      FROM orders WHERE total > 10 AND placed_at >= date '${from}' - interval '1 month' AND placed_at < '${until}' GROUP BY 1)
    SELECT * FROM (SELECT month, ${compared.join(", ")} FROM months WINDOW w AS (ORDER BY month)) compared WHERE month >= '${from}' ORDER BY month`;
}
