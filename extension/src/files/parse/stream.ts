import { MaxSampleRows, type RowsTrailer } from "../../connector/protocol.gen";
import type { FileHeader } from "../../offscreen/files";
import { formatBytes } from "../../values/words";
import { Refusal } from "./sheet";
import type { Table } from "./table";

const rowsInALine = 1000;
/** The sample goes in a request, whose size is limited. */
const maxSampleLength = 100_000;

export function rowsOf({ rows, columns }: Table, from: number, count: number) {
  const length = Math.min(count, rows - from);
  return Array.from({ length }, (_, at) => columns.map(({ values }) => values.cells[from + at] ?? null));
}

/** The row stream that a query of the same values would send, which is also how its size is counted. */
export function streamOf(table: Table, name: string, sheet: string | undefined, maxBytes: number): Blob {
  const { rows, columns } = table;
  const lines: Blob[] = [];
  for (let [from, bytes] = [0, 0]; from < rows; from += rowsInALine) {
    const line = new Blob([`${JSON.stringify(rowsOf(table, from, rowsInALine))}\n`]);
    lines.push(line);
    bytes += line.size;
    if (bytes > maxBytes) throw tooLarge(maxBytes);
  }
  const sample = rowsOf(table, 0, MaxSampleRows);
  while (JSON.stringify(sample).length > maxSampleLength) sample.pop();
  const header: FileHeader = {
    columns: columns.map(({ name }) => name),
    file: {
      name,
      rows,
      sample,
      left_out: table.leftOut,
      totals: table.totals,
      hidden: table.hidden,
      sheet,
      choices: table.choices,
      columns: columns.map(({ name, misfits, values: { cells, kind, revive } }) => ({
        name,
        kind,
        revive,
        nulls: cells.filter((cell) => cell === null).length,
        emptied: misfits?.count,
      })),
    },
  };
  const trailer: RowsTrailer = { complete: true, rows, revive: columns.map(({ values }) => values.revive) };
  return new Blob([`${JSON.stringify(header)}\n`, ...lines, `${JSON.stringify(trailer)}\n`]);
}

export function tooLarge(maxBytes: number): Refusal {
  return new Refusal(
    `This file is too large for a dataset, which may have ${formatBytes(maxBytes)}. Remove rows or columns, or ask IT to raise limits.dataset.`,
  );
}
