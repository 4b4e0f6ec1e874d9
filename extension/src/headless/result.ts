import type { Investigation, Step } from "../connector/protocol.gen";
import { withRows } from "../document/complete";
import type { Fault, RunDocument } from "../document/document";
import { textOf } from "../document/text";
import { reasonOf, verdictOf } from "../document/verdict";
import { maxShownRows } from "../handover/outlet";
import type { Link } from "../offscreen/link";
import type { Tagged } from "../values/tagged";

type Ended = Pick<Step, "id" | "title" | "tool" | "outcome" | "error" | "rows" | "header" | "conventions"> & {
  failed: boolean;
  value?: Tagged;
};

export interface Result {
  title?: string;
  text?: string;
  steps: Ended[];
  /** The verdict. A run with none has succeeded. */
  faults: Fault[];
  investigation: Investigation;
}

/** What the user would see of a finished turn, before the gate. A typed step has no document, and is judged alone. */
export async function resultOf(link: Link, doc?: RunDocument): Promise<Result> {
  const thread = link.thread.peek();
  const { investigation, steps, results } = thread;
  const { faults } = doc?.verdict ?? verdictOf(steps, [], thread);
  return {
    title: doc?.title,
    text: doc && textOf(await withRows(doc, link, maxShownRows)),
    investigation,
    faults,
    steps: steps.map((step) => {
      const { id, title, tool, outcome, rows, header, conventions, value } = step;
      return {
        ...{ id, title, tool, outcome, rows, header, conventions },
        failed: faults.some((fault) => fault.step === id && !fault.reference),
        error: reasonOf(step, thread),
        value: results[id]?.value === undefined ? value : results[id].value,
      };
    }),
  };
}
