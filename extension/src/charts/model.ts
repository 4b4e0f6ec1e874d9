import { type Conventions, clockIn, conventionsUnder, doubtedZone, withoutZ } from "../values/conventions";
import { counted, spoken } from "../values/words";
import { cellText, isMissing, label, numbers } from "./cells";
import {
  type ChartModel,
  Fault,
  isBar,
  type Mark,
  NothingToDraw,
  type Point,
  type Scale,
  type Series,
} from "./chart";
import { settled } from "./figures";
import { aligned, lineBreaker } from "./gaps";
import { chooseBins, countInBins, isInBin } from "./histogram";
import { MAX_BARS, MAX_CATEGORIES, MAX_HEATMAP_ROWS, MAX_POINTS, MAX_SERIES } from "./limits";
import { fullNumber, isPeriodKey } from "./numbers";
import { isoOfKey } from "./periods";
import type { Column, Request } from "./request";
import {
  allNumbers,
  type Categories,
  inAgreedOrder,
  type Placed,
  placeCategories,
  placeNumbers,
  placeTimes,
  withEveryPeriod,
} from "./scale";
import { drawnPoints, thin } from "./thin";
import { barsOf, waterfall } from "./waterfall";

/** The rows of one series, in order of x. */
interface Group {
  name: string;
  rows: { row: number; x: number }[];
}

/** Turns rows into points, or throws the Fault that says what to change. */
export function buildModel(asked: Request, title: string, conventions: Conventions): ChartModel {
  const { request, placed, groups } = placeRows(asked, conventions);
  const { type, x, y, y2, series } = request;
  if (type !== "scatter" && type !== "histogram") for (const group of groups) refuseRepeats(request, group);
  const plotted =
    type === "histogram"
      ? histogram(groups, settled(request.format, conventions))
      : type === "waterfall"
        ? waterfall(barsOf(request, placed as Categories), settled(request.format, conventions))
        : plot(request, placed, groups, conventions);
  const points = drawnPoints(plotted.series);
  if (points === 0) throw new NothingToDraw();
  if (type === "pie" || type === "funnel") checkShares(type, plotted.series);

  const notes = [...plotted.notes];
  const unplaced = placed.positions.filter((position) => position === null).length;
  if (unplaced > 0)
    notes.push(`Left out: ${counted(unplaced, "row", conventions.locale)} with no ${label(x.name)}.`);
  const zone = placed.zone ?? zoneInDoubt([x, series], conventions);
  if (zone) notes.push(`Times are in ${zone}.`);
  if (type === "funnel") notes.push("Shares are of the first stage.");
  const [xName, split] = [label(x.name), series && label(series.name)];
  const yName = label([...y, ...y2].map(({ name }) => name).join(", ") || "count");
  const what = type === "waterfall" && y.length === 2 ? `change in ${label(y[1]?.name ?? "")}` : yName;
  const subject = `${what} by ${xName}${split ? ` and ${split}` : ""}`;
  return { type, title, subject, xName, split, locale: conventions.locale, ...plotted, points, notes };
}

/** The rows that a mark was drawn from, and the columns of its value. There are none if they now give another chart. */
export function rowsOfMark(
  asked: Request,
  conventions: Conventions,
  drawn: ChartModel,
  mark: Mark,
): { rows: number[]; columns: string[] } | undefined {
  const { scale, series } = thin(buildModel(asked, "", conventions), MAX_POINTS);
  const shape = (scale: Scale, series: Series[]) =>
    JSON.stringify([scale, series.map(({ name, points }) => [name, points])]);
  if (shape(scale, series) !== shape(drawn.scale, drawn.series)) return undefined;

  const { request, placed, groups } = placeRows(asked, conventions);
  if (request.type === "waterfall") {
    const { rows = [], columns = [] } = barsOf(request, placed as Categories)[mark.x] ?? {};
    return { rows: rows.toSorted((a, b) => a - b), columns };
  }
  const { name, cells } = [...request.y, ...request.y2][Math.floor(mark.series / groups.length)] ?? request.x;
  const values = request.type === "scatter" ? numbers(name, cells) : undefined;
  const found = groups[mark.series % groups.length]?.rows.filter(({ row, x }) =>
    scale.kind === "bins" ? isInBin(x, mark.x, scale) : x === mark.x && (!values || values[row] === mark.y),
  );
  return { rows: found?.map(({ row }) => row) ?? [], columns: [name] };
}

function placeRows(
  asked: Request,
  conventions: Conventions,
): { request: Request; placed: Placed; groups: Group[] } {
  const request = {
    ...asked,
    x: asWritten(asked.x, conventions),
    series: asked.series && asWritten(asked.series, conventions),
  };
  const placed = placeX(request, conventions);
  return { request, placed, groups: groupRows(request, placed, conventions) };
}

/** Takes the Z off a wall clock's readings, so that nothing moves them. */
function asWritten({ name, cells }: Column, conventions: Conventions): Column {
  if (!conventionsUnder(name, conventions).all_wall_clocks) return { name, cells };
  return { name, cells: cells.map((cell) => (typeof cell === "string" ? withoutZ(cell) : cell)) };
}

function zoneInDoubt(columns: (Column | undefined)[], conventions: Conventions): string | undefined {
  const firsts = columns.map((column) => column?.cells.find((cell) => !isMissing(cell)) ?? null);
  const instant = firsts
    .map((cell) => clockIn(cell, { timezone: conventions.timezone }))
    .find((clock) => clock?.zoned);
  return doubtedZone(instant, conventions);
}

type Plotted = Pick<ChartModel, "scale" | "series" | "notes">;

function placeX(request: Request, conventions: Conventions): Placed {
  const { type, x } = request;
  if (type === "histogram") return placeNumbers(x.name, x.cells);
  const placed =
    continuousX(request, conventions.timezone ?? "UTC") ?? namedX(request, MAX_CATEGORIES[type], conventions);
  const size = isBar(type) ? new Set(placed.positions).size : 0;
  if (size > MAX_BARS) throw tooMany(x, size, MAX_BARS, "Use a line, or group the rows more coarsely.");
  return placed;
}

function namedX({ type, x, y2, series }: Request, limit: number, conventions: Conventions): Placed {
  const sort = ["heatmap", "line", "area"].includes(type) || Boolean(series);
  const placed = placeCategories(x.cells, sort, conventions);
  const size = placed.scale.labels.length;
  if (size > limit) throw tooMany(x, size, limit, 'Keep the largest and sum the rest as "Other".');
  const ordered = series ? inAgreedOrder(placed, series.cells) : placed;
  return type === "line" || type === "area" || y2.length > 0 ? withEveryPeriod(ordered, limit) : ordered;
}

function continuousX({ type, x }: Request, timezone: string): Placed | undefined {
  if (["pie", "heatmap", "funnel", "waterfall"].includes(type)) return undefined;
  if (!allNumbers(x.cells)) return placeTimes(x.cells, timezone);
  const placed = placeNumbers(x.name, x.cells);
  // A few numbers under bars are usually names: years, ratings or ids. And 202501 comes right after 202412.
  const keys = type !== "scatter" && placed.positions.every(isPeriodKey);
  const few = new Set(placed.positions).size <= MAX_CATEGORIES[isBar(type) ? "bar" : "line"];
  if (few && (keys || isBar(type))) return undefined;
  const times = keys ? x.cells.map((cell) => isoOfKey(cellText(cell))) : [];
  return placeTimes(times, timezone) ?? placed;
}

function tooMany({ name }: Column, size: number, limit: number, fix: string): Fault {
  return new Fault(
    "too_many",
    `"${name}" has ${fullNumber(size)} values and this chart shows ${limit}.`,
    fix,
  );
}

function groupRows(
  { type, x, y, y2, series }: Request,
  { positions }: Placed,
  conventions: Conventions,
): Group[] {
  const found = series && placeCategories(series.cells, true, conventions);
  const limit = type === "heatmap" ? MAX_HEATMAP_ROWS : MAX_SERIES;
  const size = (found?.scale.labels.length ?? 1) * Math.max(1, y.length + y2.length);
  if (size > limit) {
    throw new Fault(
      "too_many",
      `That makes ${fullNumber(size)} series and this chart shows ${limit}.`,
      'Use fewer columns of values, or keep the largest series and sum the rest as "Other".',
    );
  }
  // A heatmap's rows are an axis too.
  const split = found && type === "heatmap" ? inAgreedOrder(found, x.cells) : found;
  const groups: Group[] = (split?.scale.labels ?? [""]).map((name) => ({ name, rows: [] }));
  for (const [row, position] of positions.entries()) {
    if (position !== null) groups[split?.positions[row] ?? 0]?.rows.push({ row, x: position });
  }
  if (groups.every(({ rows }) => rows.length === 0)) throw new NothingToDraw();
  for (const { rows } of groups) rows.sort((a, b) => a.x - b.x);
  return groups;
}

function histogram(groups: Group[], format?: string): Plotted {
  const values = groups.map(({ rows }) => rows.map(({ x }) => x));
  const scale = { ...chooseBins(values.flat()), format };
  const series = groups.map(({ name }, index) => ({
    name: name || "Count",
    points: countInBins(values[index] ?? [], scale),
  }));
  return { scale, series, notes: [] };
}

function plot(
  request: Request,
  { scale, positions }: Placed,
  groups: Group[],
  conventions: Conventions,
): Plotted {
  const { type, y, y2 } = request;
  const places =
    scale.kind === "category"
      ? [...scale.labels.keys()]
      : [...new Set(positions)].filter((x) => x !== null).sort((a, b) => a - b);
  const withGaps = (second: boolean): ((points: Point[]) => Point[]) => {
    if (type === "scatter") return (points) => points;
    // Stacking goes by index, and a line must break at a category that its series lacks.
    if (scale.kind === "category" || (isBar(type) && !second)) return (points) => aligned(points, places);
    return lineBreaker(scale, places);
  };

  const notes: string[] = [];
  const seriesOf = (column: Column, format: string | undefined, second: boolean) => {
    const values = numbers(column.name, column.cells);
    const unbounded = values.filter((value) => value !== null && !Number.isFinite(value)).length;
    if (unbounded > 0)
      notes.push(`Left out: ${counted(unbounded, "NaN or infinite value")} of ${label(column.name)}.`);
    const words = label(spoken(column.name));
    const complete = withGaps(second);
    return groups.map(
      ({ name, rows }): Series => ({
        name: name && y.length + y2.length > 1 ? `${name}: ${words}` : name || words,
        points: complete(
          rows.map(({ row, x }) => point(x, values[row] ?? null, cellText(column.cells[row] ?? null))),
        ),
        format: settled(format, conventions),
        second,
      }),
    );
  };
  const series = [
    ...y.flatMap((column) => seriesOf(column, request.format, false)),
    ...y2.flatMap((column) => seriesOf(column, request.y2Format, true)),
  ];
  return { scale, series, notes };
}

function point(x: number, y: number | null, text: string): Point {
  if (y === null || !Number.isFinite(y)) return [x, null];
  return text === String(y) ? [x, y] : [x, y, text];
}

function refuseRepeats({ type, x, series }: Request, { name, rows }: Group): void {
  const repeat = rows.find((entry, index) => entry.x === rows[index - 1]?.x);
  if (!repeat) return;
  const value = JSON.stringify(label(cellText(x.cells[repeat.row] ?? null)));
  const fix = (how: string) =>
    `Aggregate to one row for each${series || ["pie", "funnel", "waterfall"].includes(type) ? "" : `, or ${how}`}.`;
  throw new Fault(
    "repeated_x",
    `Several rows have ${value} for "${x.name}"${series ? ` in the series "${name}"` : ""}.`,
    fix("name the column that tells them apart as series"),
    fix('add "by COLUMN" with the column that tells them apart'),
  );
}

function checkShares(type: string, series: Series[]): void {
  const values = series.flatMap(({ points }) => points.map(([, y]) => y ?? 0));
  if (values.some((value) => value < 0) || !values.some((value) => value > 0)) {
    throw new Fault(
      "wrong_for_chart",
      `A ${type} cannot show negative values, or only zeros.`,
      "Use a bar chart.",
    );
  }
}
