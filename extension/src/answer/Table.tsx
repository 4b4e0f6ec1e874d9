import type { Presented } from "../document/present";
import type { TotalRow } from "../document/totals";
import { isNumbers, recordOf, totalAt } from "../document/wording";
import { Icon } from "../ui/icons";
import { Scroller } from "../ui/Scroller";
import { cellText, type Look, totalLook } from "../values/looks";
import type { Sort } from "../values/selection";
import { moveAmongCells, type Pressing, pressable } from "./behind/pressing";
import { Cell } from "./Cell";
import { onPaper } from "./paper";
import "./table.css";

/**
 * A table that scrolls sideways in its place. One record reads better as a card, down the page.
 * Paper cannot scroll, so a `printable` table that is too wide also has parts, which only print shows.
 */
export function Table({
  table,
  printable,
  pressing,
}: {
  table: Presented;
  printable?: boolean;
  pressing?: Pressing;
}) {
  const { looks } = table;
  const record = recordOf(table);
  if (!record) {
    const { tight, parts = [] } = printable ? onPaper(table) : {};
    return (
      <>
        <Scroller look={tight ? "table tight" : "table"}>
          <Rows table={table} pressing={pressing} />
        </Scroller>
        {parts.map((part, at) => (
          <div class="table-part">
            <p class="caption">
              Part {at + 1} of {parts.length}
            </p>
            <div class="table tight">
              <Rows table={part} />
            </div>
          </div>
        ))}
      </>
    );
  }
  return (
    <div class="table record">
      <table>
        <tbody onKeyDown={pressing && moveAmongCells}>
          {looks.map((look, at) => (
            <tr>
              <th scope="row" title={look.column}>
                {look.label}
              </th>
              <td class="right">
                {pressable(<Cell value={record[at] ?? null} look={look} />, table, 0, at, pressing)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface Props {
  table: Presented;
  sort?: Sort;
  /** Makes the headings buttons. */
  onSort?: (column: string) => void;
  /** The index of its first row among all. */
  first?: number;
  pressing?: Pressing;
}

/** The table element alone. */
export function Rows({ table, sort, onSort, first = 0, pressing }: Props) {
  const { rows, looks, totals } = table;
  const subtotals = new Set(table.subtotals);
  const texts = looks.map((look, at) => [
    ...rows.map((row) => cellText(row[at] ?? null, look)),
    ...(totals ?? []).map(({ cells }) => cellText(cells[at] ?? null, totalLook(look))),
  ]);
  const fractions = texts.map((column) => Math.max(...column.map(fractionLength)));
  const cellProps = (look: Look, at: number, row: number) =>
    isNumbers(look) && { class: "right", "data-pad": padding(texts[at]?.[row] ?? "", fractions[at] ?? 0) };
  const direction = sort?.descending ? "descending" : "ascending";

  return (
    <table>
      <thead>
        <tr>
          {looks.map((look) => (
            <th
              scope="col"
              class={isNumbers(look) ? "right" : undefined}
              title={look.column}
              aria-sort={sort?.column === look.column ? direction : undefined}
            >
              {onSort ? (
                <button type="button" onClick={() => onSort(look.column)}>
                  {look.label}
                  {sort?.column === look.column && <Icon name={sort.descending ? "down" : "up"} size={12} />}
                </button>
              ) : (
                look.label
              )}
            </th>
          ))}
        </tr>
      </thead>
      <tbody onKeyDown={pressing && moveAmongCells}>
        {rows.map((row, index) => (
          <tr class={subtotals.has(first + index) ? "subtotal" : undefined}>
            {looks.map((look, at) => (
              <td {...cellProps(look, at, index)}>
                {pressable(<Cell value={row[at] ?? null} look={look} />, table, index, at, pressing)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {totals && (
        <tfoot>
          {totals.map((total, index) => (
            <tr>
              {looks.map((look, at) => (
                <td {...cellProps(look, at, rows.length + index)}>
                  <Total row={total} at={at} looks={looks} />
                </td>
              ))}
            </tr>
          ))}
        </tfoot>
      )}
    </table>
  );
}

function Total({ row, at, looks }: { row: TotalRow; at: number; looks: Look[] }) {
  const { name, look } = totalAt(at, looks, row);
  if (!look) return name ? <span>{name}</span> : null;
  return (
    <>
      {name && <small class="muted">{name} </small>}
      <Cell value={row.cells[at] ?? null} look={look} />
    </>
  );
}

/** The length of a number's point and decimals. One too long for a line is not lined up with the rest. */
function fractionLength(text: string): number {
  return /\.\d{1,20}$/.exec(text)?.[0].length ?? 0;
}

/** What a number lacks of its column's longest fraction. Unseen, it lines the points up and adds no digit. */
function padding(text: string, longest: number): string | undefined {
  return (text && ".".padEnd(longest, "0").slice(fractionLength(text), longest)) || undefined;
}
