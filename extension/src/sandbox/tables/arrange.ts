import type { Pivot, RenderTableArgs, TableColumn, TableFault, Total } from "../../connector/protocol.gen";
import { type Conventions, conventionsUnder } from "../../values/conventions";
import { isTimeFormat } from "../../values/formats";
import { maxShownColumns, sideOf } from "../../values/table";
import { clockOf } from "../../values/times";
import { spoken } from "../../values/words";
import { isNumber, nameOf } from "../exact/decimal";
import { createExact } from "../exact/exact";
import { rowClass } from "../values/row";
import { textOf } from "../values/text";
import { type Currencies, currenciesBeside, mixedWords } from "./currencies";
import { asShown, groups, inOwnOrder, levelOf, linesOf } from "./groups";
import type { View } from "./view";

const exact = createExact();
const maxPivotColumns = 100;
const periodName = /\b(year|yr|quarter|month|week|day|hour|period|cohort)\b/i;

/** A table's own rows, which later snippets cannot change. */
export interface Arranged {
  columns: string[];
  rows: unknown[];
  keys?: unknown[];
  totals?: unknown[];
  subtotals?: number[];
  unsummed?: string[];
  /** The dataset's rows behind a cell. */
  membersAt(row: number, column: number): number[];
}

/** Why there is no table. Its message ends with the fix. */
export class Unfit extends Error {
  constructor(
    readonly fault: TableFault,
    message: string,
  ) {
    super(message);
  }
}

/** Picks or pivots the columns of a render_table step, and works out its totals. */
export function arrange(
  view: View,
  { dataset, columns = [], pivot }: RenderTableArgs,
  conventions?: Conventions,
): Arranged {
  const listed = columns.map(({ column }) => column);
  const names = pivot
    ? [...sideOf(pivot), pivot.columns, pivot.value]
    : listed.length > 0
      ? listed
      : view.columns;
  const missing = view.length > 0 ? names.find((name) => !view.columns.includes(name)) : undefined;
  if (missing !== undefined) {
    const choices = view.columns.slice(0, 50).join(", ");
    throw new Unfit(
      "no_column",
      `${dataset} has no column ${JSON.stringify(missing)}. Choose from ${choices}.`,
    );
  }
  if (names.length > maxShownColumns)
    throw new Unfit("too_wide", `${dataset} has over ${maxShownColumns} columns. Name those to show.`);
  for (const column of columns) checkCells(view, column);
  if (pivot) return pivoted(view, pivot, columns, conventions);

  for (const { column, format, total } of columns) {
    const currency = total && currenciesBeside(view, column, format);
    if (currency) throw mixedCurrencies(column, currency);
  }
  const totalOf = (name: string) => columns.find(({ column }) => column === name)?.total;
  const Row = rowClass(names);
  return {
    columns: names,
    rows: Array.from({ length: view.length }, (_, at) => new Row(names.map((name) => view.cell(at, name)))),
    totals: names.some(totalOf) ? names.map((name) => joined(view.column(name), totalOf(name))) : undefined,
    unsummed: listed.filter((name) => {
      const currency = currenciesBeside(view, name, columns.find(({ column }) => column === name)?.format);
      return currency && !names.includes(currency.column);
    }),
    membersAt: (row) => [row],
  };
}

function checkCells(view: View, { column, format = "", total }: TableColumn): void {
  const wantsTimes = isTimeFormat(format);
  if (wantsTimes && total)
    throw new Unfit("wrong_value", `${column} is shown as dates, which have no ${total}.`);
  if (!format && !total) return;
  const suits = (cell: unknown) =>
    wantsTimes
      ? clockOf(textOf(cell, 100) ?? "")
      : isNumber(cell) || (typeof cell === "string" && /^-?\d+(\.\d+)?$/.test(cell));
  const wrong = view.column(column).find((cell) => cell !== null && !suits(cell));
  if (wrong === undefined) return;
  const wanted = `${format || total} needs ${wantsTimes ? "dates" : "numbers"}`;
  throw new Unfit(
    "wrong_value",
    `${column} holds ${nameOf(wrong)}, and ${wanted}. Convert the column, or leave that out.`,
  );
}

function joined(cells: unknown[], total?: Total): unknown {
  return total ? exact[total](cells) : null;
}

function mixedCurrencies(amounts: string, currency: Currencies): Unfit {
  const fix = `Keep to one, or pivot by ${currency.column} for a total of each. If it is converted already, name it so, as in ${amounts}_usd.`;
  return new Unfit("mixed_currencies", `${mixedWords(amounts, currency)} ${fix}`);
}

/** Each total is of the dataset's own values, so a mean is never one of means. */
function pivoted(view: View, pivot: Pivot, asked: TableColumn[], conventions?: Conventions): Arranged {
  const askedOf = (name: string) => asked.find(({ column }) => column === name);
  const keysOf = (name: string) =>
    asShown(view.column(name), askedOf(name)?.format, conventionsUnder(name, conventions));
  const { total, format } = askedOf(pivot.value) ?? {};
  const values = view.column(pivot.value);
  const fields = sideOf(pivot);
  const sides = fields.map((name) => groups(keysOf(name)));
  const top = groups(keysOf(pivot.columns));
  if (top.length > maxPivotColumns) {
    const count = `${pivot.columns} has ${top.length} values, and a pivot at most ${maxPivotColumns} columns`;
    throw new Unfit("too_wide", `${count}. Swap its rows and columns, or group them.`);
  }
  const currency = currenciesBeside(view, pivot.value, format);
  if (total && currency && ![...fields, pivot.columns].includes(currency.column))
    throw mixedCurrencies(pivot.value, currency);

  // Numbers down the side may be ids in the order of a ranking.
  const levels = sides.map((side, at) =>
    levelOf(side, inOwnOrder(side, top, periodName.test(spoken(fields[at] ?? "")))),
  );
  const lines = linesOf(levels, [...values.keys()], [], total && (total === "sum" ? "Subtotal" : "Mean"));
  const ordered = inOwnOrder(top, sides[0] ?? [], true);
  const placeOf = new Uint8Array(values.length);
  ordered.forEach(({ members }, place) => {
    for (const member of members) placeOf[member] = place;
  });
  const totalOf = (members: number[]) =>
    currency?.mixes(members)
      ? null
      : joined(
          members.map((member) => values[member]),
          total,
        );
  const cellOf = (members: number[]) => {
    if (members.length <= 1) return values[members[0] ?? -1] ?? null;
    if (total) return totalOf(members);
    const shared = `${members.length} rows have the same ${fields.join(", ")} and ${pivot.columns}`;
    throw new Unfit("shared_cell", `${shared}. Aggregate first, or give ${pivot.value} a sum or a mean.`);
  };

  const headings = ordered.map(({ key }) => (key === null ? "(none)" : (textOf(key, 1000) ?? "…")));
  const columns = distinct([...fields, ...headings, ...(total ? [total === "sum" ? "Total" : "Mean"] : [])]);
  const Row = rowClass(columns);
  const across = (members: number[]) => {
    const cells = ordered.map((): number[] => []);
    for (const member of members) cells[placeOf[member] ?? 0]?.push(member);
    return cells;
  };
  const rows = lines.map(
    ({ keys, members }) => new Row([...keys, ...across(members).map(cellOf), totalOf(members)]),
  );
  const totals = total && [
    ...fields.map(() => null),
    ...ordered.map(({ members }) => totalOf(members)),
    totalOf([...values.keys()]),
  ];
  return {
    columns,
    rows,
    keys: ordered.map(({ key }) => key),
    totals,
    subtotals: lines.flatMap(({ isSubtotal }, at) => (isSubtotal ? at : [])),
    unsummed: currency && columns.slice(fields.length),
    membersAt(row, column) {
      const { members = [] } = lines[row] ?? {};
      return across(members)[column - fields.length] ?? members;
    },
  };
}

function distinct(names: string[]): string[] {
  const taken = new Set<string>();
  for (const name of names) {
    let free = name;
    for (let n = 2; taken.has(free); n++) free = `${name} (${n})`;
    taken.add(free);
  }
  return [...taken];
}
