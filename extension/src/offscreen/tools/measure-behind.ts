import { measureOf } from "../../connector/measured";
import type { Step } from "../../connector/protocol.gen";
import type { Page } from "../../values/table";
import { tableOf } from "../tables";
import type { Workspace } from "../workspace";

/** A longer dataset is taken to have changed. */
const maxComparedRows = 10_000;

/** The measures whose rows a snippet could have read by the time of a step, latest first. */
function measuresBefore(step: Step, steps: Step[]): Step[] {
  const at = steps.findIndex(({ id }) => id === step.id);
  const earlier = at < 0 ? steps : steps.slice(0, at);
  const start = earlier.findLastIndex(({ fresh }) => fresh);
  return earlier
    .slice(Math.max(0, start))
    .filter(({ tool, args, outcome }) => tool === "measure" && args.dataset && outcome === "ok")
    .reverse();
}

/**
 * The measure whose rows a step's dataset holds. After a snippet the connector cannot say, so the rows are compared with those that
 * were fetched. They may be in another order, under another name, or have more columns.
 */
export async function measureBehind(step: Step, workspace: Workspace): Promise<Step | undefined> {
  const { thread, sandbox } = workspace;
  if (step.measured) return measureOf(step, thread.steps);
  const { dataset = "" } = step.args;
  const measures = measuresBefore(step, thread.steps).filter(({ id }) => thread.kept.includes(id));
  if (measures.length === 0) return undefined;
  const { length = 0, available = [] } = (await sandbox.columns(dataset, [])) ?? {};
  const alike = measures.filter(
    ({ rows, header }) => rows === length && header?.columns.every((name) => available.includes(name)),
  );
  if (alike.length === 0 || length > maxComparedRows) return undefined;

  const now = await sandbox.page({ dataset }, 0, length);
  // Two measures may have the same groups and other totals, so the one of this name comes first.
  const named = (measure: Step) => Number(measure.args.dataset === dataset);
  for (const measure of alike.sort((a, b) => named(b) - named(a))) {
    const fetched = await sandbox.page(tableOf({ dataset, query: measure.id }, workspace), 0, length);
    if (contentOf(now, fetched.columns) === contentOf(fetched, fetched.columns)) return measure;
  }
  return undefined;
}

function contentOf({ columns, rows }: Page, names: string[]): string {
  const places = names.map((name) => columns.indexOf(name));
  return rows
    .map((row) => JSON.stringify(places.map((at) => row[at])))
    .sort()
    .join("\n");
}
