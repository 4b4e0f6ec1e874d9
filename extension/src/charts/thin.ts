import type { ChartModel, Point, Series } from "./chart";
import { fullNumber } from "./numbers";

/** Keeps at most `limit` of a line's or scatter's points, and always those that give it its shape. */
export function thin(model: ChartModel, limit: number): ChartModel {
  const size = model.series.reduce((sum, { points }) => sum + points.length, 0);
  if (size <= limit || !["line", "area", "scatter"].includes(model.type)) return model;
  const share = Math.floor(limit / model.series.length);
  const keep = model.type === "scatter" ? sampleAndOutliers : highsAndLows;
  const series = model.series.map((one) =>
    one.points.length > share ? { ...one, points: keep(one.points, share) } : one,
  );
  return { ...model, series };
}

/** The chart's notes, with word of any thinning. */
export function notesOf({ type, series, points, notes, locale }: ChartModel): string[] {
  const shown = drawnPoints(series);
  if (shown === points) return notes;
  const kept = type === "scatter" ? "a sample and the outliers" : "the highs and lows";
  return [
    ...notes,
    `Thinned to ${fullNumber(shown, locale)} of ${fullNumber(points, locale)} points: ${kept}.`,
  ];
}

export function drawnPoints(series: Series[]): number {
  return series.reduce((sum, { points }) => sum + points.filter(([, y]) => y !== null).length, 0);
}

/** Each x that some series has, in order. */
export function placesOf(series: Pick<Series, "points">[]): number[] {
  return [...new Set(series.flatMap(({ points }) => points.map(([x]) => x)))].sort((a, b) => a - b);
}

export function withValues({ points }: Series): Pick<Series, "points"> {
  return { points: points.filter(([, y]) => y !== null) };
}

/** The series of each value axis: the first, and the second if there is one. */
export function sidesOf(series: Series[]): Series[][] {
  const second = series.filter(({ second }) => second);
  return second.length > 0 ? [series.filter(({ second }) => !second), second] : [series];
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

/** An even sample keeps the density. One point from each cell of a grid adds the outliers that it would miss. */
function sampleAndOutliers(points: Point[], limit: number): Point[] {
  const [left, right] = [points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 0];
  const [low, high] = range([{ points }]);
  const side = Math.floor(Math.sqrt(limit / 4));
  const stride = Math.ceil(points.length / (limit - (side + 1) ** 2));
  const cellOf = ([x, y]: Point): number =>
    Math.floor(((x - left) / (right - left || 1)) * side) * (side + 1) +
    Math.floor((((y ?? low) - low) / (high - low || 1)) * side);

  const present = points.filter(([, y]) => y !== null);
  const covered = new Set(present.filter((_, at) => at % stride === 0).map(cellOf));
  return present.filter((point, at) => {
    const cell = cellOf(point);
    const kept = at % stride === 0 || !covered.has(cell);
    covered.add(cell);
    return kept;
  });
}
