import { measureOf, takesTotal, totalsOf } from "../connector/measured";
import type { Step } from "../connector/protocol.gen";
import type { TableSource } from "../offscreen/link";
import type { Look } from "../values/looks";
import { walk } from "../values/path";
import type { Page } from "../values/table";
import type { Tagged } from "../values/tagged";
import { none, plainText } from "../values/text";
import type { Known } from "./resolve";

/** A row under a table, over all of its rows and not only a page's. */
export interface TotalRow {
  /** Which rows it is of, where a metric is never summed across them: "EUR". */
  of?: string;
  cells: Tagged[];
}

/** A measure's own rows have its totals under them, unless they are only some of its rows, or are the totals already. */
export function withOwnTotals(looks: Look[], page: Page, source: TableSource, step?: Step): Look[] {
  if (step?.tool !== "measure" || !step.args.total || page.total !== step.rows) return looks;
  const areRows = "path" in source ? ["rows", "sample"].includes(source.path.join()) : !isDoubtful(source);
  const isSplit =
    step.tenants || step.args.every || step.args.by?.some((column) => !step.measured?.per?.includes(column));
  if (!areRows || !isSplit) return looks;
  return looks.map((look) => (takesTotal(look.column, step) ? { ...look, total: "sum" } : look));
}

function isDoubtful(source: TableSource): boolean {
  return "mayHaveChanged" in source && Boolean(source.mayHaveChanged);
}

export function totalRows(looks: Look[], step: Step | undefined, known: Known): TotalRow[] | undefined {
  const layout = step && known.results[step.id]?.layout;
  const measure = measureOf(step, known.steps) ?? known.steps.find(({ id }) => id === layout?.measure);
  const added = layout?.totals;
  if (!measure || step?.args.pivot) return added && [{ cells: added }];
  if (!looks.some(({ total }) => total)) return undefined;
  const rows = totalsOf(measure, known.results)?.map((row): TotalRow => {
    const cell = (column: string) => walk(row, [column]) ?? null;
    const of = measure.measured?.per?.map((column) =>
      cell(column) === null ? none : plainText(cell(column)),
    );
    return { of: of?.join(", "), cells: looks.map(({ column, total }) => (total ? cell(column) : null)) };
  });
  const [only, ...others] = rows ?? [];
  if (!added) return only && rows;
  // Columns that a snippet has put beside the measure's were added up in the sandbox.
  return only && others.length === 0
    ? [{ ...only, cells: only.cells.map((cell, at) => cell ?? added[at] ?? null) }]
    : [...(rows ?? []), { cells: added }];
}
