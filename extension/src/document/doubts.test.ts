import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { lineageOf } from "../lineage/lineage";
import { liveThread } from "../offscreen/updates";
import { answerDocument } from "./answer";
import { Filler } from "./filler";
import { bodyText } from "./text";

const at = "2025-03-31T22:30:00Z";
const investigation = { id: "i", title: "Freight", environment: "shop", created_at: at };
const query = (dataset, more = {}) => ({ tool: "query", args: { dataset }, ...more });
const js = (code, more = {}) => ({ tool: "run_js", args: { code }, ...more });
const table = (dataset) => ({ tool: "render_table", args: { dataset } });
const numbered = (steps) =>
  steps.map((step, n) => ({
    id: `s${n + 1}`,
    entry: 1,
    title: "Step",
    state: "ended",
    outcome: "ok",
    ...step,
  }));

test.each([
  ["a dataset that it spells", [js("a.length")], "s1 s3"],
  [
    "nothing that is only a column, a key, text or a parameter",
    [js("({ a: b.map((a) => a.a), c: 'a' }) // a")],
    "s2 s3",
  ],
  ["a closing object's shorthand", [js("{ a, b }")], "s1 s2 s3"],
  ["a template's expression", [js("`$" + "{a.length}`")], "s1 s3"],
  ["an earlier snippet's name", [js("const { length: n } = a"), js("n * 2")], "s1 s3 s4"],
  ["a name that was assigned", [js("if (a) { n = 1 }"), js("globalThis.m = n"), table("m")], "s1 s3 s4 s5"],
  ["the mended query alone", [query("a"), js("a.length")], "s3 s4"],
  [
    "the mended query, when the snippet is run again",
    [js("const n = a[0]; n"), query("a"), js("const n = a[0]; n")],
    "s4 s5",
  ],
  [
    "the first query, through a value that is older than the mending",
    [js("var n = a[0]"), query("a"), js("n")],
    "s1 s3 s5",
  ],
  ["the old value of a name that it sets again", [js("let n = a[0]"), js("const n = n + 1")], "s1 s3 s4"],
  [
    "what a function reads when it is called",
    [js("function f() { return a }"), query("a"), js("f()")],
    "s3 s4 s5",
  ],
  [
    "a helper, and not its neighbours",
    [js("const twice = (x) => 2 * x; twice(a)"), js("twice(b)")],
    "s3 s2 s4",
  ],
  ["what was written into its rows", [js("for (const row of b) row.x = a[0].x"), table("b")], "s2 s1 s3 s4"],
  ["its rows alone, after they were only read", [js("a.length - b.length"), table("b")], "s2 s4"],
  [
    "what a snippet set before it threw",
    [js("var n = a; boom()", { outcome: "failed" }), js("n")],
    "s1 s3 s4",
  ],
  ["nothing of a snippet that did not parse", [js("var b = a +", { outcome: "failed" }), js("b")], "s2 s4"],
  ["nothing from before a replay", [js("typeof a", { fresh: true })], "s3"],
])("a step rests on %s", (_, later, expected) => {
  const steps = numbered([query("a"), query("b"), ...later]);
  expect(lineageOf(steps.at(-1).id, steps).map(({ id }) => id)).toEqual(expected.split(" "));
});

const steps = numbered([
  query("a", {
    checks: [{ code: "repeated_rows", text: "Rows repeat." }],
    period_words: { period: "May" },
    value: { row_count: 2 },
  }),
  query("b", { notes: ["All are zero."], value: { row_count: 1 } }),
  js("a.length", { value: 7 }),
  js("b.length", { value: 8 }),
  { tool: "render_chart", args: { dataset: "a" }, entry: 3 },
]);
const results = {
  s1: { checks: [{ code: "left_in", text: "Some are deleted." }], notes: ["May is short."] },
  s5: { blank: true },
};

function textOf(text, own_numbers = []) {
  const thread = signal({ ...liveThread({ investigation, entries: [], steps }), results });
  return bodyText(
    answerDocument({ answer: { seq: 2, at, text, period_step: "s1", own_numbers } }, new Filler({ thread })),
  );
}

test("an answer has the checks and warnings of the steps that its figures rest on, and of no other", () => {
  const doubt = "⚠ Doubtful: Rows repeat. Some are deleted.";
  expect(textOf("{{s3}} and {{s1.row_count}} in {{period}}")).toBe(
    `May is short.\n\n7 ⚠ and 2 ⚠ in May\n\n${doubt}`,
  );
  expect(textOf("{{s4}} in {{period}}")).toBe("All are zero.\n\n8 in May");
  expect(textOf("{{s5}}")).toBe(`May is short.\n\nStep\n\nThere are no rows to draw.\n\n${doubt}`);
  expect(textOf("{{s3.none}}")).not.toContain("⚠");
});

test("a number of the model's own is marked wherever its prose has it, and nowhere else", () => {
  expect(textOf("**9,000** or 12.5%, not 19,000, `9,000` or Q12.5\n\n- 9,000", ["9,000", "12.5%"])).toBe(
    "9,000 † or 12.5% †, not 19,000, 9,000 or Q12.5\n\n- 9,000 †\n\n† The model's own: it cited no step for 9,000 and 12.5%.",
  );
});
