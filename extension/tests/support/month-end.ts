// A finance analyst's month-end pack on the demo's shop: what the model does, and what SQL says it should come to.
import { call, query, runJS } from "./model";

const MONTH = "strftime('%Y-%m', placed_at)";
// The shop's orders end yesterday, so on the first of a month this one has none.
const YEAR = "placed_at >= date((SELECT max(placed_at) FROM orders), 'start of month', '-11 months')";
const SALES = `orders o JOIN customers c ON c.id = o.customer_id WHERE o.deleted_at IS NULL AND NOT c.is_test AND ${YEAR}`;
const QUARTER = "strftime('%Y Q', placed_at) || ((strftime('%m', placed_at) + 2) / 3)";

const COMPUTE = `const monthOf = (o) => exact.bucket(o.placed_at, "month");
const months = [...Map.groupBy(orders, monthOf)].map(([month, all]) => ({ month, orders: all.length, revenue: exact.sum(all, "total") }));
months.forEach((m, i) => { m.growth = i ? m.revenue / months[i - 1].revenue - 1 : null });
const first = new Map(orders.toReversed().map((o) => [o.customer_id, monthOf(o)]));
const at = (month) => months.findIndex((m) => m.month === month);
const cohorts = [...Map.groupBy(orders, (o) => first.get(o.customer_id))].slice(0, 4).flatMap(([cohort, all]) =>
  [...Map.groupBy(all, (o) => at(monthOf(o)) - at(cohort))].filter(([since]) => since < 6).map(([months_since, some]) => ({
    cohort, months_since, active: new Set(some.map((o) => o.customer_id)).size / new Set(all.map((o) => o.customer_id)).size })));
({ revenue: exact.sum(orders, "total"), orders: orders.length, best: months.toSorted((a, b) => b.revenue - a.revenue)[0] })`;

export const monthEndScript = [
  [
    query(
      `SELECT customer_id, segment, total, placed_at, ${QUARTER} quarter FROM ${SALES} ORDER BY placed_at`,
      "orders",
    ),
    runJS(COMPUTE),
    call("render_table", {
      title: "Revenue by month",
      dataset: "months",
      columns: [
        { column: "month", format: "month" },
        { column: "orders", total: "sum" },
        { column: "revenue", format: "money", total: "sum" },
        { column: "growth", format: "change" },
      ],
    }),
    call("render_chart", {
      title: "Revenue and growth",
      dataset: "months",
      type: "bar",
      x: "month",
      y: "revenue",
      format: "money",
      y2: "growth",
      y2_format: "change",
    }),
    call("render_table", {
      title: "Revenue by quarter and segment",
      dataset: "orders",
      columns: [{ column: "total", format: "money", total: "sum" }],
      pivot: { rows: "quarter", columns: "segment", value: "total" },
    }),
    call("render_chart", {
      title: "Customers still buying",
      dataset: "cohorts",
      type: "heatmap",
      x: "months_since",
      y: "active",
      series: "cohort",
      format: "percent:0",
    }),
  ],
  `# Month-end pack

The shop took **{{s2.revenue|money}}** from {{s2.orders|number}} orders in twelve months. The best month was {{s2.best.month|month}}, at {{s2.best.revenue|money}}.

{{s4}}

{{s3}}

{{s5}}

Cohorts are by the month of a customer's first order in the period.

{{s6}}`,
];

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }).format;
const signed = new Intl.NumberFormat("en-US", {
  style: "percent",
  signDisplay: "exceptZero",
  minimumFractionDigits: 1,
}).format;
const monthName = new Intl.DateTimeFormat("en-US", { month: "short", year: "numeric", timeZone: "UTC" })
  .format;

/** Each table as values, for a workbook, and as a reader should see it. */
export async function monthEndFigures(shop) {
  const cents = "sum(round(total * 100))";
  const byMonth = await shop.sql(
    `SELECT ${MONTH}, count(*), ${cents} / 100, ${cents} / lag(${cents}) OVER (ORDER BY ${MONTH}) - 1 FROM ${SALES} GROUP BY 1 ORDER BY 1`,
  );
  const [[orders, revenue]] = await shop.sql(`SELECT count(*), ${cents} / 100 FROM ${SALES}`);
  const months = [
    ["Month", "Orders", "Revenue", "Growth"],
    ...byMonth.map(([month, ...rest]) => [new Date(month), ...rest.map((cell) => cell && Number(cell))]),
    ["Total", Number(orders), Number(revenue), null],
  ];

  const segments = (await shop.sql(`SELECT segment FROM ${SALES} GROUP BY 1 ORDER BY min(placed_at)`)).flat();
  const sums = [
    ...segments.map((name) => `${cents} FILTER (WHERE segment = '${name}') / 100`),
    `${cents} / 100`,
  ];
  const cells = [
    ...(await shop.sql(`SELECT ${QUARTER}, ${sums} FROM ${SALES} GROUP BY 1 ORDER BY 1`)),
    ...(await shop.sql(`SELECT 'Total', ${sums} FROM ${SALES}`)),
  ];
  const pivot = [
    ["Quarter", ...segments, "Total"],
    ...cells.map(([name, ...rest]) => [name, ...rest.map((cell) => cell && Number(cell))]),
  ];

  const shown = (rows, formats) =>
    rows.map((row, line) =>
      row.map((cell, at) =>
        cell === null
          ? line < rows.length - 1
            ? "–"
            : ""
          : typeof cell === "string"
            ? cell
            : formats(at)(cell),
      ),
    );
  const [[best, most]] = await shop.sql(
    `SELECT ${MONTH}, ${cents} / 100 FROM ${SALES} GROUP BY 1 ORDER BY 2 DESC`,
  );
  const [[fewest]] = await shop.sql(`WITH o AS (SELECT customer_id, ${MONTH} month FROM ${SALES}),
    f AS (SELECT customer_id, min(month) cohort FROM o GROUP BY 1)
    SELECT count(DISTINCT customer_id) * 100.0 / (SELECT count(*) FROM f g WHERE g.cohort = f.cohort) FROM o JOIN f USING (customer_id)
    WHERE cohort IN (SELECT DISTINCT cohort FROM f ORDER BY 1 LIMIT 4) AND month < strftime('%Y-%m', cohort || '-01', '+6 months')
    GROUP BY cohort, month ORDER BY 1`);
  const growths = byMonth.slice(1).map(([, , , growth]) => Number(growth));
  return {
    months,
    pivot,
    /** The extremes that each chart's alternative text must name. */
    charts: [
      [dollars(most), signed(Math.max(...growths)), signed(Math.min(...growths))],
      [`: ${Math.round(Number(fewest))}%`],
    ],
    tables: [shown(months, (at) => [monthName, String, dollars, signed][at]), shown(pivot, () => dollars)],
    sentence: `The shop took ${dollars(revenue)} from ${orders} orders in twelve months. The best month was ${monthName(new Date(best))}, at ${dollars(most)}.`,
  };
}
