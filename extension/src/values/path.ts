import { decode, isAbsent, type Tagged } from "./tagged";
import { plainText } from "./text";

export type Path = (string | number)[];

/** Writes a path as JavaScript and references do: `s3.top[0]`. */
export function pathText(root: string, path: Path): string {
  return root + path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
}

/** Follows a path as JavaScript would, through own keys only. It stops early at a large part. */
export function walk(whole: Tagged, path: Path): Tagged | undefined {
  let value: Tagged | undefined = whole;
  for (const segment of path) {
    if (value === undefined || decode(value).kind === "large") break;
    value = child(value, String(segment));
  }
  return value;
}

/** As `walk`, but a path through an empty list, null or undefined leads to null: a period may have no rows. */
export function follow(whole: Tagged, path: Path): Tagged | undefined {
  let value = whole;
  for (const segment of path) {
    const next = walk(value, [segment]);
    if (next === undefined) {
      const hasNoItem = /^\d+$/.test(String(segment)) && walk(value, ["length"]) === 0;
      return hasNoItem || isAbsent(value) ? null : undefined;
    }
    value = next;
  }
  return value;
}

function child(value: Tagged, name: string): Tagged | undefined {
  const decoded = decode(value);
  if ("text" in decoded) return undefined;
  if ("items" in decoded) {
    if (name === "length") return decoded.items.length;
    return /^(0|[1-9]\d*)$/.test(name) ? decoded.items[Number(name)] : undefined;
  }
  const field = decoded.fields.find(([key]) => plainText(key) === name);
  if (field) return field[1];
  return name === "length" && decoded.kind === "map" ? decoded.fields.length : undefined;
}
