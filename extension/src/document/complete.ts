import type { Link } from "../offscreen/link";
import { decode, type Tagged } from "../values/tagged";
import { type Figure, mapFigures, type RunDocument, type TableFigure, tablesIn } from "./document";

const rowsPerRead = 5000;

/** A document whose tables have their rows, up to a limit. It no longer needs its sandbox. */
export async function withRows(doc: RunDocument, link: Link, limit: number): Promise<RunDocument> {
  const read = new Map<Figure, Figure>();
  for (const figure of new Set(tablesIn(doc))) {
    const rows = (await Array.fromAsync(rowsOf(figure, link, limit))).flat();
    read.set(figure, { ...figure, table: { ...figure.table, rows } });
  }
  return mapFigures(doc, (figure) => read.get(figure) ?? figure);
}

/** Reads a table's rows, up to a limit, in pieces small enough to leave the page free. */
export async function* rowsOf(
  { source, table, selection }: TableFigure,
  link: Link,
  limit: number,
): AsyncGenerator<Tagged[][]> {
  // A reference may have taken only the first rows of its source.
  const end = Math.min(limit, table.total);
  if (table.rows.length >= end && !isAbridged(table.rows)) return yield table.rows.slice(0, end);
  let size = rowsPerRead;
  for (let offset = 0; offset < end; ) {
    const { rows, total } = await link.page(source, offset, Math.min(size, end - offset), {
      ...selection,
      looks: table.looks,
    });
    if (total < table.total)
      throw new Error(`The rows of “${table.title}” changed while they were read. Try again.`);
    if (size > 1 && isAbridged(rows)) {
      size = Math.ceil(size / 10);
      continue;
    }
    offset += rows.length;
    yield rows;
  }
}

/** Long cells are only described when many share a page. */
function isAbridged(rows: Tagged[][]): boolean {
  return rows.some((row) => row.some((cell) => decode(cell).kind === "large"));
}
