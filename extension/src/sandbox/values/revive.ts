import type { Revival } from "../../connector/protocol.gen";
import { type Tag, type Tagged, tagOf } from "../../values/tagged";
import { dateFromText } from "../clock/date";
import { ExactDecimal } from "../exact/decimal";

/** How a column's cells that are not null reach one form. */
export const revivals: Record<Exclude<Revival, "plain">, (cell: Tagged) => unknown> = {
  bigint: (cell) => BigInt(numeral(cell)),
  decimal: (cell) => new ExactDecimal(numeral(cell)),
  tagged: revive,
};

function numeral(cell: Tagged): string {
  return String(tagOf(cell)?.content ?? cell);
}

/** Turns tagged JSON back into values. What only describes a value, such as $other, becomes its description. */
export function revive(value: Tagged): unknown {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(revive);
  const tag = tagOf(value);
  return tag ? reviveTag(tag) : reviveObject(value);
}

function reviveTag({ tag, content }: Tag): unknown {
  switch (tag) {
    case "$bigint":
      return BigInt(content);
    case "$decimal":
      return new ExactDecimal(content);
    case "$number":
      return Number(content);
    case "$undefined":
      return undefined;
    case "$date":
      return dateFromText(content);
    case "$object":
      return reviveObject(content);
    case "$map":
      return new Map(content.map(([key, value]) => [revive(key), revive(value)]));
    case "$set":
      return new Set(content.map(revive));
    case "$large":
      return content.shape;
    default:
      return content;
  }
}

function reviveObject(object: Record<string, Tagged>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, revive(value)]));
}
