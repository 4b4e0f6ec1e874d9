import type { RenderableProps } from "preact";
import { extentOf, type Presented, wholeRows } from "../document/present";
import { usePrinting } from "../ui/printing";
import { type GridProps, ShowRows } from "./grid/Grid";
import { Table } from "./Table";

const firstRows = 12;

/** A table, or the start of a long one, with the way to its grid. */
export function TablePreview({
  table: whole,
  children,
  ...grid
}: RenderableProps<GridProps & { table: Presented }>) {
  const table = whole.total > wholeRows ? { ...whole, rows: whole.rows.slice(0, firstRows) } : whole;
  const printing = usePrinting();
  return (
    <div class="table-preview">
      <Table table={table} printable={printing} />
      <div class="table-footer">
        <span class="caption">
          {extentOf(table)}
          {children}
        </span>
        <ShowRows {...grid} />
      </div>
    </div>
  );
}
