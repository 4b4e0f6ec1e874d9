import type { ComponentChildren } from "preact";
import type { Presented } from "../../document/present";

export interface Pressing {
  /** The columns whose cells have rows behind them. */
  columns: number[];
  onPress: (row: number, column: number) => void;
}

/** Makes a cell a button. Tab stops at a table's first, and the arrows lead to the rest. */
export function pressable(
  cell: ComponentChildren,
  { rows }: Presented,
  row: number,
  column: number,
  pressing?: Pressing,
) {
  const hasFigure = (cells: Presented["rows"][number], at: number) => (cells[at] ?? null) !== null;
  if (!pressing?.columns.includes(column) || !hasFigure(rows[row] ?? [], column)) return cell;
  const firstIn = (cells: Presented["rows"][number]) => pressing.columns.find((at) => hasFigure(cells, at));
  const isFirst =
    column === firstIn(rows[row] ?? []) && row === rows.findIndex((cells) => firstIn(cells) !== undefined);
  return (
    <button
      type="button"
      class="pressable"
      aria-haspopup="dialog"
      aria-description="Shows the rows behind it"
      data-column={column}
      tabIndex={isFirst ? 0 : -1}
      onClick={() => pressing.onPress(row, column)}
    >
      {cell}
    </button>
  );
}

export function moveAmongCells(event: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const from = event.target as HTMLElement;
  const all = [...(from.closest("tbody")?.querySelectorAll<HTMLElement>(".pressable") ?? [])];
  const inLine =
    /Up|Down/.test(event.key) && !from.closest(".record")
      ? all.filter(({ dataset }) => dataset.column === from.dataset.column)
      : all;
  const to = step && inLine[inLine.indexOf(from) + step];
  if (!to) return;
  event.preventDefault();
  to.focus();
}
