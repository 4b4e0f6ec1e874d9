import { expect, test } from "vitest";
import { findReferences } from "../values/references";
import { editionsOf, replaysOf } from "./editions";
import { resolve } from "./resolve";

const step = (id, more) => ({ id, state: "ended", outcome: "ok", ...more });

function lookUp(text, steps, results = {}) {
  const found = resolve(findReferences(text)[0], { steps, results });
  return found.kind === "value" ? [found.step.id, found.value] : found.kind;
}

test("a live result comes before the stored value, and no figure comes from another run", () => {
  const steps = [
    step("s1", { value: { n: 1 }, withheld: true }),
    step("s2", { recomputes: "s1", withheld: true }),
  ];
  const later = { s2: { value: { n: 3, secret: 4 } } };
  expect(lookUp("{{s1.n}}", steps, { ...later, s1: { value: { n: 2 } } })).toEqual(["s1", 2]);
  expect(lookUp("{{s1.n}}", steps, later)).toEqual(["s1", 1]);
  expect(lookUp("{{s1.secret}}", steps, later)).toBe("gone");
  expect(lookUp("{{s1}}", steps, later)).toBe("gone");
});

test("an answer has an edition for each later replay, whether or not its steps succeeded", () => {
  const entries = ["reply", "typed", "reply", "typed", "typed"].map((kind, at) => ({
    seq: at + 1,
    kind,
    text: "{{s1}}",
  }));
  const steps = [
    step("s1", { entry: 1 }),
    step("s2", { entry: 2, recomputes: "s1" }),
    step("s3", { entry: 4, recomputes: "s1", outcome: "failed" }),
    step("s4", { entry: 5, recomputes: "s1", edited: true }),
  ];
  const editions = editionsOf(entries[2], steps, replaysOf({ entries, steps }));
  expect(editions.map(({ entry, steps, supersedes }) => [entry.seq, steps.s1, supersedes])).toEqual([
    [3, "s2", undefined],
    [4, "s3", false],
    [5, "s4", true],
  ]);
});

test("a replay that lacks a cited step is no edition, and the period's step is cited by its words", () => {
  const entries = [1, 2, 3].map((seq) => ({ seq, text: "{{s2}} in {{period}}", period_step: "s1" }));
  const steps = [
    step("s1", { entry: 1 }),
    step("s2", { entry: 1 }),
    step("s3", { entry: 2, recomputes: "s2" }),
    step("s4", { entry: 3, recomputes: "s1" }),
    step("s5", { entry: 3, recomputes: "s2" }),
  ];
  expect(editionsOf(entries[0], steps, replaysOf({ entries, steps })).map(({ steps }) => steps)).toEqual([
    { s1: "s1", s2: "s2" },
    { s1: "s4", s2: "s5" },
  ]);
});

test("a sample that the model read can be cited when the panel has the whole result", () => {
  const steps = [step("s1", { tool: "query", value: { sample: [1] }, withheld: true })];
  expect(lookUp("{{s1.sample[0]}}", steps, { s1: { value: { rows: [1, 2] } } })).toEqual(["s1", 1]);
});

test("a first row can be cited however many rows a later run has", () => {
  const cite = (text, rows, value) => lookUp(text, [step("s1", { tool: "query", rows })], { s1: { value } });
  expect(cite("{{s1.rows[0]}}", 300, { sample: [7] })).toEqual(["s1", 7]);
  expect(cite("{{s1.rows}}", 300, { sample: [7] })).toBe("broken");
  expect(cite("{{s1.rows[0].total}}", 0, { rows: [] })).toEqual(["s1", null]);
});

test("the first rows of a large result come from its sample, if that has as many", () => {
  const steps = [step("s1", { tool: "query", rows: 900, value: { sample: [1, 2, 3] } })];
  expect(lookUp("{{s1.rows|first:3}}", steps)).toEqual(["s1", [1, 2, 3]]);
  expect(lookUp("{{s1.rows|first:4}}", steps)).toBe("broken");
  expect(lookUp("{{s1.rows}}", steps)).toBe("broken");
});

test("a value of null is a value", () => {
  expect(lookUp("{{s1}}", [step("s1", { withheld: true })], { s1: { value: null } })).toEqual(["s1", null]);
});

test("what no run could give is broken, not gone", () => {
  expect(lookUp("{{s2}}", [step("s1")])).toBe("broken");
  expect(lookUp("{{s1.b}}", [step("s1", { value: { a: 1 } })])).toBe("broken");
  expect(lookUp("{{s1.b}}", [step("s1", { withheld: true })], { s1: { value: { a: 1 } } })).toBe("broken");
  expect(lookUp("{{s1}}", [step("s1", { outcome: "killed", withheld: true })])).toBe("broken");
  expect(lookUp("{{s1}}", [{ id: "s1", state: "running" }])).toBe("waiting");
});
