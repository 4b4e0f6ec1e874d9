import { walk } from "../values/path";
import { records } from "../values/text";
import type { Known } from "./resolve";

/** Says, for each query that found nothing, that it did. An aggregate over no rows gives one row of nulls and zeros. */
export function emptyQueries({ steps, results }: Known): string[] {
  return steps.flatMap((step) => {
    if (step.tool === "read_file")
      return step.rows === 0 ? [`The file for ${step.args.dataset} has no rows.`] : [];
    if (step.rows === 0) return [`The query “${step.title}” found no rows.`];
    const rows = step.rows === 1 ? walk(results[step.id]?.value ?? null, ["rows"]) : undefined;
    const cells = records(rows ?? null)?.rows[0];
    const blank = cells?.includes(null) && cells.every((cell) => cell === null || cell === 0);
    return blank ? [`The query “${step.title}” found no rows, or none with a value.`] : [];
  });
}
