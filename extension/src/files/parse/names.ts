import { MaxFileColumns, MaxFileNameBytes } from "../../connector/protocol.gen";
import { formatCount } from "../../values/words";
import { type Cell, quoted, Refusal } from "./sheet";

/** A column with neither a name nor a value is a margin. */
export function placesInUse(rows: Cell[][]): number[] {
  const used = new Set<number>();
  for (const row of rows) for (let at = 0; at < row.length; at++) if (row[at] !== "") used.add(at);
  if (used.size > MaxFileColumns) {
    throw new Refusal(
      `This table has ${formatCount(used.size)} columns, and the limit is ${MaxFileColumns}. Remove those that you do not need.`,
    );
  }
  return [...used].sort((a, b) => a - b);
}

/** Distinct, as a query's are: id, id_2. One that differs from a `wanted` name only in its capitals takes that name. */
export function namesOf(headings: string[], wanted: string[]): string[] {
  const given = headings.map((heading) => heading.replace(/\s+/g, " ").normalize());
  const [names, taken] = [new Set<string>(), new Set(given)];
  given.forEach((heading, at) => {
    const base = heading || `column_${at + 1}`;
    let name = base;
    for (let count = 2; names.has(name) || (name !== heading && taken.has(name)); count++)
      name = `${base}_${count}`;
    names.add(name);
  });
  const missing = new Map(
    wanted.filter((name) => !names.has(name)).map((name) => [name.toLowerCase(), name]),
  );
  return [...names].map((name) => {
    const earlier = missing.get(name.toLowerCase());
    return earlier && !wanted.includes(name) && missing.delete(name.toLowerCase()) ? earlier : name;
  });
}

export function checkNames(names: string[]): void {
  const long = names.find((name) => new TextEncoder().encode(name).length > MaxFileNameBytes);
  if (long) throw new Refusal(`${quoted(long)} is too long to name a column. Choose another header row.`);
}
