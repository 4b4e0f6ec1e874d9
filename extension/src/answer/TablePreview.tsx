import { useSignal } from "@preact/signals";
import type { RenderableProps } from "preact";
import { metricOf } from "../connector/measured";
import type { Step } from "../connector/protocol.gen";
import { extentOf, type Presented, stepOf, wholeRows } from "../document/present";
import { cautionAbout } from "../document/rows";
import type { TableSource } from "../offscreen/link";
import { usePrinting } from "../ui/printing";
import { cellText } from "../values/looks";
import type { Cell } from "../values/table";
import { none } from "../values/text";
import { RowsBehind } from "./behind/RowsBehind";
import { type GridProps, ShowRows } from "./grid/Grid";
import { Table } from "./Table";

const firstRows = 12;

/** A table, or the start of a long one, with the way to its grid and to the rows behind its figures. */
export function TablePreview({
  table: whole,
  children,
  ...grid
}: RenderableProps<GridProps & { table: Presented }>) {
  const table = whole.total > wholeRows ? { ...whole, rows: whole.rows.slice(0, firstRows) } : whole;
  const printing = usePrinting();
  const pressed = useSignal<Cell>();
  const show = (cell?: Cell) => {
    pressed.value = cell;
  };
  const step = stepOf(grid.source, grid.link.thread.peek().steps);
  const figures = step ? figureColumns(table, grid.source, step) : [];
  const onPress = (row: number, column: number) => show({ row, column, cells: table.rows[row] ?? [] });
  const cell = pressed.value;
  return (
    <div class="table-preview">
      <Table table={table} printable={printing} pressing={{ columns: figures, onPress }} />
      <div class="table-footer">
        <span class="caption">
          {extentOf(table)}
          {children}
        </span>
        <ShowRows {...grid} />
      </div>
      {step && cell && (
        <RowsBehind
          {...grid}
          step={step.id}
          place={
            step.tool === "measure"
              ? {
                  rows: [cell.row],
                  columns: [table.columns[cell.column] ?? ""],
                  table: { ...table, rows: [cell.cells], total: 1 },
                }
              : cell
          }
          title={wordsOf(cell, table, figures)}
          onClose={() => show()}
        />
      )}
    </div>
  );
}

/** The columns whose cells have rows behind them: a pivot's values, and a measure's metrics. */
function figureColumns({ columns, side = 1 }: Presented, source: TableSource, step: Step): number[] {
  const own = step.tool === "measure" ? ["rows", "sample"] : [""];
  if (("path" in source && !own.includes(source.path.join())) || cautionAbout(source)) return [];
  return columns.flatMap((column, at) => ((step.args.pivot ? at >= side : metricOf(step, column)) ? at : []));
}

function wordsOf({ column, cells }: Cell, { looks }: Presented, figures: number[]): string {
  const texts = looks.map((look, at) => (cells[at] === null ? none : cellText(cells[at] ?? null, look)));
  const names = [...texts.filter((text, at) => text && !figures.includes(at)), looks[column]?.label];
  return `${names.join(", ")}: ${texts[column]}`;
}
