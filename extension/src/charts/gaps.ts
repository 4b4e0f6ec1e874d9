import type { Point, Scale } from "./chart";
import { DAY } from "./time";

/** Gives the place after `x` if there should be one before `next`. */
export type Missing = (x: number, next: number) => number | undefined;

/** Every series gets a point at each of the places. */
export function aligned(points: Point[], places: number[]): Point[] {
  const byX = new Map(points.map((point) => [point[0], point]));
  return places.map((x) => byX.get(x) ?? [x, null]);
}

/**
 * Returns what breaks a line wherever its series has no row: at a place that another series has, and at a period
 * that none has. Readings at uneven times have no such places, and stay joined.
 */
export function lineBreaker(scale: Scale, places: number[]): (points: Point[]) => Point[] {
  const skipped = skippedPeriods(scale, places);
  if (!skipped && !(scale.kind === "time" && scale.grain === "day")) return (points) => points;
  const following = new Map(places.map((x, at) => [x, places[at + 1] ?? Infinity]));
  return (points) =>
    points.flatMap((point, at): Point[] => {
      const [x, next] = [point[0], points[at + 1]?.[0]];
      if (next === undefined || point[1] === null) return [point];
      const gap = skipped?.(x, following.get(x) ?? next) ?? following.get(x) ?? next;
      return gap < next ? [point, [gap, null]] : [point];
    });
}

export function skippedPeriods(scale: Scale, places: number[]): Missing | undefined {
  if (scale.kind === "time" && scale.grain !== "time") {
    const days = new Set(places.map((x) => new Date(x).getUTCDate()));
    const monthly = places.length > 2 && days.size === 1 && Math.max(...days) <= 28;
    if (scale.grain !== "day" || monthly) return skippedMonths(places);
    if (places.every((x) => new Date(x + DAY).getUTCDate() === 1)) return skippedMonthEnds(places);
  }
  const all = steps(places);
  if (scale.kind === "number" && places.every((x) => /^(19|20)\d\d$/.test(String(x)))) {
    const years = stride(all, [10, 5]);
    return (x, next) => (x + years < next ? x + years : undefined);
  }
  const step = all.reduce((a, b) => Math.min(a, b), Infinity);
  // Days and months differ a little in length, as across a change of clocks.
  const regular = all.filter((one) => one <= 1.15 * step).length;
  const even =
    regular > all.length / 2 || (regular === all.length / 2 && all.every((one) => one % step === 0));
  if (!even || (scale.kind === "number" && step !== 1)) return undefined;
  return (x, next) => (next - x > 1.5 * step ? x + step : undefined);
}

/** For places that are months apart. They may keep to one of the longer `strides`, as quarters do. */
export function skippedMonths(places: number[], strides = [12, 6, 3]): Missing {
  const months = places.map((x) => new Date(x).getUTCFullYear() * 12 + new Date(x).getUTCMonth());
  const step = stride(steps(months), strides);
  return (x, next) => {
    const after = new Date(x).setUTCMonth(new Date(x).getUTCMonth() + step);
    return after < next ? after : undefined;
  };
}

function skippedMonthEnds(places: number[]): Missing {
  const missing = skippedMonths(places.map((x) => x + DAY));
  return (x, next) => {
    const first = missing(x + DAY, next + DAY);
    return first === undefined ? undefined : first - DAY;
  };
}

function stride(steps: number[], strides: number[]): number {
  return strides.find((stride) => steps.every((step) => step % stride === 0)) ?? 1;
}

function steps(places: number[]): number[] {
  return places.slice(1).map((x, at) => x - (places[at] ?? x));
}
