import { drawChart } from "../../charts/draw";
import { kindOf, measureOf } from "../../connector/measured";
import type { RenderChartArgs, Step } from "../../connector/protocol.gen";
import type { Runner } from "./runner";

export const renderChart: Runner<RenderChartArgs> = async (args, { step }, workspace) => {
  const { thread, sandbox } = workspace;
  const typed = thread.entries.find(({ seq }) => seq === step.entry)?.kind !== "reply";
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
  );
  workspace.update({ of: step.id, result: { chart, blank: !chart && !result.fault, error: result.message } });
  return { outcome: result.fault ? "failed" : "ok", chart: result };
};

/** The format that a measure gives to all the columns on one axis, if they share one. */
function formatOf(columns: string[] | undefined, measure?: Step): string | undefined {
  const [format, ...others] = new Set(columns?.map((column) => kindOf(column, measure)?.format));
  // A chart writes plain numbers in its own way, which fits an axis.
  return others.length > 0 || format === "number" ? undefined : format;
}
