import type { Link } from "../offscreen/link";
import { follow, type Path, walk } from "../values/path";
import type { Page } from "../values/table";
import { decode, type Tagged } from "../values/tagged";
import { plainText } from "../values/text";
import { type Citation, resolve } from "./resolve";

/** How many entries are read at a time in search of a key. */
const searchRows = 5000;

type Read = (offset: number, limit: number) => Promise<Page>;

/** An error holds no cell. */
type Reading = { value: Tagged } | { error: string };

/** The value at a path, as a reference reads it. A list or an object that stayed in the sandbox comes empty. */
export async function readValue(citation: Citation, link: Link): Promise<Reading> {
  const found = resolve(citation, link.thread.peek());
  switch (found.kind) {
    case "value":
      return { value: found.value };
    case "large": {
      const read = await readLarge(citation, link, 0);
      return "page" in read ? { value: read.isList ? [] : {} } : read;
    }
    case "chart":
      return { error: `step ${citation.step} is a chart` };
    default:
      return {
        error: found.kind === "broken" ? found.reason : `step ${citation.step} has not been computed`,
      };
  }
}

/** Reads the first rows of a part that stayed in the sandbox, or a value within it. */
export async function readLarge(
  citation: Citation,
  link: Link,
  rowLimit: number,
): Promise<Reading | { page: Page; isList: boolean }> {
  const { step } = citation;
  try {
    const { path, shape, type } = largePart(link.thread.peek().results[step]?.value ?? null, citation.path);
    const read: Read = (offset, limit) => link.page({ step, path }, offset, limit);
    const [key, ...rest] = citation.path.slice(path.length);
    const isList = type === "array" || type === "set";

    if (!isList && type !== "map" && type !== "object")
      return { error: `${type === "string" ? shape.slice(1, -1) : "the value"} is too large to show` };
    if (key === undefined) return { page: await read(0, rowLimit), isList };

    let member: Tagged | undefined;
    if (key === "length" && type !== "object") member = (await read(0, 1)).total;
    else member = await (isList ? item(read, String(key), rest.length === 0) : entry(read, String(key)));
    const value = member === undefined ? undefined : follow(member, rest);
    return value === undefined ? { error: `step ${step} has no such value` } : { value };
  } catch {
    // What the sandbox says may quote a cell.
    return { error: `the value of step ${step} has left memory` };
  }
}

/** The start of a path, up to the part that was only described, and that description. */
function largePart(whole: Tagged, path: Path): { path: Path; shape: string; type: string } {
  for (let length = 0; length <= path.length; length++) {
    const decoded = decode(walk(whole, path.slice(0, length)) ?? null);
    if (decoded.kind === "large")
      return { path: path.slice(0, length), shape: decoded.text, type: decoded.type };
  }
  throw new Error("That value has left memory. Run its step again.");
}

async function item(read: Read, index: string, whole: boolean): Promise<Tagged | undefined> {
  if (!/^(0|[1-9]\d*)$/.test(index)) return undefined;
  const { columns, rows } = await read(Number(index), 1);
  const cells = rows[0];
  if (!cells) return undefined;
  // A page shows an item that is no object as a row with this one column.
  if (whole && columns.join() === "value") return cells[0];
  return { $object: Object.fromEntries(columns.map((name, at) => [name, cells[at] ?? null])) };
}

/** A page shows an object or a map as rows of key and value. */
async function entry(read: Read, key: string): Promise<Tagged | undefined> {
  for (let offset = 0; ; offset += searchRows) {
    const { rows } = await read(offset, searchRows);
    const at = rows.findIndex(([name = null]) => plainText(name) === key);
    // Read alone, the value need not share the page's room with its neighbours.
    if (at >= 0) return (await read(offset + at, 1)).rows[0]?.[1];
    if (rows.length < searchRows) return undefined;
  }
}
