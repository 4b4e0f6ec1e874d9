import type { Decimal } from "decimal.js";
import { Calendar } from "./calendar";
import {
  divide,
  type ExactDecimal,
  fromDecimal,
  type Numeric,
  nameOf,
  numeric,
  simplest,
  toDecimal,
} from "./decimal";
import { instant, wallClock } from "./kinds";
import { percentile } from "./percentile";
import { sum } from "./sum";
import { diff } from "./time";

type Figure = number | ExactDecimal | null;

/** Makes the `exact` global. Snippets are untyped, so every argument is checked here. */
export function createExact() {
  const calendar = new Calendar();
  return {
    sum: (rows: unknown, pick?: unknown) => aggregate(rows, pick, sum),
    mean: (rows: unknown, pick?: unknown) => aggregate(rows, pick, mean),
    median: (rows: unknown, pick?: unknown) => aggregate(rows, pick, (values) => percentile(values, 0.5)),
    percentile(rows: unknown, second: unknown, third?: unknown): Figure {
      const [fraction, pick] = typeof second === "number" ? [second, third] : [third, second];
      if (typeof fraction !== "number" || !(fraction >= 0 && fraction <= 1)) {
        throw new RangeError(
          "exact.percentile needs a fraction from 0 to 1, as in exact.percentile(values, 0.95).",
        );
      }
      return aggregate(rows, pick, (values) => percentile(values, fraction));
    },
    round,
    decimal: (value: unknown) => (value === null ? null : fromDecimal(toDecimal(value))),
    diff,
    instant,
    wallClock,
    bucket: (time: unknown, unit: string, zone?: string) => calendar.bucket(time, unit, zone),
  };
}

/** As in SQL, nulls are skipped and no values give null. */
function aggregate(rows: unknown, pick: unknown, compute: (values: Numeric[]) => Decimal): Figure {
  if (typeof rows !== "object" || rows === null || !(Symbol.iterator in rows)) {
    throw new TypeError(`exact needs an array of values or rows, and was given ${nameOf(rows)}.`);
  }
  const read = reader(pick);
  // An array that grew by pushing would leave twice its size behind as garbage.
  const values: Numeric[] = new Array(Array.isArray(rows) ? rows.length : 0);
  let count = 0;
  let index = 0;
  let missing = 0;
  for (const row of rows as Iterable<unknown>) {
    const value = read(row, index++);
    if (value === undefined) missing++;
    else if (value !== null) values[count++] = numeric(value);
  }
  values.length = count;
  // Null would pass a misspelt column off as an empty one.
  if (missing > 0 && missing === index) {
    const what =
      typeof pick === "string" ? `No row has the column ${JSON.stringify(pick)}` : "Every value is undefined";
    throw new TypeError(`${what}. Check the column's name.`);
  }
  return values.length > 0 ? simplest(compute(values)) : null;
}

/** Most means never end. That of Numbers is the nearest Number, so that it can be compared with them. */
function mean(values: Numeric[]): Decimal {
  const quotient = divide(sum(values), toDecimal(values.length));
  return values.every((value) => typeof value === "number") ? toDecimal(quotient.toNumber()) : quotient;
}

function reader(pick: unknown): (row: unknown, index: number) => unknown {
  if (pick === undefined) return (value) => value;
  if (typeof pick === "function") return (row, index) => pick(row, index);
  if (typeof pick === "string") return (row) => (row as Record<string, unknown> | null)?.[pick];
  throw new TypeError(`exact picks values by a column's name or a function, and was given ${nameOf(pick)}.`);
}

/** Rounds half away from zero. Negative places round to tens, hundreds and so on. */
function round(value: unknown, places = 0): Figure {
  if (!Number.isInteger(places) || Math.abs(places) > 1000) {
    throw new RangeError("exact.round needs a whole number of places, from -1000 to 1000.");
  }
  if (value === null) return null;
  if (typeof value === "number" && places >= 0 && places <= 9) {
    // Away from a half, the error in `scaled` is too small to change the answer.
    const scaled = value * 10 ** places;
    if (Math.abs(scaled) < 1e12 && Math.abs(Math.abs(scaled % 1) - 0.5) > 0.001) {
      return Math.round(scaled) / 10 ** places + 0;
    }
  }
  return simplest(toDecimal(value).toNearest(`1e${-places}`));
}
