import { headingOf, kindOf } from "../connector/measured";
import type { Step } from "../connector/protocol.gen";
import { lineageOf, lineageOfDataset } from "../lineage/lineage";
import { metricsIn } from "../lineage/metrics";
import type { TableSource } from "../offscreen/link";
import { clockIn, conventionsUnder, doubtedZone } from "../values/conventions";
import { isTimeFormat } from "../values/formats";
import { cellText, type Known, type Look, lookOf, timeOf } from "../values/looks";
import type { Path } from "../values/path";
import { type Layout, type Page, sideOf } from "../values/table";
import type { Tagged } from "../values/tagged";
import { counted, formatCount, spoken } from "../values/words";
import type { Known as Thread } from "./resolve";
import { type TotalRow, totalRows, withOwnTotals } from "./totals";

/** A table of up to this many rows is shown whole. They also decide how a longer one reads. */
export const wholeRows = 100;

/** A page of a table, with all that decides how it reads. Screen, clipboard, print and workbook start from this. */
export interface Presented extends Page {
  title: string;
  looks: Look[];
  totals?: TotalRow[];
  /** How many columns name a pivot's rows. */
  side?: number;
  subtotals?: Layout["subtotals"];
  unsummed?: Layout["unsummed"];
  /** The zone that its instants were moved into. */
  zone?: string;
  /** Stands in the place of its extent, once it has been abridged. */
  footnote?: string;
}

/** What is known of a column, or of a value under that key, in a step's result. `query` is what fetched its rows. */
export function knownOf(column: string, step?: Step, query = step): Known {
  const declared = kindOf(column, query);
  const known = { column, declared, conventions: conventionsUnder(column, step?.conventions) };
  // A snippet may have put something else in a measure's column, and then the step is not `measured`.
  return step?.measured && query
    ? { ...known, format: declared?.format, label: headingOf(column, query) }
    : known;
}

/** The key under which the value at a path stands. */
export function nameAt(path: Path): string {
  return path.findLast((key) => typeof key === "string") ?? "";
}

export function present(page: Page, source: TableSource, thread: Thread): Presented {
  const step = stepOf(source, thread.steps);
  const layout = step && thread.results[step.id]?.layout;
  const columns = layout?.columns ?? queryOrder(page, step, thread.steps);
  const places = columns.map((column) => page.columns.indexOf(column));
  const rows = page.rows.map((row) => places.map((at) => row[at] ?? null));
  const later = new Map(page.later);
  const subtotals = new Set(layout?.subtotals);
  const cellsOf = (at: number) => [
    ...rows.filter((_, row) => !subtotals.has(row)).map((row) => row[at] ?? null),
    later.get(columns[at] ?? "") ?? null,
  ];

  const looks =
    step && layout
      ? askedLooks(step, layout, cellsOf, thread.steps)
      : withOwnTotals(
          columns.map((column, at) => ownLook(column, cellsOf(at), namesOf(column, page, source), step)),
          page,
          source,
          step,
        );
  const namesZone = (look: Look, at: number) =>
    cellsOf(at).some((cell) => {
      const time = timeOf(cell, look);
      return time?.clock.zoned && (time.shown === "datetime" || doubtedZone(time.clock, look.conventions));
    });
  const zone = looks.some(namesZone) || doubtsPivot(step, layout) ? step?.conventions?.timezone : undefined;
  const isLive = "dataset" in source && !("query" in source);
  const lineage = isLive
    ? lineageOfDataset(source.dataset, thread.steps)
    : lineageOf(step?.id ?? "", thread.steps);
  // A dataset reads as its query's rows did, though a snippet may since have put another currency in it.
  const hasLostSign =
    isLive && lineage.some(({ tool, conventions }) => tool === "run_js" && !conventions?.currency);
  return {
    columns,
    rows,
    total: page.total,
    looks: hasLostSign ? looks.map(unsigned) : looks,
    totals: totalRows(looks, step, thread),
    side: step?.args.pivot && sideOf(step.args.pivot).length,
    subtotals: layout?.subtotals,
    unsummed: [...(layout?.unsummed ?? []), ...unsummedMetrics(columns, step, lineage)],
    title: titleOf(source, step),
    zone,
  };
}

/** The columns that may hold a metric which does not add up, or whose currencies the grid could not keep apart. */
function unsummedMetrics(columns: string[], step: Step | undefined, lineage: Step[]): string[] {
  return columns.filter((column) =>
    metricsIn(step?.args.pivot?.value ?? column, lineage).some(
      ({ metric, reason, per }) => reason || per.some((name) => metric !== column || !columns.includes(name)),
    ),
  );
}

function unsigned(look: Look): Look {
  return { ...look, conventions: { ...look.conventions, currency: undefined } };
}

/** Whether a pivot's days or months were counted on a clock that may not be theirs. */
function doubtsPivot(step?: Step, layout?: Layout): boolean {
  const { pivot, columns = [] } = step?.args ?? {};
  if (!pivot || !step?.conventions?.zone_in_doubt) return false;
  const across = knownOf(pivot.columns, step).conventions;
  return (
    Boolean(layout?.keys?.some((key) => doubtedZone(clockIn(key, across), across))) ||
    columns.some(
      ({ column, format = "" }) => isTimeFormat(format) && !knownOf(column, step).conventions.all_wall_clocks,
    )
  );
}

/** Says how much of a table is there to see, and in which zone. */
export function extentOf({ rows, total, totals, zone, looks }: Presented): string {
  const locale = looks[0]?.conventions.locale;
  const all = counted(total, "row", locale);
  const part = `First ${formatCount(rows.length, locale)} of ${all}${totals ? "; the total is of all" : ""}`;
  return (rows.length < total ? part : all) + (zone ? ` · times in ${zone}` : "");
}

/** The names that a column's cells stand under. An object's values and a list's plain items are all headed "value". */
function namesOf(column: string, { columns, rows }: Page, source: TableSource): string[] {
  if (column !== "value" || !("path" in source)) return [column];
  if (columns.join() === "key,value") return rows.map(([key]) => String(key));
  return [columns.length === 1 ? nameAt(source.path) : column];
}

function ownLook(column: string, cells: Tagged[], names: string[], step?: Step): Look {
  const known = knownOf(column, step);
  const wallClocks = names.filter((name) => step?.conventions?.wall_clocks?.includes(name));
  if (wallClocks.length === 0) return lookOf(known, cells);
  const look = lookOf({ ...known, conventions: { ...known.conventions, all_wall_clocks: true } }, cells);
  // Wall clocks beside instants have no one look, and keep their own text.
  return look.holds === "times" && wallClocks.length < names.length
    ? { ...look, holds: "text", grain: undefined }
    : look;
}

export function stepOf(source: TableSource, steps: Step[]): Step | undefined {
  if ("step" in source) return steps.find(({ id }) => id === source.step);
  return "query" in source ? steps.find(({ id }) => id === source.query) : queryOf(source.dataset, steps);
}

function queryOf(dataset: string | undefined, steps: Step[]): Step | undefined {
  return steps.findLast(({ header, args }) => header && args.dataset === dataset);
}

/** An object lists keys such as "2024" first, whatever their order in the query that had those columns. */
function queryOrder({ columns, total }: Page, own: Step | undefined, steps: Step[]): string[] {
  if (total === 0) return own?.header?.columns ?? columns;
  if (!columns.some((name) => /^\d+$/.test(name))) return columns;
  const hasThem = (step?: Step) =>
    step?.header?.columns.length === columns.length &&
    step.header.columns.every((name) => columns.includes(name));
  return [...steps, own].findLast(hasThem)?.header?.columns ?? columns;
}

/** A render_table step's looks. All the cells of a pivot share one. */
function askedLooks(step: Step, layout: Layout, cellsOf: (at: number) => Tagged[], steps: Step[]): Look[] {
  const { dataset, columns: asked = [], pivot } = step.args;
  const query = queryOf(dataset, steps.slice(0, steps.indexOf(step)));
  const measure = step.measured ? undefined : steps.find(({ id }) => id === layout.measure);
  const look = (column: string, cells: Tagged[]) => {
    const known = measure?.header?.columns.includes(column)
      ? knownOf(column, measure)
      : knownOf(column, step, query);
    const { label, format, total } = asked.find((one) => one.column === column) ?? {};
    // A card's figure of the period before reads as the card does.
    const card = layout.cards?.find(({ previous }) => previous === column)?.column;
    const cardFormat = asked.find((one) => one.column === card)?.format;
    return lookOf(
      { ...known, label: label || known.label, format: format || cardFormat || known.format, total },
      cells,
    );
  };
  if (!pivot) return layout.columns.map((column, at) => look(column, cellsOf(at)));

  const { columns, keys = [] } = layout;
  const side = sideOf(pivot);
  const across = look(pivot.columns, keys);
  const value = look(
    pivot.value,
    keys.flatMap((_, at) => cellsOf(at + side.length)),
  );
  return columns.map((column, at) =>
    at < side.length
      ? look(side[at] ?? "", cellsOf(at))
      : { ...value, column, label: cellText(keys[at - side.length] ?? null, across) || column },
  );
}

function titleOf(source: TableSource, step?: Step): string {
  const key = "path" in source && step?.tool === "run_js" ? source.path.at(-1) : undefined;
  return typeof key === "string" ? spoken(key) : (step?.title ?? "Rows");
}
