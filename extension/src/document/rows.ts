import type { Step } from "../connector/protocol.gen";
import { fetches } from "../connector/tools";
import type { LiveThread, TableSource } from "../offscreen/link";

/** Where a query's own rows can be read: as they were fetched or, if they were too many to keep twice, in its dataset. */
export function rowsOfQuery(
  step: Step,
  { steps, kept, datasets }: Pick<LiveThread, "steps" | "kept" | "datasets">,
): TableSource | undefined {
  const { dataset } = step.args;
  if (!fetches(step) || step.outcome !== "ok" || !dataset) return undefined;
  if (kept.includes(step.id)) return { dataset, query: step.id };
  const later = steps
    .slice(steps.findIndex(({ id }) => id === step.id) + 1)
    .filter(({ started_at }) => started_at);
  const replaced = later.some(({ tool, args }) => fetches({ tool }) && args.dataset === dataset);
  if (replaced || !datasets.includes(dataset)) return undefined;
  return { dataset, mayHaveChanged: later.some(({ tool }) => tool === "run_js") };
}

export function cautionAbout(source: TableSource): string | undefined {
  return "mayHaveChanged" in source && source.mayHaveChanged
    ? `This is ${source.dataset} as it is now. A calculation has run since its query, and may have changed its rows.`
    : undefined;
}
