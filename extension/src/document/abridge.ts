/** Shortens a document for a mail or a chat. Rows go first, and what is left out is said in its place. */
import type { Tagged } from "../values/tagged";
import { counted, formatCount } from "../values/words";
import {
  type Block,
  bodyOf,
  figuresOf,
  mapFigures,
  type RunDocument,
  type TableFigure,
  tablesIn,
} from "./document";
import { extentOf, type Presented } from "./present";
import { shortened } from "./wording";

/** Rows with fewer characters than this take no more room than the note that they were left out. */
const leastShare = 100;
/** A block keeps this many of its cards or totals, or is left out whole. */
const leastFigures = 12;

type Fits = (doc: RunDocument) => boolean;

/** As much of a completed document as fits. `rest` is a sentence that says where the rest is. */
export function abridged(whole: RunDocument, fits: Fits, rest: string): RunDocument {
  const withShare = (doc: RunDocument, share: number) =>
    mapTables(doc, (figure) => firstRows(figure, share, rest));
  const withFigures = (doc: RunDocument, count: number) =>
    mapTables(doc, (figure) => firstFigures(figure, count, rest));
  const hasRoomForRows = (doc: RunDocument) => fits(withShare(doc, leastShare));
  const hasRoom = (doc: RunDocument) => hasRoomForRows(doc) || fits(withFigures(doc, leastFigures));

  const doc = hasRoom(whole) ? whole : withBlocksThatFit(whole, hasRoom, rest);
  const tables = tablesIn(doc);
  const most = (of: (figure: TableFigure) => number) => Math.max(0, ...tables.map(of));
  if (hasRoomForRows(doc)) {
    const heaviest = most(({ table }) => table.rows.reduce((sum, row) => sum + weightOf(row), 0));
    return largest(leastShare, heaviest, (share) => withShare(doc, share), fits);
  }
  const widest = most(({ cards, table }) => (cards?.items ?? table.looks).length);
  return largest(leastFigures, widest, (count) => withFigures(doc, count), fits);
}

/** It starts small and doubles, so that nothing much larger than what fits is ever drawn. */
function largest(least: number, most: number, make: (size: number) => RunDocument, fits: Fits): RunDocument {
  let [fitting, tooLarge] = [least, most + 1];
  while (tooLarge - fitting > 1) {
    const size = Math.min(fitting * 2, Math.floor((fitting + tooLarge) / 2));
    if (fits(make(size))) fitting = size;
    else tooLarge = size;
  }
  return make(fitting);
}

function mapTables(doc: RunDocument, change: (figure: TableFigure) => TableFigure): RunDocument {
  return mapFigures(doc, (figure) => (figure.kind === "table" ? change(figure) : figure));
}

function weightOf(row: Tagged[]): number {
  return row.reduce<number>((sum, cell) => sum + shortened(cell).text.length + 2, 0);
}

/** Each table has the same share of characters, so a short one stays whole beside a long one. */
function firstRows(figure: TableFigure, share: number, rest: string): TableFigure {
  const { table, cards } = figure;
  if (cards || table.total <= 1) return figure;
  let weight = 0;
  const end = table.rows.findIndex((row) => {
    weight += weightOf(row);
    return weight > share;
  });
  if (end === 0) return firstFigures(figure, table.looks.length, rest);
  const rows = end < 0 ? table.rows : table.rows.slice(0, end);
  return rows.length === table.total ? figure : noted(figure, { ...table, rows }, rest);
}

/** Leaves a table its first cards or totals, or the first cells of its only row. */
function firstFigures(figure: TableFigure, count: number, rest: string): TableFigure {
  const { table, cards } = figure;
  const firstOf = (all: unknown[], noun: string) =>
    `First ${formatCount(count)} of ${counted(all.length, noun, table.looks[0]?.conventions.locale)}. ${rest}`;
  if (cards) {
    if (cards.items.length <= count) return figure;
    const caption = [cards.caption, firstOf(cards.items, "card")].filter(Boolean).join(" ");
    return { ...figure, cards: { items: cards.items.slice(0, count), caption } };
  }
  const isRecord = table.total <= 1;
  const places = table.looks.flatMap(({ total }, at) => (isRecord || (total && table.totals) ? at : []));
  if (isRecord && places.length <= count) return figure;
  const kept = new Set(places.slice(0, count));
  const pick = <T>(cells: T[]) => cells.filter((_, at) => kept.has(at));
  const narrow = {
    ...table,
    columns: pick(table.columns),
    looks: pick(table.looks),
    rows: isRecord ? table.rows.map(pick) : [],
    totals: table.totals?.map((row) => ({ ...row, cells: pick(row.cells) })),
  };
  return noted(figure, narrow, places.length > count ? firstOf(places, isRecord ? "column" : "total") : rest);
}

function noted(figure: TableFigure, table: Presented, note: string): TableFigure {
  const all = counted(table.total, "row", figure.table.looks[0]?.conventions.locale);
  const extent = table.rows.length === 0 && table.total > 0 ? `${all}, not shown` : extentOf(table);
  return { ...figure, table: { ...table, footnote: `${extent}. ${note}` } };
}

/** Takes each block that still fits: those with figures first, and then the tables that have only rows to show. */
function withBlocksThatFit(doc: RunDocument, fits: Fits, rest: string): RunDocument {
  const [blocks, kept] = [bodyOf(doc), new Set<Block>()];
  const withKept = (): RunDocument => {
    const text = `This leaves out ${formatCount(blocks.length - kept.size)} of the report's ${counted(blocks.length, "part")}. ${rest}`;
    return {
      ...doc,
      titleFrom: doc.titleFrom === "heading" ? "recipe" : doc.titleFrom,
      warnings: [...doc.warnings, { tone: "info", text }],
      blocks: blocks.filter((block) => kept.has(block)),
    };
  };
  for (const block of blocks.toSorted((a, b) => Number(isOnlyRows(a)) - Number(isOnlyRows(b)))) {
    kept.add(block);
    if (!fits(withKept())) kept.delete(block);
  }
  return withKept();
}

function isOnlyRows(block: Block): boolean {
  const [figure] = block.kind === "result" ? figuresOf({ blocks: [block] }) : [];
  return figure?.kind === "table" && !figure.cards && !figure.table.totals && figure.table.total > 1;
}
