import { failureOf } from "../connector/error";
import type { BrowserTool, Run, ToolArgs } from "../connector/protocol.gen";
import { SandboxLost } from "../sandbox/frame";
import { loadDataset } from "./tools/query";
import { readFile } from "./tools/read-file";
import { renderCards } from "./tools/render-cards";
import { renderChart } from "./tools/render-chart";
import { renderTable } from "./tools/render-table";
import { runJS } from "./tools/run-js";
import type { Runner, Verdict } from "./tools/runner";
import type { Workspace } from "./workspace";

/** The type check fails until every tool that is declared to run in the browser is here. */
const runners: { [Name in BrowserTool | "query" | "measure"]: Runner<ToolArgs[Name]> } = {
  query: loadDataset,
  measure: loadDataset,
  read_file: readFile,
  run_js: runJS,
  render_chart: renderChart,
  render_table: renderTable,
  render_cards: renderCards,
};

/** Runs a step that the connector has handed over. Whatever goes wrong becomes its outcome, unless it was not let in to start. */
export async function runStep(workspace: Workspace, run: Run, signal: AbortSignal): Promise<Verdict> {
  const { id, tool, args } = run.step;
  try {
    if (run.fresh) await workspace.sandbox.empty();
    // The connector hands over only the tools that the driver lists, with arguments that it has checked.
    return await (runners[tool as keyof typeof runners] as Runner<unknown>)(args, run, workspace, signal);
  } catch (error) {
    if (error instanceof SandboxLost) return { outcome: error.outcome };
    const { code, message } = failureOf(error);
    if (code === "unauthorized") throw error;
    if (!signal.aborted) workspace.update({ of: id, result: { error: message } });
    return {
      outcome: "failed",
      chart: { points: 0, message },
      table: { rows: 0, message },
      snippet: { error: { name: "Error", message } },
    };
  }
}
