import { CompletionContext } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { offersAt, syntaxOf } from "./languages";
import { Schema } from "./schema";
import { approvedTables } from "./schemas";

const stateOf = (doc, names) => EditorState.create({ doc, extensions: syntaxOf(names) });

function offered(doc, names) {
  const found = offersAt(new CompletionContext(stateOf(doc, names), doc.length, false), names);
  return found?.options.map(({ label }) => label) ?? [];
}

test.each([
  ["/js or", ["orders"]],
  ["/js const ordered = 1; or", ["orders", "ordered"]],
  ["ex", ["exact"]],
  ["exact.me", ["mean", "median"]],
  ["orders", []],
  ["row.or", []],
  ['/js "or', []],
  ["// or", []],
])("in a snippet, %s", (doc, expected) =>
  expect(offered(doc, { language: "js", datasets: ["orders"] })).toEqual(expected),
);

test("SQL is offered approved tables and their columns, and no draft", () => {
  const table = { header: { columns: ["net"] } };
  const tables = approvedTables([
    { name: "paid_orders", shared: true, table },
    { name: "paid_draft", table },
  ]);
  const names = { language: "sql", schema: new Schema({ tables }) };
  expect(offered("/sql SELECT * FROM pa", names)).toEqual(["paid_orders"]);
  expect(offered("SELECT * FROM paid_orders p WHERE p.", names)).toEqual(["net"]);
});

test("SQL is read in its engine's dialect", () => {
  const lastNode = (engine) => {
    const state = stateOf("SELECT 1 # note", { language: "sql", schema: new Schema({ engine, tables: [] }) });
    return syntaxTree(state).resolveInner(state.doc.length, -1).name;
  };
  expect([lastNode("mysql"), lastNode("postgres")]).toEqual(["LineComment", "Identifier"]);
});
