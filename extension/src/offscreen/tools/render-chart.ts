import { Fault } from "../../charts/chart";
import { drawChart } from "../../charts/draw";
import { kindOf, measureOf, whyNotAdded } from "../../connector/measured";
import type { RenderChartArgs, Step } from "../../connector/protocol.gen";
import type { Sandbox } from "../../sandbox/sandbox";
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
  const { result, chart } = await drawChart(
    { args: { ...args, ...formats }, title, conventions, typed, xName },
    (names) => sandbox.columns(args.dataset, names),
    () => checkAddsUp(args, step, sandbox),
  );
  workspace.update({ of: step.id, result: { chart, blank: !chart && !result.fault, error: result.message } });
  return { outcome: result.fault ? "failed" : "ok", chart: result };
};

async function checkAddsUp(
  { dataset, y = [] }: RenderChartArgs,
  step: Step,
  sandbox: Sandbox,
): Promise<void> {
  const refuse = (problem: string, fix = "") => {
    throw new Fault("wrong_for_chart", problem, fix);
  };
  const per = step.measured?.per ?? [];
  for (const [column, cells] of Object.entries((await sandbox.columns(dataset, per))?.values ?? {})) {
    if (cells.some((cell) => JSON.stringify(cell) !== JSON.stringify(cells[0])))
      refuse(`These figures are never added across ${column}.`, "Measure one with where.");
  }
  for (const column of y) {
    const reason = whyNotAdded(step, column);
    if (reason) refuse(reason, "Use a bar chart, or draw the sums that it is made from.");
    // The sandbox refuses a sum of several currencies.
    await sandbox.sum({ dataset }, column).catch((error: Error) => refuse(error.message));
  }
}

/** The format that a measure gives to all the columns on one axis, if they share one. */
function formatOf(columns: string[] | undefined, measure?: Step): string | undefined {
  const [format, ...others] = new Set(columns?.map((column) => kindOf(column, measure)?.format));
  // A chart writes plain numbers in its own way, which fits an axis.
  return others.length > 0 || format === "number" ? undefined : format;
}
