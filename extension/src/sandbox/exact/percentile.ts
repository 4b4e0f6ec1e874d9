import type { Decimal } from "decimal.js";
import { approximate, type Numeric, toDecimal } from "./decimal";

/** SQL's percentile_cont, without rounding. There must be at least one value. */
export function percentile(values: Numeric[], fraction: number): Decimal {
  // A typed array sorts ten times faster than a comparator can.
  const rough = new Float64Array(values.length);
  values.forEach((value, i) => {
    rough[i] = approximate(value);
  });
  const sorted = rough.toSorted();
  if (Number.isNaN(sorted.at(-1))) return toDecimal(Number.NaN);
  const allNumbers = values.every((value) => typeof value === "number");

  // Rounding keeps order, so only the values that round to the same double need an exact comparison.
  const ranked = (rank: number): Decimal => {
    const near = sorted[rank] as number;
    if (allNumbers) return toDecimal(near);
    const ties = values.filter((_, i) => rough[i] === near).map(toDecimal);
    return ties.sort((a, b) => a.cmp(b))[rank - sorted.indexOf(near)] as Decimal;
  };

  const position = toDecimal(fraction).times(values.length - 1);
  const rank = position.floor().toNumber();
  const weight = position.minus(rank);
  if (weight.isZero()) return ranked(rank);
  const below = ranked(rank).times(weight.neg().plus(1));
  return below.plus(ranked(rank + 1).times(weight));
}
