/** What every form says in the same words, so that the screen and plain text cannot differ. */
import { cellText, type Look, totalLook, totalsName } from "../values/looks";
import type { Tagged } from "../values/tagged";
import { plainText } from "../values/text";
import { counted, spoken } from "../values/words";
import type { Figure, Result, RunDocument, TableFigure, Warning } from "./document";
import { extentOf, type Presented } from "./present";
import type { TotalRow } from "./totals";

const maxCellLength = 500;
/** How the connector ends a cell that it did not send whole. */
const shortenedMark = /… \[shortened from (\d+) characters\]$/;

export const nullMark = "–";
const noRows = "There are no rows to draw.";

/** The verdict, and then the warnings. */
export function noticesOf({ verdict, warnings }: RunDocument): Warning[] {
  return verdict.words ? [{ tone: "warning", text: verdict.words }, ...warnings] : warnings;
}

/** What stands in the place of a figure that is no table or chart. */
export function wordsOf(figure: Exclude<Figure, { kind: "table" | "chart" }>): string {
  switch (figure.kind) {
    case "text":
      return figure.text || "(empty)";
    case "blank":
      return noRows;
    case "broken":
      return `No figure: ${figure.reason}`;
    case "gone":
      return "not stored";
    case "waiting":
      return "…";
  }
}

/** The title over a chart or table in prose, where nothing else names it. */
export function titleInProse(figure: Figure): string | undefined {
  const isStep = figure.kind === "table" ? figure.own : figure.kind === "chart" || figure.kind === "blank";
  return isStep && !saysItself(figure, figure.stepTitle) ? figure.stepTitle : undefined;
}

/** Said over a step's own table that has no rows, or only nulls. It keeps its headings, and its sheet in a workbook. */
export function remarkOn({ own, cards, table: { rows, total } }: TableFigure): string | undefined {
  if (cards?.items.length) return undefined;
  return own && rows.length === total && rows.flat().every((cell) => cell === null) ? noRows : undefined;
}

/** Whether a result's title would only repeat its chart's caption. */
export function repeatsTitle({ shows, title }: Result): boolean {
  return shows.kind === "figure" && saysItself(shows.figure, title);
}

function saysItself(figure: Figure, title = ""): boolean {
  if (figure.kind === "table")
    return figure.cards?.items.length === 1 && figure.cards.items[0]?.label === title;
  return figure.kind === "chart" && spoken(title) === spoken(figure.chart.model.subject);
}

/** A cell's text, and how much more there is of one that is too long to show. */
export function shortened(value: Tagged, look?: Look): { text: string; more?: string } {
  const text = look ? cellText(value, look) : plainText(value);
  const characters = text.length > maxCellLength ? [...text] : [];
  if (characters.length <= maxCellLength) return { text };
  const length = Number(shortenedMark.exec(text.slice(-60))?.[1] ?? characters.length);
  return {
    text: characters.slice(0, maxCellLength).join(""),
    more: `… ${counted(length - maxCellLength, "more character")}`,
  };
}

/** One record reads better as a card, down the page. */
export function recordOf({ rows, looks, total, totals }: Presented): Tagged[] | undefined {
  return total === 1 && looks.length > 1 && !totals ? rows[0] : undefined;
}

/** A column's place in the row of totals: the row's name, a total, both or neither. */
export function totalAt(at: number, looks: Look[], { of }: TotalRow): { name?: string; look?: Look } {
  const [look, name] = [looks[at], totalsName(looks)];
  const first = (name: string) => (of ? `${name}, ${of}` : name);
  if (!look?.total) return at === 0 ? { name: first(name) } : {};
  const own = look.total === "sum" ? "Total" : "Mean";
  return { name: at === 0 ? first(own) : own === name ? undefined : own, look: totalLook(look) };
}

export function isNumbers({ holds }: Look): boolean {
  return holds === "amounts" || holds === "serials";
}

/** Away from Reckon, a table says its extent only if its rows do not. */
export function footnoteOf(table: Presented): string | undefined {
  if (table.footnote) return table.footnote;
  return table.rows.length < table.total || table.total === 0 || table.zone ? extentOf(table) : undefined;
}
