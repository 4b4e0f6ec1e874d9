import type { ChartModel, Point, Series } from "./chart";
import { fullNumber } from "./numbers";

/** Keeps at most `limit` of a line's or scatter's points, and always those that give it its shape. */
export function thin(model: ChartModel, limit: number): ChartModel {
  const size = model.series.reduce((sum, { points }) => sum + points.length, 0);
  if (size <= limit || !["line", "area", "scatter"].includes(model.type)) return model;
  const share = Math.floor(limit / model.series.length);
  const keep = model.type === "scatter" ? onePerCell : highsAndLows;
  const series = model.series.map(({ name, points }) => ({
    name,
    points: points.length > share ? keep(points, share) : points,
  }));
  return { ...model, series };
}

/** The chart's notes, with word of any thinning. */
export function notesOf({ type, series, points, notes }: ChartModel): string[] {
  const shown = series.reduce((sum, { points }) => sum + points.filter(([, y]) => y !== null).length, 0);
  if (shown === points) return notes;
  const kept = type === "scatter" ? "outliers are kept, density is not" : "highs and lows are kept";
  return [...notes, `Thinned to ${fullNumber(shown)} of ${fullNumber(points)} points; ${kept}.`];
}

/** The lowest and highest y. */
export function range(series: Pick<Series, "points">[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const { points } of series) {
    for (const [, y] of points) if (y !== null) [low, high] = [Math.min(low, y), Math.max(high, y)];
  }
  return [low, high];
}

/** Keeps both ends, and of each run of points its lowest, its highest and its first gap. */
function highsAndLows(points: Point[], limit: number): Point[] {
  const length = Math.ceil(points.length / Math.floor((limit - 2) / 3));
  const kept: Point[] = [];
  for (let start = 0; start < points.length; start += length) {
    const run = points.slice(start, start + length);
    const landmarks = [...range([{ points: run }]), null].map((y) => run.find((point) => point[1] === y));
    landmarks.push(points[0], points.at(-1));
    kept.push(...run.filter((point) => landmarks.includes(point)));
  }
  return kept;
}

/** Keeps one point in each cell of the finest grid that leaves few enough. */
function onePerCell(points: Point[], limit: number): Point[] {
  const [left, right] = [points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 0];
  const [low, high] = range([{ points }]);
  let kept = points;
  for (let side = 1024; kept.length > limit; side = Math.floor(side * 0.7)) {
    const cells = new Map<number, Point>();
    for (const point of kept) {
      const [x, y] = point;
      if (y === null) continue;
      const column = Math.floor(((x - left) / (right - left || 1)) * side);
      const row = Math.floor(((y - low) / (high - low || 1)) * side);
      cells.set(column * (side + 1) + row, point);
    }
    kept = [...cells.values()];
  }
  return kept;
}
