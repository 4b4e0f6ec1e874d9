import { maxShownColumns, type Page } from "./table";
import type { Tagged } from "./tagged";
import { decode } from "./tagged";

/** A value on one line for any reader: no quotes, and no word of its type. */
export function plainText(value: Tagged): string {
  const decoded = decode(value);
  if ("text" in decoded) return decoded.text;
  if ("items" in decoded) return `[${decoded.items.map(plainText).join(", ")}]`;
  return `{${decoded.fields.map(([key, item]) => `${plainText(key)}: ${plainText(item)}`).join(", ")}}`;
}

const oneLineLength = 38;

/** A value as JavaScript would write it, so that 1, 1n and "1" can be told apart. */
export function sourceText(value: Tagged, indent = ""): string {
  const decoded = decode(value);
  if ("text" in decoded) {
    if (decoded.kind === "string") return JSON.stringify(decoded.text);
    if (decoded.tag === "$bigint") return `${decoded.text}n`;
    if (decoded.tag === "$decimal") return `Decimal(${JSON.stringify(decoded.text)})`;
    if (decoded.tag === "$date") return `Date(${JSON.stringify(decoded.text)})`;
    return decoded.text;
  }

  const inner = `${indent}  `;
  const label = (key: Tagged): string => {
    if (decoded.kind === "map") return `${sourceText(key, inner)} =>`;
    return `${/^[A-Za-z_$][\w$]*$/.test(String(key)) ? key : JSON.stringify(key)}:`;
  };
  const parts =
    "items" in decoded
      ? decoded.items.map((item) => sourceText(item, inner))
      : decoded.fields.map(([key, item]) => `${label(key)} ${sourceText(item, inner)}`);
  const open = { array: "[", object: "{", set: "Set {", map: "Map {" }[decoded.kind];
  const close = decoded.kind === "array" ? "]" : "}";
  const line = parts.join(", ");
  if (line.length <= oneLineLength) return open + line + close;
  return `${open}\n${parts.map((part) => inner + part).join(",\n")}\n${indent}${close}`;
}

/** The first rows of a list of objects, under their keys in order of appearance. Other values have none. */
export function records(value: Tagged, limit = Number.POSITIVE_INFINITY): Page | undefined {
  const list = decode(value);
  if (!("items" in list)) return undefined;
  const objects: Map<Tagged, Tagged>[] = [];
  const keys = new Set<string>();
  const filled = new Set<string>();
  const later: Page["later"] = [];
  for (const item of list.items) {
    const object = decode(item);
    if (object.kind !== "object") return undefined;
    for (const [key, cell] of object.fields) {
      const name = String(key);
      keys.add(name);
      if (cell === null || filled.has(name)) continue;
      filled.add(name);
      if (objects.length >= limit) later.push([name, cell]);
    }
    if (objects.length < limit) objects.push(new Map(object.fields));
  }
  if (keys.size === 0 || keys.size > maxShownColumns) return undefined;
  const columns = [...keys];
  const rows = objects.map((object) =>
    columns.map((key) => (object.has(key) ? (object.get(key) ?? null) : "")),
  );
  return { columns, rows, total: list.items.length, ...(later.length > 0 && { later }) };
}

/** Stands for a figure that a period with no rows does not have. */
export const none = "(none)";

/** What a reader sees of a cited value: a table for an object or a list of them, and otherwise text. */
export function layOut(value: Tagged, limit?: number, textOf = plainText): Page | string {
  const decoded = decode(value);
  if ("text" in decoded) return textOf(value);
  if ("items" in decoded) {
    if (decoded.items.length === 0) return none;
    return records(value, limit) ?? decoded.items.map((item) => textOf(item)).join(", ");
  }
  if (decoded.fields.length === 0) return none;
  return { columns: ["key", "value"], rows: decoded.fields.slice(0, limit), total: decoded.fields.length };
}
