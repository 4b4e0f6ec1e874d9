import { takesTotal, totalsOf, whyNotAdded } from "../../connector/measured";
import type { RenderTableArgs, Step, TableFault } from "../../connector/protocol.gen";
import { lineageOf } from "../../lineage/lineage";
import { metricsIn } from "../../lineage/metrics";
import type { TableReport } from "../../sandbox/messages";
import { namesCurrency } from "../../values/conventions";
import { type Layout, sideOf } from "../../values/table";
import type { LiveThread } from "../link";
import type { Workspace } from "../workspace";
import { measureBehind } from "./measure-behind";
import type { Runner, Verdict } from "./runner";

export const renderTable: Runner<RenderTableArgs> = async (args, { step }, workspace) => {
  const { thread, sandbox } = workspace;
  const measure = await measureBehind(step, workspace);
  const totalled = args.columns?.filter(({ total }) => total) ?? [];
  // Groups of a ratio, a distinct count or several currencies do not add up, so a measure's totals are its own.
  const own =
    measure && !args.pivot && totalsOf(measure, thread.results)
      ? totalled.filter(({ column, total }) => total === "sum" && takesTotal(column, measure))
      : [];
  const added = totalled.filter((column) => !own.includes(column));
  const message =
    measure && step.measured
      ? refusalOfTotals(args, measure, thread)
      : await refusalToAdd(
          added.map(({ column }) => column),
          step,
          workspace,
          (column) => `Show the rows as they were measured, with total, or leave the total of ${column} out.`,
        );
  if (message) return refused(step, "measure_total", message, workspace);

  const columns = args.columns?.map((one) => (own.includes(one) ? { ...one, total: undefined } : one));
  const made = await sandbox.table(step.id, { ...args, columns }, step.conventions);
  // Totals that were added up here are of these rows, whatever the measure has.
  return shown(
    step,
    made,
    { measure: own.length > 0 || added.length === 0 ? measure?.id : undefined },
    workspace,
  );
};

export function refused(step: Step, fault: TableFault, message: string, workspace: Workspace): Verdict {
  return shown(step, { table: { rows: 0, fault, message } }, {}, workspace);
}

export function shown(step: Step, made: TableReport, more: Partial<Layout>, workspace: Workspace): Verdict {
  const { table, value, layout } = made;
  workspace.update({
    of: step.id,
    result: { value, layout: layout && { ...layout, ...more }, error: table.message },
  });
  return { outcome: layout ? "ok" : "failed", table };
}

/** After a snippet, a column may still hold a metric's groups, under any name. */
export async function refusalToAdd(
  columns: string[],
  step: Step,
  { thread, sandbox }: Workspace,
  fixOf: (column: string) => string,
) {
  const { dataset = "", pivot } = step.args;
  const lineage = lineageOf(step.id, thread.steps);
  for (const column of columns) {
    for (const { metric, reason, per } of metricsIn(column, lineage)) {
      const refusal = (why: string) =>
        `${metric === column ? "" : `${column} may hold ${metric}, and `}${why} ${fixOf(column)}`;
      if (reason) return refusal(reason);
      const found = await sandbox.columns(dataset, per);
      for (const name of found?.length ? per : []) {
        const values = new Set(found?.values[name]?.map((cell) => JSON.stringify(cell)));
        // A pivot by currency has a total for each, and none across them.
        const isApart = namesCurrency(name) && pivot && [...sideOf(pivot), pivot.columns].includes(name);
        if (values.size === 1 || isApart) continue;
        const converted = metric === column ? "" : ` If it is converted, name it so, as in ${column}_usd.`;
        return (
          refusal(`${metric} is never added across ${name}, and ${dataset} is not kept to one.`) + converted
        );
      }
    }
  }
  return undefined;
}

function refusalOfTotals(
  { dataset, columns = [], pivot }: RenderTableArgs,
  measure: Step,
  { results }: LiveThread,
): string | undefined {
  const totalled = columns.filter(({ total }) => total);
  if (totalled.length === 0) return undefined;
  if (pivot) {
    const addsUp =
      !whyNotAdded(measure, pivot.value) && !measure.measured?.per && totalled[0]?.total === "sum";
    const reason = "Only a plain sum or count that is not kept per a column can be added up";
    return addsUp
      ? undefined
      : `${reason}, so a pivot of ${dataset} has no totals. Leave the total out, or the pivot.`;
  }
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
