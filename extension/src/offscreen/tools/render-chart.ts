import { drawChart } from "../../charts/draw";
import type { RenderChartArgs } from "../../connector/protocol.gen";
import type { Runner } from "./runner";

export const renderChart: Runner<RenderChartArgs> = async (args, { step }, workspace) => {
  const { thread, sandbox } = workspace;
  const typed = thread.entries.find(({ seq }) => seq === step.entry)?.kind !== "reply";
  const { title, conventions = {} } = step;
  const { result, chart } = await drawChart({ args, title, conventions, typed }, (names) =>
    sandbox.columns(args.dataset, names),
  );
  workspace.update({ of: step.id, result: { chart, blank: !chart && !result.fault, error: result.message } });
  return { outcome: result.fault ? "failed" : "ok", chart: result };
};
