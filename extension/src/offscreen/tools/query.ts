import { withoutWaits } from "../../connector/waits";
import type { Runner } from "./runner";

const progressEveryMS = 200;

/**
 * The connector runs the query. The browser's part is to take its rows. This document fetches them itself,
 * since extension messages are about ten times slower, and stop at 64 MiB.
 */
export const loadDataset: Runner<{ dataset?: string }> = async (args, { step }, workspace, signal) => {
  const { connector, id, sandbox } = workspace;
  // The connector starts the step when it is asked for the rows, and has no stream of events to say so on.
  workspace.update({ step: { ...step, state: "running", started_at: new Date().toISOString() } });
  let reported = performance.now();
  const chunks = workspace.kept.copy(
    step.id,
    withoutWaits(
      connector.rows(id, step.id, { driver: workspace.driver, groups: workspace.groups }, signal),
      (wait) => workspace.update({ progress: { step: step.id, rows: 0, ...wait } }),
    ),
  );
  const trailer = await sandbox.load(args.dataset ?? "", chunks, (rows) => {
    if (performance.now() - reported < progressEveryMS) return;
    reported = performance.now();
    workspace.update({ progress: { step: step.id, rows } });
  });
  if (trailer.local) workspace.receive({ local: trailer.local });
  return { outcome: trailer.complete ? "ok" : "failed" };
};
