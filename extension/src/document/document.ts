/** What one run of an answer or a report comes to. It is plain data, and every page and file only shows it. */
import type { DrawnChart } from "../charts/chart";
import type { Excerpt, Investigation, Outcome, RunFilter, Step } from "../connector/protocol.gen";
import type { TableSource } from "../offscreen/link";
import type { Selection } from "../values/selection";
import type { Tagged } from "../values/tagged";
import type { Presented } from "./present";

export interface RunDocument {
  title: string;
  /** A heading is also the start of the first block. A question is left out where the text is pasted. */
  titleFrom: "recipe" | "heading" | "question";
  investigation: Investigation;
  /** When the run was made. */
  at: string;
  /** What it read, and what it was run for. */
  facts: Fact[];
  /** A report's parameters, from which a page draws its form. The facts say which values were chosen. */
  filters?: RunFilter[];
  warnings: Warning[];
  blocks: Block[];
  /** The steps that its figures come from. */
  steps: Step[];
  verdict: Verdict;
}

export type Fact = [name: string, value: string];

export interface Warning {
  tone: "info" | "warning";
  text: string;
}

/** A run has failed if it has a fault. */
export interface Verdict {
  faults: Fault[];
  /** What every form says of a failed run. */
  words?: string;
}

/** A step that failed, or a figure that cannot be filled. Only a step's reason may quote a cell. */
export interface Fault {
  step: string;
  reference?: string;
  reason: string;
}

/** One that is `beside` stands in a row with the block before it: see `inRows`. */
export type Block = (Prose | Result) & { beside?: boolean };

export interface Prose {
  kind: "prose";
  nodes: Node[];
  figures: Figure[];
  /** Set on the charts and tables that an answer did not place. The panel has those under their steps. */
  unplaced?: boolean;
}

/** Markdown, parsed. No node has an address, and a figure's value is never parsed. */
export type Node =
  | string
  /** An index into the prose's figures. */
  | { figure: number }
  | { tag: "code-block"; language: "sql" | "js" | "text"; text: string }
  | Element;

export interface Element {
  tag: "paragraph" | "literal" | "pre" | Tag;
  children: Node[];
  /** Where an ordered list starts, or an item's own number. */
  number?: number;
  align?: string;
}

type Tag =
  "h2" | "h3" | "blockquote" | "strong" | "em" | "del" | "code" | "hr" | "br" | "ol" | "ul" | "li" | TableTag;
type TableTag = "table" | "thead" | "tbody" | "tr" | "th" | "td";

/** A report's step in its place. */
export interface Result {
  kind: "result";
  step: string;
  title: string;
  outcome?: Outcome;
  shows: Shown;
}

export type Shown =
  | { kind: "working" }
  | { kind: "remark"; text: string; detail?: string }
  | { kind: "failure"; text: string; detail?: string }
  | { kind: "figure"; figure: Figure; caution?: string; caption?: string }
  /** An object's keys. A card is for one value, and the rest are tables. */
  | { kind: "figures"; entries: { name: string; card: boolean; figure: Figure }[] };

/** Something that a step computed, as it is shown. */
export type Figure = Origin & Content;

export interface Origin {
  /** As it was written, which is the same in every run: `{{s3.late|number}}`. */
  reference: string;
  /** What people would call it: a path such as `s3.late`, or a step's title. */
  label: string;
  /** The step of this run that computed it, and its title. It is empty for a number of the model's own. */
  step: string;
  stepTitle?: string;
  marks?: Mark[];
}

/** See marks.ts. It is about the metrics that are approved, the texts of the checks, or the number that cites no step. */
export interface Mark {
  kind: "approved" | "doubtful" | "uncomputed";
  about: string[];
  /** The columns by which an approved figure's rows were picked, so that it does not pass for the whole. */
  filtered?: string;
}

export type Content =
  /** `value` is exact, whatever the format has rounded. `code` is set where the text names lines of the application's source. */
  | { kind: "text"; text: string; value: Tagged; code?: CitedCode }
  /** The rest of its rows are at `source`: see `withRows`. `own` is set on a render_table step's, and `selection` on a grid's. */
  | {
      kind: "table";
      table: Presented;
      source: TableSource;
      own?: boolean;
      choices?: boolean;
      selection?: Selection;
      /** Set on a render_cards step's. They are shown in place of the table, which a workbook and the proof read. */
      cards?: Cards;
    }
  | { kind: "chart"; chart: DrawnChart }
  /** A chart with no rows, or only nulls. */
  | { kind: "blank" }
  /** The reason holds no cell. */
  | { kind: "broken"; reason: string }
  /** It was withheld from the model, so it was never stored, and the panel has closed since. `noun` is set on a step's own chart, table or cards. */
  | { kind: "gone"; noun?: string }
  | { kind: "waiting" };

/** The numbers of the cited lines, among all that were read with them. What is handed over names the lines, and never quotes them. */
export interface CitedCode {
  excerpt: Excerpt;
  first: number;
  last: number;
}

export interface Cards {
  items: Card[];
  /** Says which days the changes are from, where that is known. */
  caption?: string;
}

export interface Card {
  label: string;
  text: string;
  value: Tagged;
  /** Its size, such as "+12.5%". It is absent where either figure is. */
  change?: { text: string; direction: "up" | "down" | "none"; tone?: "better" | "worse" };
  /** What follows that: "better than €800.00". It says in words what a colour says. */
  comparison?: string;
}

export type TableFigure = Extract<Figure, { kind: "table" }>;

/** Every figure of some blocks, in the order in which they are shown. */
export function figuresOf({ blocks }: Pick<RunDocument, "blocks">): Figure[] {
  return blocks.flatMap((block) => {
    if (block.kind === "prose") return block.figures;
    const { shows } = block;
    if (shows.kind === "figure") return [shows.figure];
    return shows.kind === "figures" ? shows.entries.map(({ figure }) => figure) : [];
  });
}

export function tablesIn(doc: RunDocument): TableFigure[] {
  return figuresOf(doc).filter((figure) => figure.kind === "table");
}

/** A document with other figures in the places of its own. */
export function mapFigures(doc: RunDocument, change: (figure: Figure) => Figure): RunDocument {
  const blocks = doc.blocks.map((block): Block => {
    if (block.kind === "prose") return { ...block, figures: block.figures.map(change) };
    const { shows } = block;
    if (shows.kind === "figure") return { ...block, shows: { ...shows, figure: change(shows.figure) } };
    if (shows.kind !== "figures") return block;
    const entries = shows.entries.map((entry) => ({ ...entry, figure: change(entry.figure) }));
    return { ...block, shows: { ...shows, entries } };
  });
  return { ...doc, blocks };
}

/** Blocks, with those that stand side by side together. */
export function inRows<T extends { beside?: boolean }>(blocks: T[]): T[][] {
  const rows: T[][] = [];
  for (const block of blocks) {
    const last = rows.at(-1);
    if (block.beside && last) last.push(block);
    else rows.push([block]);
  }
  return rows;
}

/** The blocks that stand under a document's title. */
export function bodyOf({ titleFrom, blocks }: RunDocument): Block[] {
  const [first, ...rest] = blocks;
  return titleFrom === "heading" && first?.kind === "prose"
    ? [{ ...first, nodes: first.nodes.slice(1) }, ...rest]
    : blocks;
}
