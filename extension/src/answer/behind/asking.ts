import { createContext } from "preact";
import { metricOf } from "../../connector/measured";
import type { Step } from "../../connector/protocol.gen";
import { originOf } from "../../document/editions";
import { type Presented, stepOf } from "../../document/present";
import type { LiveThread } from "../../offscreen/link";
import { cellText } from "../../values/looks";
import { walk } from "../../values/path";
import { sideOf } from "../../values/table";
import { none } from "../../values/text";
import { listed } from "../../values/words";

/** Puts words in the message box. It is there only inside an investigation that the user can write in. */
export const Composer = createContext<((words: string) => void) | undefined>(undefined);

const maxNamedRows = 5;

export interface Pressed {
  step: Step;
  /** The dataset's columns that hold the figure. */
  columns: string[];
  /** Its rows there by index, and the first of them. */
  rows: number[];
  table: Presented;
}

/**
 * The start of a question about a figure. What was pressed is data, so a cell is named only if the gate has let this
 * investigation's model read its column. Otherwise the rows are pointed at by number.
 */
export function questionAbout(
  { step, columns, rows, table }: Pressed,
  thread: LiveThread,
  own: boolean,
): string {
  const { x, series, pivot, dataset } = step.args;
  const sides = pivot ? [...sideOf(pivot), pivot.columns] : [x, series];
  const named = table.looks.flatMap((look, at) => {
    const isKey = step.measured ? !metricOf(step, look.column) : sides.includes(look.column);
    const texts = new Set(table.rows.map((row) => cellText(row[at] ?? null, look) || none));
    if (!isKey || texts.size > 1 || table.rows.length < table.total) return [];
    return own && isReleased(look.column, step, thread)
      ? `${look.column} is ${[...texts].join()}`
      : undefined;
  });
  const numbers = listed(rows.slice(0, maxNamedRows).map((row) => String(row + 1)));
  const place =
    named.length > 0 && !named.includes(undefined)
      ? ` where ${named.join(" and ")}`
      : rows.length <= maxNamedRows
        ? `, ${rows.length === 1 ? "row" : "rows"} ${numbers} of ${dataset ?? "its result"}`
        : "";
  const within = own ? "" : ` of “${thread.investigation.title}”`;
  return `About ${listed(columns)} in “${step.title}”${within}${place}:`;
}

function isReleased(column: string, step: Step, { steps }: LiveThread): boolean {
  const earlier = steps.slice(0, steps.findIndex(({ id }) => id === step.id) + 1);
  const query = step.header ? step : stepOf({ dataset: step.args.dataset ?? "" }, earlier);
  // A snippet may have put anything in the column.
  if (!query || earlier.slice(earlier.indexOf(query)).some(({ tool }) => tool === "run_js")) return false;
  // A replay releases nothing, so what counts is the latest run that did.
  const { value = null } =
    earlier.findLast((run) => originOf(run) === originOf(query) && (run.edited || !run.recomputes)) ?? {};
  const cell = [walk(value, ["rows", 0, column]), walk(value, ["sample", 0, column])].find(
    (cell) => cell !== undefined,
  );
  return cell !== undefined && cell !== "[private]";
}
