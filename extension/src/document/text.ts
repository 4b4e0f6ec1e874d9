/** A document with no markup: for a terminal, a chat, a ticket or a cell. */
import type { Look } from "../values/looks";
import type { Tagged } from "../values/tagged";
import { bylineOf } from "./byline";
import {
  type Block,
  bodyOf,
  type Card,
  type Element,
  type Figure,
  figuresOf,
  type Node,
  type Prose,
  type RunDocument,
} from "./document";
import { legendOf, markKinds, markLine } from "./marks";
import type { Presented } from "./present";
import type { TotalRow } from "./totals";
import {
  footnoteOf,
  isNumbers,
  noticesOf,
  nullMark,
  recordOf,
  remarkOn,
  repeatsTitle,
  shortened,
  titleInProse,
  totalAt,
  wordsOf,
} from "./wording";

const maxColumnWidth = 40;
const inline = ["strong", "em", "del", "code"];

/** Whether tables and charts are left out, where they have another place. */
type Options = { wordsOnly?: boolean };

export function textOf(doc: RunDocument): string {
  return paragraphs([doc.titleFrom !== "question" && doc.title, bodyText(doc), bylineOf(doc)]);
}

/** All between the title and the byline. */
export function bodyText(doc: RunDocument, options: Options = {}): string {
  const notices = noticesOf(doc).map(({ text }) => text);
  // Where only the words are wanted, a table keeps its mark on its sheet, but a chart is gone and explains no sign.
  const figures = figuresOf(doc).filter(({ kind }) => !options.wordsOnly || kind !== "chart");
  const legend = legendOf(figures).map(markLine);
  return paragraphs([...notices, ...bodyOf(doc).map((block) => blockText(block, options)), ...legend]);
}

export function proseText({ nodes, figures }: Prose, options: Options = {}): string {
  function read(node: Node): string {
    if (typeof node === "string") return node;
    if ("figure" in node) {
      const figure = figures[node.figure];
      return figure ? figureText(figure, options, titleInProse(figure)) : "";
    }
    if (node.tag === "code-block") return apart(node.text);
    if (node.tag === "br") return "\n";
    if (node.tag === "table") return apart(aligned(elementsIn(node).flatMap(elementsIn).map(cellsOf)));
    if (node.tag === "ol" || node.tag === "ul")
      return apart(
        elementsIn(node)
          .map((item, at) => itemText(node, item, at))
          .join("\n"),
      );
    return inline.includes(node.tag) ? within(node) : apart(within(node));
  }
  const within = ({ children }: Element) => children.map(read).join("");
  const cellsOf = (row: Element) =>
    elementsIn(row).map((cell) => ({ text: within(cell), right: cell.align === "right" }));
  const itemText = (list: Element, item: Element, at: number) => {
    const marker = list.tag === "ol" ? `${item.number ?? (list.number ?? 1) + at}.` : "-";
    return `${marker} ${tidy(within(item)).replace(/\n+/g, "\n  ")}`;
  };
  return tidy(nodes.map(read).join(""));
}

function elementsIn({ children }: Element): Element[] {
  return children.filter((child) => typeof child === "object" && "children" in child);
}

function blockText(block: Block, options: Options): string {
  if (block.kind === "prose") return proseText(block, options);
  const { shows } = block;
  const title = !repeatsTitle(block) && block.title;
  switch (shows.kind) {
    case "working":
      return "";
    case "figure":
      return paragraphs([title, shows.caution, figureText(shows.figure, options), shows.caption]);
    case "figures":
      return paragraphs([
        title,
        ...shows.entries.map(({ name, figure }) => `${name}: ${figureText(figure, options)}`),
      ]);
    default:
      return paragraphs([title, shows.text, shows.detail]);
  }
}

function figureText(figure: Figure, { wordsOnly }: Options, title?: string): string {
  const { marks = [] } = figure;
  if (figure.kind === "blank") return apart(paragraphs([title, wordsOf(figure), ...marks.map(markLine)]));
  if (figure.kind !== "table" && figure.kind !== "chart")
    return [wordsOf(figure), ...marks.map(({ kind }) => markKinds[kind].sign)].join(" ");
  if (figure.kind === "table" && figure.cards) {
    const { items, caption } = figure.cards;
    const lines = items.map(cardText).join("\n");
    return apart(paragraphs([title, remarkOn(figure), lines, caption, ...marks.map(markLine)]));
  }
  if (wordsOnly) return apart("");
  const parts =
    figure.kind === "chart"
      ? [`[${figure.chart.alt}]`]
      : [remarkOn(figure), aligned(gridOf(figure.table)), footnoteOf(figure.table)];
  return apart(paragraphs([title, ...parts, ...marks.map(markLine)]));
}

/** It starts with spaces, as a table's line does. */
function cardText({ label, text, change, comparison }: Card): string {
  const moved = [change?.text, comparison].filter(Boolean).join(" ");
  return `  ${`${label}: ${text}${moved && ` (${moved})`}`.replace(/\s*\n\s*/g, " ")}`;
}

type Cell = { text: string; right: boolean };

function gridOf(table: Presented): Cell[][] {
  const { looks, rows, totals = [] } = table;
  const record = recordOf(table);
  if (record)
    return looks.map((look, at) => [
      { text: look.label, right: false },
      { text: cellWords(record[at], look), right: true },
    ]);
  const row = (text: (look: Look, at: number) => string) =>
    looks.map((look, at) => ({ text: text(look, at), right: isNumbers(look) }));
  const total = (at: number, totalRow: TotalRow) => {
    const { name, look } = totalAt(at, looks, totalRow);
    return [name, look && cellWords(totalRow.cells[at], look)].filter(Boolean).join(" ");
  };
  return [
    row(({ label }) => label),
    ...rows.map((cells) => row((look, at) => cellWords(cells[at], look))),
    ...totals.map((totalRow) => row((_, at) => total(at, totalRow))),
  ];
}

function cellWords(value: Tagged = null, look?: Look): string {
  const { text, more = "" } = shortened(value, look);
  return value === null ? nullMark : text + more;
}

/** Lines start with spaces, so that none is a formula if it lands in a spreadsheet. */
function aligned(cells: Cell[][]): string {
  const rows = cells.map((row) => row.map(({ text, right }) => ({ text: text.replace(/\s+/g, " "), right })));
  const widths = (rows[0] ?? []).map((_, at) =>
    Math.min(maxColumnWidth, Math.max(...rows.map((row) => row[at]?.text.length ?? 0))),
  );
  const lines = rows.map((row) =>
    row.map(({ text, right }, at) => `  ${text[right ? "padStart" : "padEnd"](widths[at] ?? 0)}`).join(""),
  );
  return lines.map((line) => line.trimEnd()).join("\n");
}

function apart(text: string): string {
  return `\n\n${text}\n\n`;
}

function paragraphs(texts: (string | false | undefined)[]): string {
  return tidy(texts.filter(Boolean).join("\n\n"));
}

function tidy(text: string): string {
  return text
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
