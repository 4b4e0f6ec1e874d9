import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { liveThread } from "../offscreen/updates";
import { answerDocument } from "./answer";
import { figuresOf } from "./document";
import { Filler } from "./filler";
import { bodyText } from "./text";

const at = "2025-03-31T22:30:00Z";
const investigation = { id: "i", title: "Sales", environment: "shop", created_at: at };
const columns = ["currency", "region", "buyers", "buyers_change"];
const header = { columns, kinds: [{}, {}, { format: "number" }, { format: "change" }] };
const measured = { step: "s1", metrics: { buyers: "buyers", buyers_change: "buyers" }, per: ["currency"] };
const rows = [
  { currency: "EUR", region: "North", buyers: 1200, buyers_change: 0.5 },
  { currency: "EUR", region: "South", buyers: 900, buyers_change: -0.25 },
  { currency: "USD", region: "South", buyers: 7, buyers_change: null },
];
const totals = [
  { currency: "EUR", buyers: 1500, buyers_change: 0.1 },
  { currency: "USD", buyers: 7, buyers_change: null },
];
const value = { row_count: 3, rows, totals };
const step = (id, tool, more) => ({
  id,
  tool,
  entry: 1,
  title: id,
  state: "ended",
  outcome: "ok",
  args: {},
  ...more,
});
const shown = { dataset: "m", columns: [{ column: "region" }, { column: "buyers", total: "sum" }] };
const steps = [
  step("s1", "measure", {
    args: { dataset: "m", by: ["region"], total: true },
    header,
    measured,
    rows: 3,
    value,
  }),
  step("s2", "render_table", { args: shown, measured }),
  step("s3", "query", { header: { columns }, rows: 3, value }),
  step("s4", "run_js", { value }),
  step("s5", "render_table", { args: { dataset: "m" } }),
  step("s6", "measure", {
    header,
    measured: { ...measured, step: "s6", filtered: "country" },
    rows: 3,
    value,
  }),
];
const table = { value: rows, layout: { columns: ["region", "buyers"] } };

function documentOf(text) {
  const thread = signal({
    ...liveThread({ investigation, entries: [], steps }),
    results: { s2: table, s5: table },
  });
  return answerDocument({ answer: { seq: 1, at, text } }, new Filler({ thread }));
}

const isApproved = (reference) => Boolean(figuresOf(documentOf(`{{${reference}}}`))[0].marks);

test("only a metric's own cells, and the tables that show them, are approved", () => {
  const approved = [
    "s1.rows[0].buyers",
    "s1.sample[1].buyers_change",
    "s1.totals[0].buyers|number:1",
    "s1.rows",
    "s1.totals",
    "s1.rows[0]",
    "s1.rows|first:1",
    "s2",
  ];
  const others = [
    "s1",
    "s1.row_count",
    "s1.rows.length",
    "s1.rows[0].region",
    "s1.rows[9].buyers",
    "s1.rows[0].buyers|sign:up/down/flat",
    "s3.rows[0].buyers",
    "s3.rows",
    "s4.rows[0].buyers",
    "s4.totals",
    "s5",
  ];
  expect([...approved, ...others].filter(isApproved)).toEqual(approved);
});

test("a bare figure has its metric's format and a sign, which one line explains", () => {
  expect(
    bodyText(documentOf("{{s1.rows[0].buyers}} ({{s1.rows[0].buyers_change}}), or {{s3.rows[0].buyers}}")),
  ).toBe("1,200 ✓ (+50.0% ✓), or 1200\n\n✓ Approved: follows the team's definition of buyers.");
});

test("a filtered figure does not pass for the whole", () => {
  expect(bodyText(documentOf("{{s6.rows[2].buyers}} of {{s1.rows[0].buyers}}")).split("\n\n")).toEqual([
    "7 ✓ of 1,200 ✓",
    "✓ Approved: follows the team's definition of buyers, filtered by country.",
    "✓ Approved: follows the team's definition of buyers.",
  ]);
});

test("a table's totals are its measure's, one for each value of per, and never a sum of its groups", () => {
  const lines = (text) =>
    bodyText(documentOf(text))
      .split("\n")
      .map((line) => line.trim().split(/ {2,}/).join("|"));
  expect(lines("{{s2}}").slice(2)).toEqual([
    "Region|Buyers",
    "North|1,200",
    "South|900",
    "South|7",
    "Total, EUR|1,500",
    "Total, USD|7",
    "",
    "✓ Approved: follows the team's definition of buyers.",
  ]);
  expect(lines("{{s1.rows}}")).toEqual(
    expect.arrayContaining(["Currency|Region|Buyers|Buyers, change", "Total, EUR|1,500|+10.0%"]),
  );
  expect(lines("{{s1.rows|first:2}}").join()).not.toContain("Total");
});
