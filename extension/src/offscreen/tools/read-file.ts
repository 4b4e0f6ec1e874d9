import type { FileResult, ReadFileArgs } from "../../connector/protocol.gen";
import type { Tagged } from "../../values/tagged";
import { summaryOf } from "../files";
import type { Runner } from "./runner";

/** A page has parsed the file. Its rows go to the sandbox, and only their summary to the connector. */
export const readFile: Runner<ReadFileArgs> = async (
  args,
  { step, sealed, timeout_ms },
  workspace,
  signal,
) => {
  // The step asks for its file as it runs, so no page need know what a replay will hold.
  const stream = await workspace.files.for(
    step,
    args,
    AbortSignal.any([signal, AbortSignal.timeout(timeout_ms)]),
  );
  if (!stream) return { outcome: "failed" };
  const file = await summaryOf(stream);
  await workspace.sandbox.load(args.dataset, workspace.kept.copy(step.id, stream.stream()), () => undefined);
  workspace.update({ of: step.id, result: { value: valueOfFile(file) } });
  return { outcome: "ok", file: sealed ? { ...file, sample: undefined } : file };
};

/** As a query's: `rows` if they are all there, and otherwise `sample`. */
function valueOfFile({ rows, columns, sample = [] }: FileResult): Tagged {
  const objects = sample.map((cells) => {
    const row = Object.fromEntries(columns.map(({ name }, at) => [name, cells[at] ?? null]));
    return columns.length === 1 && columns[0]?.name.startsWith("$") ? { $object: row } : row;
  });
  return { row_count: rows, [sample.length === rows ? "rows" : "sample"]: objects };
}
