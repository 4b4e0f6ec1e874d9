import { Decimal } from "decimal.js";
import { counted, spoken } from "../values/words";
import { cellText, label, numbers } from "./cells";
import { type ChartModel, Fault, NothingToDraw, type Point } from "./chart";
import { MAX_CONTRIBUTIONS } from "./limits";
import type { Column, Request } from "./request";
import type { Categories } from "./scale";

const Exact = Decimal.clone({ precision: 1e9 });
const ZERO = new Exact(0);

/** One bar, and the rows that it is made of. */
export interface Bar {
  name: string;
  value: Decimal;
  rows: number[];
  /** The columns of y that it reads. */
  columns: string[];
  isTotal?: boolean;
}

/**
 * With two columns, each row's change leads from the first one's total to the second's. With one, its values
 * lead from zero to their total. No total is read from a row.
 */
export function barsOf({ y }: Request, { scale, positions, sorted }: Categories): Bar[] {
  const amounts = y.map(amountsOf);
  if (amounts.flat().every((amount) => amount === null)) throw new NothingToDraw();
  const [before, after = []] = amounts.length === 2 ? amounts : [undefined, amounts[0]];
  const columns = y.map(({ name }) => name);
  const parts = positions.map((at, row) => ({
    at,
    name: scale.labels[at] ?? "",
    value: (after[row] ?? ZERO).minus(before?.[row] ?? ZERO),
    rows: [row],
    columns,
  }));
  const ranked = parts.toSorted((a, b) => b.value.abs().cmp(a.value.abs()));
  const small = parts.length > MAX_CONTRIBUTIONS ? ranked.splice(MAX_CONTRIBUTIONS - 1) : [];
  // Changes are ranked. Times, and the lines of a statement, have an order of their own.
  const bars: Bar[] = before && !sorted ? ranked : ranked.sort((a, b) => a.at - b.at);
  if (small.length > 0) {
    const [value, rows] = [sum(small.map(({ value }) => value)), small.flatMap(({ rows }) => rows)];
    bars.push({ name: `Other (${counted(small.length, "row")})`, value, rows, columns });
  }
  const total = (column: string, value: Decimal): Bar => {
    const name = before ? label(spoken(column)) : "Total";
    return { name, value, rows: [...positions.keys()], columns: [column], isTotal: true };
  };
  const start = before ? [total(columns[0] ?? "", sum(before))] : [];
  return [...start, ...bars, total(columns.at(-1) ?? "", sum([...start, ...bars].map(({ value }) => value)))];
}

export function waterfall(
  bars: Bar[],
  format?: string,
): Pick<ChartModel, "scale" | "series" | "notes" | "levels"> {
  let level = ZERO;
  const levels = bars.map(({ value, isTotal }) => {
    const from = isTotal ? null : level.toNumber();
    level = isTotal ? value : level.plus(value);
    return { from, to: level.toNumber() };
  });
  const points = bars.map(({ value }, x): Point => [x, value.toNumber() + 0, value.toFixed()]);
  return {
    scale: { kind: "category", labels: bars.map(({ name }) => name), sequence: false },
    series: [{ name: "Amount", points, format }],
    levels,
    notes: baseOf(levels) === 0 ? [] : ["The totals' bars are cut short, so that the changes can be seen."],
  };
}

/** Where the totals' bars begin: at zero, unless the changes would be slivers beside them. */
export function baseOf(levels: ChartModel["levels"] = []): number {
  const ends = levels.flatMap(({ from, to }) => [from ?? to, to]);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const span = ends.length > 0 ? high - low : 0;
  if (span > 0 && low > span) return low - span / 3;
  return span > 0 && high < -span ? high + span / 3 : 0;
}

function amountsOf({ name, cells }: Column): (Decimal | null)[] {
  return numbers(name, cells).map((value, row) => {
    if (value === null) return null;
    if (Number.isFinite(value)) return new Exact(cellText(cells[row] ?? null));
    throw new Fault("not_numeric", `"${name}" holds ${value}, which cannot be added up.`, "Make it null.");
  });
}

function sum(values: (Decimal | null)[]): Decimal {
  return values.reduce<Decimal>((total, value) => total.plus(value ?? ZERO), ZERO);
}
