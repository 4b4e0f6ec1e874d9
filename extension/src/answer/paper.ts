import { type Block, figuresOf } from "../document/document";
import type { Presented } from "../document/present";
import { isNumbers, totalAt } from "../document/wording";
import { cellText, totalLook } from "../values/looks";

/** In CSS pixels, what the margins leave of A4, which is narrower than Letter. */
const PAPER = 686;
/** Between blocks that stand side by side. */
const GAP = 16;
/** The zoom of `.tight` in table.css, which gives type of 8 points. */
const TIGHT = 0.85;
/** Longer text wraps. */
const LONGEST_LINE = 40;

export interface OnPaper {
  /** Whether it needs smaller type. */
  tight: boolean;
  /** If that is not enough: the same rows in several tables, each with the columns that name a row and some of the rest. */
  parts: Presented[];
}

/** How a table fits the paper's width. A saved page has no script to measure with, so this goes by its characters. */
export function onPaper(table: Presented): OnPaper {
  const rest = table.looks.map((_, at) => widthOf(table, at));
  const side = rest.splice(0, table.side ?? 1);
  const first = side.reduce((sum, width) => sum + width, 0);
  const runs = packed(rest, PAPER / TIGHT - first);
  return {
    tight: rest.reduce((sum, width) => sum + width, first) > PAPER,
    parts:
      runs.length < 2
        ? []
        : runs.map((run) => withColumns(table, [...side.keys(), ...run.map((at) => at + side.length)])),
  };
}

/** Whether a block's tables fit the paper when so many blocks share its width. */
export function fitsPaper(block: Block, inRow: number): boolean {
  return figuresOf({ blocks: [block] }).every((figure) => {
    if (figure.kind !== "table" || figure.cards) return true;
    const { table } = figure;
    return table.looks.reduce((sum, _, at) => sum + widthOf(table, at), 0) <= PAPER / inRow - GAP;
  });
}

function widthOf({ looks, rows, totals = [] }: Presented, at: number): number {
  const look = looks[at];
  if (!look) return 0;
  const texts = [
    ...rows.map((row) => cellText(row[at] ?? null, look)),
    ...totals.map((row) =>
      `${totalAt(at, looks, row).name ?? ""} ${cellText(row.cells[at] ?? null, totalLook(look))}`.trim(),
    ),
  ];
  const longest = (pattern: RegExp) =>
    Math.max(0, ...texts.map((text) => pattern.exec(text)?.[0].length ?? 0));
  // Numbers are lined up at their points.
  const cells = isNumbers(look) ? longest(/^[^.]*/) + longest(/\..*/) : longest(/.*/s);
  return Math.min(LONGEST_LINE, Math.max(look.label.length, cells)) * 8.2 + 20;
}

/** The indexes of the widths, in runs that each fit the room. */
function packed(widths: number[], room: number): number[][] {
  const runs: number[][] = [];
  let used = Infinity;
  for (const [at, width] of widths.entries()) {
    if (used + width > room) {
      runs.push([]);
      used = 0;
    }
    runs.at(-1)?.push(at);
    used += width;
  }
  // The last column, which is often the total, is not left alone.
  const [before = [], last = []] = runs.slice(-2);
  if (last.length === 1 && before.length > 2 && used + (widths.at(-2) ?? 0) <= room)
    last.unshift(...before.splice(-1));
  return runs;
}

function withColumns(table: Presented, columns: number[]): Presented {
  const kept = <Item>(items: Item[]) => items.filter((_, at) => columns.includes(at));
  const looks = kept(table.looks);
  const totals = table.totals?.map((row) => ({ ...row, cells: kept(row.cells) }));
  return {
    ...table,
    looks,
    columns: kept(table.columns),
    rows: table.rows.map(kept),
    totals: looks.some(({ total }) => total) ? totals : undefined,
  };
}
