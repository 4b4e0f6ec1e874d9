import { expect, test } from "vitest";
import { draftOf, formOf, formOfQuery } from "./form";
import { awaited, findings, matching, waiting } from "./listing";

const source = { environment: "shop" };
const fromQuery = (sql, columns, more = {}) =>
  formOfQuery(
    { title: "Paid orders", args: { sql }, header: { columns }, definitions: [{ name: "sales" }], ...more },
    source,
  );

test.each([
  ["WHERE paid AND o.at >= :from AND o.at < :until", "WHERE paid"],
  ["WHERE o.at >= :from AND o.at < :until AND paid", "WHERE paid"],
  ["where a and o.at>=:from\n  and o.at<:until and b", "where a and b"],
  ["WHERE o.at >= :from AND o.at < :until ORDER BY 1;", " ORDER BY 1"],
])("a query becomes a table without its period: %s", (clause, left) => {
  const form = fromQuery(`-- Paid orders\nSELECT o.id, o.at FROM orders o ${clause}`, ["id", "at"]);
  expect(form).toMatchObject({ kind: "table", name: "paid_orders", time: "at" });
  expect(form.sql).toBe(`SELECT o.id, o.at FROM orders o ${left}`);
});

test("any other use of the period stays, for the connector to refuse", () => {
  const sql = "SELECT id FROM orders WHERE placed >= :from AND shipped < :until";
  expect(fromQuery(sql, ["id"])).toMatchObject({ sql, time: "" });
});

test("only one figure over a whole approved table becomes a metric", () => {
  const sql = "SELECT round(sum(total), 2) AS takings FROM sales WHERE at >= :from AND at < :until";
  expect(fromQuery(sql, ["takings"], { title_template: "Takings in {{period}}" })).toMatchObject({
    kind: "metric",
    name: "takings",
    text: "Takings",
    table: "sales",
    value: "round(sum(total), 2)",
  });
  expect(fromQuery("SELECT sum(total) FROM sales WHERE paid", ["sum"]).kind).toBe("table");
  expect(fromQuery("SELECT sum(total) FROM orders", ["sum"]).kind).toBe("table");
  expect(fromQuery("SELECT sum(total), count(*) FROM sales", ["sum", "count"]).kind).toBe("table");
});

const ratio = { id: "r", name: "average", text: "", metric: { ratio: ["net_revenue", "n"], per: [] } };
const metric = {
  id: "m",
  name: "net_revenue",
  text: "After refunds",
  metric: { table: "sales", value: "sum(total)", format: "money:EUR", per: ["currency", "unit"] },
};
const table = {
  id: "t",
  name: "sales",
  text: "Orders that count",
  table: { sql: "SELECT * FROM orders", key: ["shop", "id"], time: "at", replaces: ["orders"] },
};

test.each([ratio, metric, table])("$name comes out of its form as it went in", (definition) => {
  expect(draftOf(formOf(definition, source))).toEqual({ ...definition, ...source });
  expect(draftOf(formOf({ ...definition, shared: true }, source)).id).toBeUndefined();
});

test("drafts wait in an order in which they can be approved", () => {
  const word = { text: "Active means…", proposed: true };
  const all = [word, ratio, { text: "Mine" }, metric, table];
  expect(waiting(all)).toEqual([table, metric, ratio, word]);
  expect([awaited(ratio, all), awaited(metric, all), awaited(table, all)]).toEqual([
    metric,
    table,
    undefined,
  ]);
  expect(awaited(metric, [...all, { ...table, shared: true }])).toBeUndefined();
});

test("a search needs all of its words, in a name, a meaning or the SQL", () => {
  expect(matching(" Refunds net revenue", [ratio, metric, table])).toEqual([metric]);
  expect(matching("from orders", [ratio, metric, table])).toEqual([table]);
});

test("a table with no key claims no proof, and one that has grown says so", () => {
  const replaced = [
    { name: "orders", rows: 1000, left_out: -200 },
    { name: "lines", rows: 1200, left_out: 0 },
  ];
  expect(findings([], { rows: 1200, replaced })).toEqual([
    "It has 1,200 rows. With no key, nothing proves that no row is repeated.",
    "It has 200 more than the 1,000 rows of orders. Check that no join repeats a row.",
    "It leaves out none of the 1,200 rows of lines.",
  ]);
});
