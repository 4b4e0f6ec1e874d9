import { lineageOf } from "../lineage/lineage";
import type { TableSource } from "../offscreen/link";
import type { Selection } from "../values/selection";
import type { Page } from "../values/table";
import { formatCount } from "../values/words";
import { sourceFacts } from "./byline";
import type { Content, Fact, RunDocument, Warning } from "./document";
import type { Settled } from "./filler";
import { marksOf } from "./marks";
import { notesOf } from "./notes";
import { type Presented, stepOf } from "./present";
import { cautionAbout } from "./rows";

export interface Narrowed {
  source: TableSource;
  whole: Presented;
  selection: Selection;
  /** The first of the rows that the selection finds. */
  found: Page;
}

/** The rows that a grid has found, in its order. It says how they were picked, so that nobody takes them for all. */
export function gridDocument({ source, whole, selection, found }: Narrowed, thread: Settled): RunDocument {
  const { investigation, results } = thread;
  const step = stepOf(source, thread.steps);
  const isAll = found.total === whole.total;
  const table = { ...whole, rows: found.rows, total: found.total, totals: isAll ? whole.totals : undefined };
  const content: Content = { kind: "table", table, source, selection };
  const path = "path" in source ? source.path : "query" in source ? ["rows"] : [];
  const origin = { reference: "", label: whole.title, step: step?.id ?? "" };
  const figure = { ...origin, ...content, marks: step && marksOf(content, { path }, step, thread) };
  const steps = step ? lineageOf(step.id, thread.steps) : [];
  const notes = new Set(
    [cautionAbout(source) ?? [], ...steps.map((one) => notesOf(one, results[one.id]))].flat(),
  );
  const locale = step?.conventions?.locale;
  const extent: Fact[] = isAll
    ? []
    : [["Rows", `${formatCount(found.total, locale)} found in ${formatCount(whole.total, locale)}`]];
  return {
    title: whole.title,
    titleFrom: "recipe",
    investigation,
    at: step?.started_at ?? investigation.created_at,
    facts: [...sourceFacts(investigation, steps), ...extent, ...factsOf(selection)],
    warnings: Array.from(notes, (text): Warning => ({ tone: "warning", text })),
    blocks: [{ kind: "result", step: origin.step, title: whole.title, shows: { kind: "figure", figure } }],
    steps,
    verdict: { faults: [] },
  };
}

function factsOf({ looks, search = "", filters = [], sort, group }: Selection): Fact[] {
  const label = (name: string) => looks?.find(({ column }) => column === name)?.label ?? name;
  const facts: Fact[] = [
    ...(group ? factsOf(group.of) : []),
    ["Grouped by", group ? label(group.by) : ""],
    ["Search", search.trim()],
    ...filters.map(
      ({ column, test, text }): Fact => [
        "Filter",
        `${label(column)} ${test}${test.endsWith("empty") ? "" : ` ${text}`}`,
      ],
    ),
    ["Sorted by", sort ? `${label(sort.column)}, ${sort.descending ? "descending" : "ascending"}` : ""],
  ];
  return facts.filter(([, value]) => value);
}
