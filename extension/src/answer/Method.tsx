import type { Investigation, Step } from "../connector/protocol.gen";
import { creditOf } from "../connector/sources";
import { fetches } from "../connector/tools";
import { typedForm } from "../connector/typed";
import { Code } from "../ui/Code";
import { counted } from "../values/words";

interface Props {
  investigation: Investigation;
  steps: Step[];
  open?: boolean;
}

/** The steps behind a page's figures, with their code. */
export function Method({ investigation, steps, open }: Props) {
  return (
    <details class="method" open={open}>
      <summary>How this was computed</summary>
      {steps.map((step) => (
        <Source key={step.id} step={step} credit={creditOf(investigation, step)} />
      ))}
    </details>
  );
}

function Source({ step, credit }: { step: Step; credit?: string }) {
  const { id, title, args, expected, rows, statement: sql = args.sql } = step;
  return (
    <div>
      <p>
        <b>{title}</b>{" "}
        <span class="caption">
          {id}
          {credit && ` · ${credit}`}
          {expected?.failed &&
            (fetches(step) ? " · not run; it only unbinds its dataset" : " · expected to fail part way")}
          {rows !== undefined && ` · ${counted(rows, "row", step.conventions?.locale)}`}
        </span>
      </p>
      <Code
        language={sql ? "sql" : args.code ? "js" : "text"}
        text={sql ?? args.code ?? typedForm(step) ?? step.asides?.join("\n") ?? ""}
      />
    </div>
  );
}
