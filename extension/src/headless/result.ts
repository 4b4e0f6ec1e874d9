import type { Investigation, Step } from "../connector/protocol.gen";
import { isShown } from "../connector/tools";
import { withRows } from "../document/complete";
import { type Fault, figuresOf, type Mark, type RunDocument } from "../document/document";
import { markWords } from "../document/marks";
import { doubtsOf } from "../document/notes";
import { textOf } from "../document/text";
import { reasonOf, verdictOf } from "../document/verdict";
import { maxShownRows } from "../handover/outlet";
import type { Link } from "../offscreen/link";
import type { Tagged } from "../values/tagged";

type Ended = Pick<
  Step,
  "id" | "title" | "tool" | "outcome" | "error" | "rows" | "header" | "conventions" | "definitions"
> & {
  failed: boolean;
  doubts: string[];
  value?: Tagged;
};

export interface Result {
  title?: string;
  text?: string;
  steps: Ended[];
  /** The verdict. A run with none has succeeded. */
  faults: Fault[];
  marks: { reference: string; kind: Mark["kind"]; text: string }[];
  investigation: Investigation;
}

/** What the user would see of a finished turn, before the gate. A typed step has no document, and is judged alone. */
export async function resultOf(link: Link, doc?: RunDocument): Promise<Result> {
  const thread = link.thread.peek();
  const { investigation, results } = thread;
  const steps = thread.steps.filter(isShown);
  const { faults } = doc?.verdict ?? verdictOf(steps, [], thread);
  return {
    title: doc?.title,
    text: doc && textOf(await withRows(doc, link, maxShownRows)),
    investigation,
    faults,
    marks: [
      ...new Map(figuresOf(doc ?? { blocks: [] }).map((figure) => [figure.reference, figure])).values(),
    ].flatMap(({ reference, marks = [] }) =>
      marks.map((mark) => ({ reference, kind: mark.kind, text: markWords(mark) })),
    ),
    steps: steps.map((step) => {
      const { id, title, tool, outcome, rows, header, conventions, definitions, value } = step;
      return {
        ...{ id, title, tool, outcome, rows, header, conventions, definitions },
        failed: faults.some((fault) => fault.step === id && !fault.reference),
        doubts: doubtsOf(id, thread),
        error: reasonOf(step, thread),
        value: results[id]?.value === undefined ? value : results[id].value,
      };
    }),
  };
}
