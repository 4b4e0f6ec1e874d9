import { expect, test } from "vitest";
import { foldWords, needAttention } from "./fold";
import { outlineOf } from "./outline";

const tools = { sql: "query", js: "run_js", look: "find_tables", chart: "render_chart" };

/** Steps from words such as "sql:failed" and "sql:doubt". */
const stepsOf = (words) =>
  words.split(" ").map((word, at) => {
    const [tool, state = "ok"] = word.split(":");
    return {
      id: `s${at + 1}`,
      entry: 2,
      tool: tools[tool],
      args: { dataset: tool === "js" ? undefined : "o", code: "o.length" },
      outcome: { doubt: "ok", open: undefined, ok: "ok", failed: "failed" }[state],
      checks: state === "doubt" ? [{ text: "It counts twice." }] : undefined,
    };
  });

function outline(steps, answer, ...later) {
  const entries = [
    { kind: "question", text: "?" },
    { kind: "reply", text: "" },
    { kind: "reply", text: answer },
    ...later,
  ];
  return outlineOf(
    entries.map((entry, at) => ({ seq: at + 1, ...entry })),
    steps,
  );
}

test.each([
  ["look sql js", "{{s3}}", "", "Computed in 3 steps"],
  ["sql:failed sql js", "{{s3}}", "", "Computed in 3 steps · 1 did not finish"],
  ["sql js chart:failed", "{{s2}}", "s3", "Computed in 3 steps · 1 did not finish"],
  ["sql:failed", "I could not.", "s1", "Tried 1 step"],
  ["sql:doubt js", "{{s2}}", "s1", "Computed in 2 steps"],
  ["sql:doubt sql js", "{{s3}}", "", "Computed in 3 steps"],
  ["sql:doubt chart", "See above.", "s1", "Computed in 2 steps"],
  ["sql:doubt", "Yes, it grew.", "s1", "Computed in 1 step"],
  ["look look", "There are orders.", "", "Looked at the tables in 2 steps"],
  ["sql js:open chart:open", "", "s2", "Working · 1 step done"],
])("%s, answered with %j", (words, answer, inView, line) => {
  const steps = stepsOf(words);
  const shown = needAttention(steps, outline(steps, answer).used, {});
  expect(shown.map(({ id }) => id).join(" ")).toBe(inView);
  expect(foldWords(steps, !answer)).toBe(line);
});

test("a step is the user's own if they typed or edited it, in every later run too", () => {
  const [first] = stepsOf("sql");
  const step = (id, entry, more) => ({ ...first, id, entry, ...more });
  const steps = [
    first,
    step("s2", 4),
    step("s3", 5, { recomputes: "s1" }),
    step("s4", 5, { recomputes: "s2" }),
    step("s5", 6, { recomputes: "s1", edited: true }),
    step("s6", 7, { recomputes: "s1" }),
  ];
  const typed = Array(4).fill({ kind: "typed", text: "" });
  expect([...outline(steps, "", ...typed).own]).toEqual(["s2", "s4", "s5", "s6"]);
});
