import { measureOf, takesTotal, totalsOf } from "../../connector/measured";
import type { RenderTableArgs, Step } from "../../connector/protocol.gen";
import type { LiveThread } from "../link";
import type { Runner } from "./runner";

export const renderTable: Runner<RenderTableArgs> = async (args, { step }, workspace) => {
  const measure = measureOf(step, workspace.thread.steps);
  const message = measure && refusalOfTotals(args, measure, workspace.thread);
  if (message) {
    workspace.update({ of: step.id, result: { error: message } });
    return { outcome: "failed", table: { rows: 0, fault: "measure_total", message } };
  }
  // Groups of a ratio, a distinct count or several currencies do not add up, so a measure's totals are its own.
  const columns = measure ? args.columns?.map(({ total, ...rest }) => rest) : args.columns;
  const { table, value, layout } = await workspace.sandbox.table(
    step.id,
    { ...args, columns },
    step.conventions,
  );
  workspace.update({ of: step.id, result: { value, layout, error: table.message } });
  return { outcome: layout ? "ok" : "failed", table };
};

function refusalOfTotals(
  { dataset, columns = [], pivot }: RenderTableArgs,
  measure: Step,
  { results }: LiveThread,
): string | undefined {
  const totalled = columns.filter(({ total }) => total);
  if (totalled.length === 0) return undefined;
  if (pivot)
    return `A measure's groups are never added up, so a pivot of ${dataset} has no totals. Leave the total out, or the pivot.`;
  for (const { column, total } of totalled) {
    if (!takesTotal(column, measure)) return `The measure has no total of ${column}. Leave that total out.`;
    if (total === "mean")
      return `A measure's groups are never averaged. Give ${column} a sum, which shows its figure over all of them.`;
  }
  if (totalsOf(measure, results)) return undefined;
  return measure.args.total
    ? `${dataset} has too many totals to show. Narrow its measure, or leave the total out.`
    : `A measure's groups are never added up. Measure ${dataset} again with total, or leave the total out.`;
}
