import { expect, test } from "vitest";
import { typedForm } from "../../connector/typed";
import { commandOf, completions } from "../chat/typed";
import { successors, turnsOf } from "./turns";

const usage = { input: 10, cached: 4, output: 1 };

test("a turn hides a corrected reply, joins wordless steps and counts every request", () => {
  const entries = [
    { kind: "question", text: "Why?" },
    { kind: "reply", text: "", usage },
    { kind: "reply", text: " ", usage },
    { kind: "reply", text: "{{s9}}", usage },
    { kind: "correction", text: "There is no s9." },
    { kind: "reply", text: "{{s2}}", usage },
    { kind: "typed", text: "/js 1" },
  ].map((entry, seq) => ({ ...entry, seq }));
  const steps = [1, 2, 6].map((entry, at) => ({ id: `s${at + 1}`, entry }));
  expect(turnsOf(entries, steps)).toEqual([
    {
      seq: 0,
      blocks: [{ entry: entries[0] }, { steps: steps.slice(0, 2), typed: false }, { entry: entries[5] }],
      answer: "{{s2}}",
      usage: { input: 40, cached: 16, output: 4 },
    },
    { seq: 6, blocks: [{ entry: entries[6] }, { steps: [steps[2]], typed: true }] },
  ]);
});

test("a step's successor is the last to run it again or to bind its dataset", () => {
  const step = (id, tool, more) => ({ id, tool, outcome: "ok", args: { dataset: "orders" }, ...more });
  const steps = [
    step("s1", "query"),
    step("s2", "render_chart"),
    step("s3", "query"),
    step("s4", "render_chart", { recomputes: "s2" }),
    step("s5", "render_chart", { recomputes: "s4" }),
    step("s6", "query", { outcome: "failed" }),
  ];
  expect(Object.fromEntries(successors(steps))).toEqual({ s1: "s3", s2: "s5", s4: "s5" });
});

test("a step can be typed again", () => {
  const chart = { dataset: "o", type: "line", x: "order month", y: ["a", "by"], series: "shipper" };
  expect(typedForm({ tool: "render_chart", args: chart })).toBe(
    '/chart o line "order month" a,"by" by shipper',
  );
  const formats = { y: ["a"], format: "money", y2: ["with"], y2_format: "change" };
  expect(typedForm({ tool: "render_chart", args: { ...chart, ...formats } })).toBe(
    '/chart o line "order month" a as money with "with" as change by shipper',
  );
  expect(typedForm({ tool: "query", args: { sql: "SELECT 1", dataset: "o" } })).toBe("/sql o = SELECT 1");
  expect(typedForm({ tool: "find_tables", args: {} })).toBeUndefined();
});

test("commands are offered until one is whole", () => {
  expect(["", "/", "/c", "/js ", "a"].map((draft) => completions(draft).length)).toEqual([0, 7, 2, 0, 0]);
  expect(["/js", "/js\n1", "/json "].map((draft) => commandOf(draft)?.name)).toEqual([
    undefined,
    "/js",
    undefined,
  ]);
});

test("with several environments, a query is offered for each", () => {
  const names = (draft) => completions(draft, ["app", "billing"]).map(({ name }) => name);
  expect([names("/s"), names("/sql@b"), names("/j")]).toEqual([
    ["/sql@app", "/sql@billing"],
    ["/sql@billing"],
    ["/js"],
  ]);
  expect(commandOf("/sql@billing SELECT 1")?.name).toBe("/sql");
});
