import { expect, test } from "vitest";
import { completeSQL } from "../../ui/code/complete";
import { Schema } from "../../ui/code/schema";
import { startersFor } from "./starters";

const schemaOf = (tables) =>
  new Schema({
    tables: Object.entries(tables).map(([name, columns]) => ({
      name,
      kind: "table",
      columns: columns.split(", ").map((column) => {
        const [name, type = "text"] = column.split(":");
        return { name, type };
      }),
    })),
  });

const shop = schemaOf({
  customers: "id, name, country",
  order_lines: "order_id, quantity",
  orders: "id, customer_id, total:numeric, placed_at:timestamp",
  'archive."Old orders"': '"Order no", total',
});

/** The texts that each completion would make, with the caret at the bar or at the end. */
function completed(text) {
  const [before, after = ""] = text.split("|");
  return completeSQL(before + after, before.length, shop).map(
    ({ name, from }) => before.slice(0, from) + name + after,
  );
}

test.each([
  ["select * from ord", ["select * from order_lines", "select * from orders"]],
  ["SELECT * FROM orders JOIN C", ["SELECT * FROM orders JOIN customers"]],
  ["select * from old", ['select * from archive."Old orders"']],
  ["select c| from orders", ["select customer_id from orders", "select customers from orders"]],
  ["select c.co| from orders join customers AS c", ["select c.country from orders join customers AS c"]],
  ["from orders o, customers c where c.n", ["from orders o, customers c where c.name"]],
  [
    'select "ord| from archive."Old orders"',
    [
      'select "Order no" from archive."Old orders"',
      'select order_lines from archive."Old orders"',
      'select orders from archive."Old orders"',
    ],
  ],
  ["select qu", ["select quantity"]],
  ["select * from orders", []],
  ["select 1 as to", []],
  ["select * from orders where note = 'to", []],
  ["select 1 -- from ord", []],
  ["select to|tal from orders", []],
])("%s", (text, expected) => expect(completed(text)).toEqual(expected));

test("a search finds tables by name before those with such a column, and says which column", () => {
  const found = (search) =>
    shop
      .search(search, 9)
      .matches.map(({ table, columns }) => [table.name, ...columns.map(({ name }) => name)].join(" "));
  expect(found("CUSTOMER")).toEqual(["customers", "orders customer_id"]);
  expect(found("orders.total")).toEqual(["orders total", 'archive."Old orders" total']);
  expect(found("nothing")).toEqual([]);
  expect(shop.search("", 2)).toMatchObject({ count: 4, matches: { length: 2 } });
});

test("starter questions use the database's own names", () => {
  expect(startersFor(shop)).toEqual([
    "How has the total of orders changed month by month?",
    "Which customers have the most orders?",
    "How many customers are there in each country?",
  ]);
  expect(
    startersFor(schemaOf({ Employee: "BirthDate:datetime", Invoice: "EmployeeId, InvoiceDate" })),
  ).toEqual([
    "How many invoice records were there each month?",
    "Which employee records have the most invoice records?",
    "What can I learn from the invoice records?",
  ]);
  expect(startersFor(schemaOf({}))).toEqual([]);
});
