/** The values along one side of a pivot, and their order. */
import { type Conventions, clockIn } from "../../values/conventions";
import { clockOf, isoText } from "../../values/times";
import { isNumber } from "../exact/decimal";
import { taggedOf, textOf } from "../values/text";
import { sortedOrder } from "./sort";

const monthNames =
  "january february march april may june july august september october november december".split(" ");
const quarterOrWeek = /^\d{4}[- ]?(Q\d|W\d\d)$/;

export interface Group {
  key: unknown;
  members: number[];
}

/** Times that are shown as months or days become those, on the column's clock, so that no two headings read alike. */
export function asShown(cells: unknown[], format: string | undefined, conventions: Conventions): unknown[] {
  if (format !== "month" && format !== "date") return cells;
  return cells.map((cell) => {
    const clock = clockIn(taggedOf(cell), conventions);
    return clock ? isoText(clock).slice(0, format === "month" || clock.grain === "month" ? 7 : 10) : cell;
  });
}

/** In order of first appearance, among all rows or some. */
export function groups(cells: unknown[], among: Iterable<number> = cells.keys()): Group[] {
  const found = new Map<unknown, Group>();
  for (const at of among) {
    const key = cells[at];
    const identity =
      key === null ? key : `${typeof key === "string"} ${textOf(key, Number.POSITIVE_INFINITY)}`;
    const group = found.get(identity) ?? { key, members: [] };
    found.set(identity, group);
    group.members.push(at);
  }
  return [...found.values()];
}

/** Times run upward, and numbers if asked, since a first row with gaps would shuffle them. Other names stay as they came. */
export function inOwnOrder(all: Group[], otherSide: Group[], numbersToo: boolean): Group[] {
  const isOrdered = (key: unknown) => {
    const text = textOf(key, 100) ?? "";
    return key === null || (numbersToo && isNumber(key)) || clockOf(text) || quarterOrWeek.test(text);
  };
  const keys = all.map(({ key }) => key);
  const ranks = keys.every(isOrdered) ? keys : monthRanks(all, otherSide);
  return ranks ? Array.from(sortedOrder(ranks, false), (at) => all[at] as Group) : all;
}

/** Splits some rows by one of the columns down the side. */
type Level = (members: number[]) => Group[];

/** Names that have no order of their own come as they do within each outer group. */
export function levelOf(found: Group[], ordered: Group[]): Level {
  const places: number[] = [];
  for (const [place, { members }] of ordered.entries()) for (const member of members) places[member] = place;
  return (members) => {
    const split = groups(places, members);
    if (ordered !== found) split.sort((a, b) => Number(a.key) - Number(b.key));
    return split.map(({ key, members }) => ({ key: ordered[Number(key)]?.key, members }));
  };
}

interface Line {
  keys: unknown[];
  members: number[];
  isSubtotal?: boolean;
}

/** A pivot's lines. Given a name for it, a subtotal follows each group that has groups within it. */
export function linesOf(
  [level, ...inner]: Level[],
  members: number[],
  keys: unknown[],
  subtotal?: string,
): Line[] {
  if (!level) return [{ keys, members }];
  const lines = level(members).flatMap((group) =>
    linesOf(inner, group.members, [...keys, group.key], subtotal),
  );
  if (subtotal && keys.length > 0)
    lines.push({ keys: [...keys, subtotal, ...inner.map(() => "")], members, isSubtotal: true });
  return lines;
}

/** Months' names run from January, unless a series goes on from December to January, as in a financial year. */
function monthRanks(all: Group[], otherSide: Group[]): (number | null)[] | undefined {
  const months = all.map(({ key }) => (key === null ? null : monthOf(key)));
  if (months.includes(-1)) return undefined;
  const monthAt = new Map(all.flatMap(({ members }, at) => members.map((row) => [row, months[at]] as const)));
  const financial = otherSide
    .map(({ members }) => [...new Set(members.flatMap((row) => monthAt.get(row) ?? []))])
    .filter((series) => series.some((month, at) => month === 11 && series[at + 1] === 0))
    .sort((a, b) => b.length - a.length);
  const first = financial[0]?.[0] ?? 0;
  return months.map((month) => (month === null ? null : (month - first + 12) % 12));
}

function monthOf(key: unknown): number {
  const name = typeof key === "string" ? key.trim().toLowerCase() : "";
  return name.length < 3 ? -1 : monthNames.findIndex((month) => month.startsWith(name));
}
