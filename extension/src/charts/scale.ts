import type { Conventions } from "../values/conventions";
import { ungrouped } from "../values/locale";
import type { Tagged } from "../values/tagged";
import { cellText, isMissing, isNumber, label, numbers } from "./cells";
import type { Scale } from "./chart";
import { isPeriodKey } from "./numbers";
import { agreedOrder } from "./order";
import { withSkipped } from "./periods";
import { grainOf, readTimes, timeLabel } from "./time";

/** A column placed on a scale. A row whose position is null has no place on it. */
export interface Placed {
  scale: Scale;
  positions: (number | null)[];
  /** Whose clock its times of day are on, where the reader could doubt that. */
  zone?: string;
}

export interface Categories extends Placed {
  scale: Extract<Scale, { kind: "category" }>;
  positions: number[];
  /** Whether they have an order of their own, and not only the rows'. */
  sorted: boolean;
}

/** Places a column on a time scale, if all that it holds are times. */
export function placeTimes(cells: Tagged[], timezone: string): Placed | undefined {
  const texts = cells.map((cell) => (isMissing(cell) ? null : cellText(cell)));
  const { times: positions = [], zone } = readTimes(texts, timezone) ?? {};
  const times = positions.filter((time) => time !== null);
  if (times.length === 0) return undefined;
  const months = texts.every((text) => text === null || /^\d{4}-\d\d$/.test(text));
  return { scale: { kind: "time", grain: grainOf(times, months) }, positions, zone };
}

export function placeNumbers(name: string, cells: Tagged[]): Placed {
  const positions = numbers(name, cells).map((value) => (Number.isFinite(value) ? value : null));
  return { scale: { kind: "number" }, positions };
}

export function allNumbers(cells: Tagged[]): boolean {
  return cells.every((cell) => isNumber(cell) || isMissing(cell));
}

/** A year, perhaps with its half, quarter or week, as text: 2025, 2025-Q1, 2025-W09. */
const PERIOD = /^(\d{4})(?:[- ]?[HQW](\d\d?))?$/;

function placePeriods(cells: Tagged[]): Placed | undefined {
  const periods = cells.map((cell) => (typeof cell === "string" ? PERIOD.exec(cell) : null));
  if (periods.includes(null)) return undefined;
  const positions = periods.map((period) => Number(period?.[1]) * 100 + Number(period?.[2] ?? 0));
  return { scale: { kind: "number" }, positions };
}

/**
 * Gives each distinct cell an index. Times come in order, and so do numbers and named periods when `sort`
 * is set. The rest keep the rows' order, which is often a ranking.
 */
export function placeCategories(
  cells: Tagged[],
  sort: boolean,
  { timezone = "UTC", locale }: Conventions,
): Categories {
  const texts = cells.map(cellText);
  const distinct = [...new Map(texts.map((text, row) => [text, cells[row] ?? null])).values()];
  const numbered = allNumbers(distinct) ? placeNumbers("", distinct) : undefined;
  const times = placeTimes(distinct, timezone);
  const ordered = times ?? numbered ?? placePeriods(distinct);
  const entries = distinct.map((cell, index) => ({
    text: cellText(cell),
    at: ordered?.positions[index] ?? null,
  }));
  const sorted = Boolean(times || (ordered && sort));
  if (sorted) entries.sort((a, b) => (a.at ?? Number.MAX_VALUE) - (b.at ?? Number.MAX_VALUE));

  const indexes = new Map(entries.map(({ text }, index) => [text, index]));
  const labels = entries.map(({ text, at }) =>
    times?.scale.kind === "time" && at !== null
      ? timeLabel(at, times.scale.grain, locale)
      : label(numbered ? ungrouped(text, locale) : text),
  );
  const counting =
    Boolean(numbered) && entries.every(({ at }, index) => at === (entries[0]?.at ?? 0) + index);
  return {
    scale: {
      kind: "category",
      labels,
      sequence: Boolean(times) || counting || (sort && Boolean(numbered?.positions.every(isPeriodKey))),
    },
    positions: texts.map((text) => indexes.get(text) ?? 0),
    zone: times?.zone,
    sorted,
  };
}

/** Puts names in the order that every group of rows agrees on. The first group alone may lack the first names. */
export function inAgreedOrder(placed: Categories, groups: Tagged[]): Categories {
  if (placed.sorted) return placed;
  const { scale, positions } = placed;
  const order = agreedOrder(scale.labels.length, positions, groups.map(cellText));
  if (!order) return placed;
  return {
    ...placed,
    scale: { ...scale, labels: order.map((index) => scale.labels[index] ?? "") },
    positions: positions.map((index) => order.indexOf(index)),
  };
}

/** Gives a place to each period that the names skip. */
export function withEveryPeriod(placed: Categories, limit: number): Categories {
  const { scale, positions } = placed;
  const named = scale.labels.at(-1) === cellText(null) ? scale.labels.slice(0, -1) : scale.labels;
  const labels = [...withSkipped(named, limit), ...scale.labels.slice(named.length)];
  if (labels.length === scale.labels.length) return placed;
  const moved = scale.labels.map((name) => labels.indexOf(name));
  return { ...placed, scale: { ...scale, labels }, positions: positions.map((index) => moved[index] ?? 0) };
}
