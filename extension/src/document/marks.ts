/** What a reader should know of where a figure came from. A mark goes wherever its figure goes, in the same words. */
import { metricOf } from "../connector/measured";
import type { Step } from "../connector/protocol.gen";
import type { Path } from "../values/path";
import { selectorOf } from "../values/selectors";
import { listed } from "../values/words";
import type { Content, Figure, Mark } from "./document";
import { doubtsOf } from "./notes";
import type { Known } from "./resolve";

/** Each kind's sign, which follows a figure, and the word that explains it. The connector's reference/mark.go has the same. */
export const markKinds: Record<Mark["kind"], { sign: string; word: string }> = {
  approved: { sign: "✓", word: "Approved" },
  doubtful: { sign: "⚠", word: "Doubtful" },
  uncomputed: { sign: "†", word: "The model's own" },
};

/** Where in a step's result a figure was found. */
export interface Place {
  path: Path;
  format?: string;
}

export function marksOf(content: Content, place: Place, step: Step, known: Known): Mark[] | undefined {
  if (content.kind === "broken" || content.kind === "gone" || content.kind === "waiting") return undefined;
  const marks: Mark[] = [
    { kind: "approved", about: metricsIn(content, place, step), filtered: step.measured?.filtered },
    { kind: "doubtful", about: doubtsOf(step.id, known) },
  ];
  const held = marks.filter(({ about }) => about.length > 0);
  return held.length > 0 ? held : undefined;
}

/** The metrics that a figure shows just as a measure gave them. Only the connector sets `measured`. */
function metricsIn(content: Content, place: Place, step: Step): string[] {
  const columns = step.measured && step.outcome === "ok" ? columnsIn(content, place, step) : [];
  return [...new Set(columns.flatMap((column) => metricOf(step, column) ?? []))];
}

function columnsIn(content: Content, { path, format }: Place, { tool, args }: Step): string[] {
  const inRows = ["rows", "sample", "totals"].includes(String(path[0]));
  switch (content.kind) {
    case "text":
      // A word that is picked by a figure is the writer's own.
      return inRows && path.length === 3 && !selectorOf(format) ? [String(path[2])] : [];
    case "table":
      if (tool !== "measure") return args.pivot ? [args.pivot.value] : content.table.columns;
      if (inRows && path.length === 2) return content.table.rows.map(([key]) => String(key));
      return inRows ? content.table.columns : [];
    case "chart":
      return args.type === "histogram" ? [] : [...(args.y ?? []), ...(args.y2 ?? [])];
    default:
      return [];
  }
}

/** A mark in words, without its sign. */
export function markWords({ kind, about, filtered }: Mark): string {
  if (kind === "doubtful") return `${markKinds[kind].word}: ${about.join(" ")}`;
  if (kind === "uncomputed") return `${markKinds[kind].word}: it cited no step for ${listed(about)}.`;
  const definitions = about.length === 1 ? "definition" : "definitions";
  const part = filtered ? `, filtered by ${filtered}` : "";
  return `${markKinds[kind].word}: follows the team's ${definitions} of ${listed(about)}${part}.`;
}

export function markLine(mark: Mark): string {
  return `${markKinds[mark.kind].sign} ${markWords(mark)}`;
}

/** What explains the signs in some text. A table or a chart has its marks in words under it, which are not said twice. */
export function legendOf(figures: Figure[]): Mark[] {
  const marks = figures.flatMap(({ kind, marks = [] }) => (kind === "text" ? marks : []));
  const said = figures.flatMap(({ kind, marks = [] }) => (kind === "text" ? [] : marks.map(markWords)));
  const lines = new Map<string, Mark>();
  for (const mark of marks) {
    const line = mark.kind + (mark.filtered ?? "");
    lines.set(line, { ...mark, about: [...new Set([...(lines.get(line)?.about ?? []), ...mark.about])] });
  }
  return [...lines.values()].filter((mark) => !said.includes(markWords(mark)));
}
