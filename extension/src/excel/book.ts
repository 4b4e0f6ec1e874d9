import type { Row, Sheet } from "write-excel-file/universal";
import type { Fact } from "../document/document";
import type { Presented } from "../document/present";
import type { TotalRow } from "../document/totals";
import { totalAt } from "../document/wording";
import { cellText, totalLook, totalsName } from "../values/looks";
import type { Tagged } from "../values/tagged";
import { counted } from "../values/words";
import { type Change, cellOf, textCell } from "./cells";

const aboutName = "About";
const aboutWidth = 64;
const maxNameLength = 31;
const heading = { fontWeight: "bold", backgroundColor: "#f2f3f0" } as const;

const explanations: Record<Change, string> = {
  "as text": "The shaded numbers are text, because Excel would round them. Its sums leave them out.",
  "fewer digits":
    "Its numbers keep the 15 digits that Excel can hold, which is more than their format shows.",
  "no length": "The shaded values are text, because a time in Excel cannot hold months or an offset.",
  shortened: "The shaded texts end at the 32,767 characters that a cell can hold. The CSV has them whole.",
};

/** Builds a workbook's sheets: one for each table, and then one that says where they came from. */
export class Book {
  readonly #tables: { table: Presented; name: string; data: Row[]; changes: Set<string> }[] = [];
  // Excel keeps the second name for itself.
  readonly #names = new Set([aboutName.toLowerCase(), "history"]);

  /**
   * Starts a sheet. The table's own rows only decide the widths, and its remarks go in About.
   * A warning stands beside the headings, past an empty column, where it stays in view and is no part of the table.
   */
  begin(table: Presented, remarks: string[] = [], warning?: string): void {
    const labels = table.looks.map(({ label, holds }) => ({
      ...textCell(label),
      ...heading,
      align: holds === "amounts" || holds === "serials" ? ("right" as const) : ("left" as const),
    }));
    const beside = warning ? [null, { ...textCell(warning), format: undefined, textColor: "#7d5200" }] : [];
    const data = [[...labels, ...beside]];
    this.#tables.push({ table, name: this.#nameFor(table.title), data, changes: new Set(remarks) });
  }

  add(rows: Tagged[][]): void {
    const sheet = this.#tables.at(-1);
    if (!sheet) return;
    const subtotals = new Set(sheet.table.subtotals);
    for (const row of rows) {
      const cells = cellsOf(row, sheet.table.looks, sheet.changes);
      sheet.data.push(
        subtotals.has(sheet.data.length - 1) ? cells.map((cell) => ({ ...cell, ...heading })) : cells,
      );
    }
  }

  sheets(about: Fact[]): Sheet<Blob>[] {
    const sheets = this.#tables.map(({ table, name, data, changes }) => ({
      sheet: name,
      data: [...data, ...(table.totals ?? []).map((row) => totalsOf(table, row, changes))],
      columns: widthsOf(table),
      stickyRowsCount: 1,
      stickyColumnsCount: 1,
      ...(table.columns.length > 6 && { orientation: "landscape" as const }),
    }));
    const contents = this.#tables.map(({ table, name, changes }): Fact => {
      const extent = `${table.title}: ${counted(table.total, "row")}${table.zone ? `, with times in ${table.zone}` : ""}.`;
      return ["Sheet", [name === table.title ? extent : `${name}, for ${extent}`, ...changes].join("\n")];
    });
    const columns = [{ width: 14 }, { width: aboutWidth }];
    return [...sheets, { sheet: aboutName, data: [...about, ...contents].flatMap(rowsOfFact), columns }];
  }

  #nameFor(title: string): string {
    const words = title.replace(/[\p{Cc}[\]/\\:*?\s]+/gu, " ");
    for (let n = 1; ; n++) {
      const suffix = n > 1 ? ` ${n}` : "";
      const cut = words.slice(0, maxNameLength - suffix.length).replace(/^[' ]+|[' \p{Cs}]+$/gu, "");
      const name = (cut || "Table") + suffix;
      if (this.#names.has(name.toLowerCase())) continue;
      this.#names.add(name.toLowerCase());
      return name;
    }
  }
}

/** Each row has its height, since not every spreadsheet fits one to its text, and none may be taller than some 30 lines. */
function rowsOfFact([name, value]: Fact): Row[] {
  const top = { alignVertical: "top", wrap: true } as const;
  return (value.match(/.{1,1500}/gu) ?? []).map((line, at) => [
    at === 0 ? { ...textCell(name), ...top, fontWeight: "bold" } : null,
    // The format for text shows one of over 255 characters as ####.
    { ...textCell(line), ...top, format: undefined, height: 13 * Math.ceil(line.length / aboutWidth) + 2 },
  ]);
}

function cellsOf(row: Tagged[], looks: Presented["looks"], changes: Set<string>) {
  return looks.map((look, at) =>
    cellOf(row[at] ?? null, look, (change) => changes.add(`${look.label}: ${explanations[change]}`)),
  );
}

/** Totals are the exact values, and no formulas. */
function totalsOf({ looks }: Presented, row: TotalRow, changes: Set<string>): Row {
  const name = totalsName(looks);
  for (const { label, total } of looks)
    if (total && (looks[0]?.total || (total === "mean" && name === "Total")))
      changes.add(`${label}: The last row is its ${total}.`);
  const cells = cellsOf(row.cells, looks.map(totalLook), changes);
  const label = textCell(totalAt(0, looks, row).name ?? name);
  // Where the first column has a total, only a cell after the last can say which rows this one is of.
  const labelled = !looks[0]?.total ? cells.with(0, label) : row.of ? [...cells, label] : cells;
  return labelled.map((cell) => ({
    ...cell,
    ...heading,
    topBorderStyle: "thin",
  }));
}

/** A number in too narrow a column shows as ####, so each has room for larger ones further down. */
function widthsOf({ looks, rows, totals = [] }: Presented): { width: number }[] {
  return looks.map((look, at) => {
    const longest = Math.max(
      ...[...rows, ...totals.map(({ cells }) => cells)].map((row) => cellText(row[at] ?? null, look).length),
    );
    const spare = look.holds === "text" ? 2 : 5;
    return { width: Math.min(60, Math.max(8, look.label.length + 3, longest + spare)) };
  });
}
