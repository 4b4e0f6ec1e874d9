import { type Tagged, tagOf } from "../../values/tagged";
import { Encoder } from "./encoder";

/** A value as one piece of text, for a log line or a cell. It is undefined past `budget` characters. */
export function textOf(value: unknown, budget: number, ownRows?: Set<object>): string | undefined {
  if (typeof value === "string") return value.length <= budget ? value : undefined;
  if (typeof value === "number" || value === undefined) return String(value);
  const tagged = new Encoder().encode(value, budget, ownRows);
  if (tagged === undefined) return undefined;
  const content = tagOf(tagged)?.content;
  return typeof content === "string" ? content : JSON.stringify(tagged);
}

/** A cell as a page gets it, whatever its size. */
export function taggedOf(cell: unknown): Tagged {
  return typeof cell === "string" ? cell : (new Encoder().encode(cell, Number.POSITIVE_INFINITY) ?? null);
}
