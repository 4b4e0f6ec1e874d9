import { Encoder } from "./encoder";

/** A value as one piece of text, for a log line or a cell. It is undefined past `budget` characters. */
export function textOf(value: unknown, budget: number, ownRows?: Set<object>): string | undefined {
  if (typeof value === "string") return value.length <= budget ? value : undefined;
  if (typeof value === "number" || value === undefined) return String(value);
  const tagged = new Encoder().encode(value, budget, ownRows);
  if (tagged === undefined) return undefined;
  const entries = tagged !== null && typeof tagged === "object" ? Object.entries(tagged) : [];
  const [tag, content] = (entries.length === 1 && entries[0]) || [""];
  return tag.startsWith("$") && typeof content === "string" ? content : JSON.stringify(tagged);
}
