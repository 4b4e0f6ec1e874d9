/** Finds the rows of a dataset that a chart's mark, or a table's cell, was made from. */
import type { Mark } from "../charts/chart";
import { rowsOfMark } from "../charts/model";
import { columnNames, readRequest } from "../charts/request";
import type { RenderTableArgs, Step } from "../connector/protocol.gen";
import type { Cell } from "../values/table";
import type { MadeOf } from "./link";
import type { Workspace } from "./workspace";

/** No copy of the rows is kept, so the figure is worked out again, and must come out the same. */
export async function madeOf(
  { thread, sandbox }: Workspace,
  id: string,
  place: Mark | Cell,
): Promise<MadeOf> {
  const step = thread.steps.find((step) => step.id === id);
  const found =
    step && (await ("row" in place ? ofCell(step, place) : ofMark(step, place)).catch(() => undefined));
  if (found) return found;
  throw new Error(
    `${step?.args.dataset ?? "Its dataset"} has changed since this was drawn, or has left memory. Compute it again to see its rows.`,
  );

  async function ofMark({ args, conventions }: Step, mark: Mark): Promise<MadeOf | undefined> {
    const model = thread.results[id]?.chart?.model;
    const request = readRequest(args, await sandbox.columns(args.dataset ?? "", columnNames(args)));
    return model && rowsOfMark(request, conventions ?? {}, model, mark);
  }

  async function ofCell({ args, conventions }: Step, cell: Cell): Promise<MadeOf> {
    const rows = await sandbox.members(args as RenderTableArgs, cell, conventions);
    return { rows, columns: [args.pivot?.value ?? thread.results[id]?.layout?.columns[cell.column] ?? ""] };
  }
}
