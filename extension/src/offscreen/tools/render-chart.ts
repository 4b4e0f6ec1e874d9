import { Fault } from "../../charts/chart";
import { drawChart } from "../../charts/draw";
import { kindOf, measureOf } from "../../connector/measured";
import type { RenderChartArgs, Step } from "../../connector/protocol.gen";
import { leftOutOf } from "../../connector/tenant";
import { lineageOf } from "../../lineage/lineage";
import { counted } from "../../values/words";
import type { Workspace } from "../workspace";
import { refusalToAdd } from "./render-table";
import type { Runner } from "./runner";

export const renderChart: Runner<RenderChartArgs> = async (args, { step }, workspace) => {
  const { thread, sandbox } = workspace;
  // A chart that is changed in a form has no command to mend.
  const typed = !step.redraws && thread.entries.find(({ seq }) => seq === step.entry)?.kind !== "reply";
  const { title, conventions = {} } = step;
  const measure = measureOf(step, thread.steps);
  const formats = {
    format: args.format ?? formatOf(args.y, measure),
    y2_format: args.y2_format ?? formatOf(args.y2, measure),
  };
  const xName = args.x === "period" ? measure?.args.every : undefined;
  const lineage = lineageOf(step.id, thread.steps);
  const notes = lineage.flatMap(({ id }) => thread.results[id]?.cut_short ?? []);
  const left = leftOutOf(lineage).length;
  if (left > 0) notes.push(`Left out: ${counted(left, "tenant")}.`);
  const { result, chart } = await drawChart(
    { args: { ...args, ...formats }, title, conventions, typed, xName, notes: [...new Set(notes)] },
    (names) => sandbox.columns(args.dataset, names),
    () => checkAddsUp(args, step, workspace),
  );
  workspace.update({ of: step.id, result: { chart, blank: !chart && !result.fault, error: result.message } });
  return { outcome: result.fault ? "failed" : "ok", chart: result };
};

async function checkAddsUp(
  { dataset, type, y = [] }: RenderChartArgs,
  step: Step,
  workspace: Workspace,
): Promise<void> {
  const refuse = (message: string) => {
    throw new Fault("wrong_for_chart", message, "");
  };
  const refusal = await refusalToAdd(
    y,
    step,
    workspace,
    () => "Use a bar chart, or measure what does add up.",
  );
  if (refusal) refuse(refusal);
  if (type !== "waterfall") return;
  // The sandbox refuses a sum of several currencies.
  for (const column of y)
    await workspace.sandbox.sum({ dataset }, column).catch(({ message }: Error) => refuse(message));
}

/** The format that a measure gives to all the columns on one axis, if they share one. */
function formatOf(columns: string[] | undefined, measure?: Step): string | undefined {
  const [format, ...others] = new Set(columns?.map((column) => kindOf(column, measure)?.format));
  // A chart writes plain numbers in its own way, which fits an axis.
  return others.length > 0 || format === "number" ? undefined : format;
}
