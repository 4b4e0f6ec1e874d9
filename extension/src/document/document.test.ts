import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { applyUpdate, liveThread } from "../offscreen/updates";
import { answerDocument } from "./answer";
import { figuresOf } from "./document";
import { Filler } from "./filler";
import { readValue } from "./read";
import { reportDocument } from "./report";
import { textOf } from "./text";

const at = "2025-03-31T22:30:00Z";
const conventions = { timezone: "Europe/Berlin" };
const investigation = { id: "i", title: "Sales", environment: "shop", created_at: at, conventions };
const large = { $large: { type: "array", shape: "array of 90000 objects" } };

const step = (id, more) => ({
  id,
  entry: 1,
  tool: "run_js",
  title: `Step ${id}`,
  args: {},
  state: "ended",
  outcome: "ok",
  conventions,
  ...more,
});

function linkTo(steps, results, page = async () => ({ columns: ["n"], rows: [[5]], total: 90000 })) {
  return { thread: signal({ ...liveThread({ investigation, entries: [], steps }), results }), page };
}

function report(link, text, more = {}) {
  const steps = link.thread
    .peek()
    .steps.map(({ id, tool, title, args }) => ({ step: { id, tool, title, args } }));
  const run = { recipe: { title: "Sales", blocks: [...steps, { text }] }, ...more };
  return new Filler(link).whole((filler) => reportDocument(run, filler));
}

test("a document is plain data, with exact figures, its run's notes and the business's time", async () => {
  const link = linkTo([step("s7"), step("s2")], {
    s7: { value: { rate: 0.12345 } },
    s2: { value: { late: large } },
  });
  const doc = await report(link, "1. {{s7.rate|percent}}\n3. {{s2.late.length}}", {
    notes: ["One reads the clock."],
  });
  expect(JSON.parse(JSON.stringify(doc))).toEqual(doc);
  expect(figuresOf(doc)).toMatchObject([
    { label: "s7.rate", step: "s7", text: "12.3%", value: 0.12345 },
    { label: "s2.late.length", step: "s2", value: 90000 },
  ]);
  expect(textOf(doc)).toBe(
    "Sales\n\nOne reads the clock.\n\n1. 12.3%\n3. 90000\n\nFigures as of Apr 1, 2025, 12:30:00 AM Europe/Berlin · Database: shop",
  );
});

test("a run fails for a step that it needs or a figure that it shows, and for nothing else", async () => {
  const steps = [
    step("s1", { outcome: "failed", expected: { failed: true } }),
    step("s2"),
    step("s3", { outcome: "failed" }),
  ];
  const results = { s2: { value: { top: [] } }, s3: { error: "TypeError: no" } };
  expect((await report(linkTo(steps.slice(0, 2), results), "{{s2.top[0].name}}")).verdict.faults).toEqual([]);
  expect((await report(linkTo(steps, results), "{{s3.n}} {{s2.n}} {{s2.n}}")).verdict).toEqual({
    faults: [
      { step: "s3", reason: "TypeError: no" },
      { step: "s2", reference: "{{s2.n}}", reason: "step s2 has no such value" },
    ],
    words:
      "This run failed. 1 of 3 steps did not succeed, so figures that build on it are missing. 1 figure could not be filled.",
  });
  const faultsOf = (text) =>
    answerDocument({ answer: { seq: 2, at, text } }, new Filler(linkTo(steps, results))).verdict.faults;
  expect(faultsOf("{{s2.top.length}}")).toEqual([]);
  expect(faultsOf("{{s3}} {{period}}")).toMatchObject([{ step: "s3" }, { reference: "{{period}}" }]);
});

test("a run that broke off has failed, but not while it runs", async () => {
  const link = linkTo([step("s1", { state: "pending", outcome: undefined })], {});
  expect((await report(link, "", { running: true })).verdict.faults).toEqual([]);
  expect((await report(link, "")).verdict.faults).toMatchObject([{ step: "s1" }]);
});

test("a condition reads what a reference would, and its error holds no cell", async () => {
  const steps = [step("s1", { tool: "query", rows: 300 }), step("s2")];
  const results = { s1: { value: { sample: [{ total: 7 }] } }, s2: { value: { late: large, none: [] } } };
  const read = (id, path, page) => readValue({ step: id, path }, linkTo(steps, results, page));
  expect(await read("s1", ["rows", 0, "total"])).toEqual({ value: 7 });
  expect(await read("s2", ["late", "length"])).toEqual({ value: 90000 });
  expect(await read("s2", ["late"])).toEqual({ value: [] });
  expect(await read("s2", ["none", 0, "total"])).toEqual({ value: null });
  expect(await read("s2", ["late", 3], () => Promise.reject(new Error("Acme")))).toEqual({
    error: "the value of step s2 has left memory",
  });
});

test("a time among an object's numbers reads under its own key", async () => {
  const own = { conventions: { ...conventions, wall_clocks: ["opened"] } };
  const link = linkTo([step("s1", own)], {
    s1: { value: { n: 1, month: "2025-03-31T22:00:00Z", opened: at } },
  });
  const [{ table }] = figuresOf(await report(link, "{{s1}}"));
  expect(table.rows.map(([, value]) => value)).toEqual([1, "Apr 2025", "Mar 31, 2025 22:30"]);
});

test("a streamed word changes nothing that a document reads, and another step no figure", () => {
  const link = linkTo([step("s1")], { s1: { value: 7 } });
  const filler = new Filler(link);
  const [thread, [figure]] = [filler.thread, filler.prose("{{s1}}").figures];
  link.thread.value = applyUpdate(link.thread.value, { text: "word" });
  expect(filler.thread).toBe(thread);
  link.thread.value = applyUpdate(link.thread.value, { step: step("s2") });
  expect(filler.prose("{{s1}}").figures[0]).toBe(figure);
});
