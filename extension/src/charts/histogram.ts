import type { Point, Scale } from "./chart";

type Bins = Extract<Scale, { kind: "bins" }>;

const MAX_BINS = 30;

/** Bins of a round width. Whole numbers never get a width below one, which would leave false gaps. */
export function chooseBins(values: number[]): Bins {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const whole = values.every(Number.isInteger);
  const wanted = Math.min(MAX_BINS, Math.max(5, 2 * Math.cbrt(values.length)));
  const rough = high / wanted - low / wanted || 1;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const round = unit * ([1, 2, 5].find((step) => step * unit >= rough) ?? 10);
  const width = whole ? Math.max(1, round) : round;
  const first = binNumber(low, width);
  return { kind: "bins", start: first * width, width, count: binNumber(high, width) - first + 1, whole };
}

/** A bin holds its lower edge. 0.3 / 0.1 falls just short of 3, hence the look at the nearest edge. */
function binNumber(value: number, width: number): number {
  const nearest = Math.round(value / width);
  return Number((nearest * width).toPrecision(15)) === value ? nearest : Math.floor(value / width);
}

/** Whether a value is counted in the bin that has this middle. */
export function isInBin(value: number, middle: number, { width }: Bins): boolean {
  return binNumber(value, width) === Math.floor(middle / width);
}

export function countInBins(values: number[], { start, width, count }: Bins): Point[] {
  const first = Math.round(start / width);
  const counts = new Map<number, number>();
  for (const value of values) {
    const bin = binNumber(value, width) - first;
    counts.set(bin, (counts.get(bin) ?? 0) + 1);
  }
  return Array.from({ length: count }, (_, bin) => [start + (bin + 0.5) * width, counts.get(bin) ?? 0]);
}
