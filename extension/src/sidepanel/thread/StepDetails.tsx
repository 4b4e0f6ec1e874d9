import { useMemo } from "preact/hooks";
import { CodeRead } from "../../answer/CodeLines";
import { type Step, tools } from "../../connector/protocol.gen";
import { displays, queries } from "../../connector/tools";
import { typedForm } from "../../connector/typed";
import type { LiveResult } from "../../offscreen/link";
import { Button, CopyButton } from "../../ui/Button";
import { Code } from "../../ui/Code";
import type { Language } from "../../ui/highlight";
import { useSelected } from "../../ui/selected";
import { sourceText } from "../../values/text";
import { formatBytes, formatCount, formatMoment } from "../../values/words";
import { FromQuery } from "../definitions/FromQuery";
import { valueOfStep } from "./StepOutput";
import type { Scope } from "./scope";

/** Past this, text is shown in part. Copy still takes all of it. */
const maxShownLength = 100_000;

interface Props {
  step: Step;
  result?: LiveResult;
  scope: Scope;
}

/** Exactly what ran, what came of it, and what the model was given. */
export function StepDetails({ step, result, scope }: Props) {
  const { link, tab } = scope;
  const { sent } = useSelected(() => {
    const { investigation } = link.thread.value;
    const leftOut = investigation.sent?.left_out?.includes(step.id);
    return { sent: Number(step.id.slice(1)) <= investigation.sent_steps && !leftOut };
  }, [link, step.id]);
  const { value, partial } = valueOfStep(step, result);
  const valueText = useMemo(() => (value === undefined ? undefined : sourceText(value)), [value]);
  const { sql, code } = step.args;
  const typed = typedForm(step);

  return (
    <div class="step-details">
      {sql && <Part name="SQL" language="sql" text={sql} />}
      {step.tool === "measure" && typed && <Part name="Measure" language="text" text={typed} />}
      {step.statement && <Part name="The SQL that ran" language="sql" text={step.statement} />}
      {code && <Part name="JavaScript" language="js" text={code} />}
      {displays(step) && typed && <Part name={tools[step.tool]?.noun ?? ""} language="text" text={typed} />}
      {typed && !tab.shared.value && (queries(step) || code || step.args.dataset) && (
        <div class="row">
          <Button look="small" icon="edit" onClick={() => tab.edit(typed, step.id)}>
            Edit and run again
          </Button>
          <FromQuery step={step} scope={scope} />
        </div>
      )}
      {step.excerpts && <CodeRead excerpts={step.excerpts} />}
      {valueText && (
        <Part name={partial ? "Stored part of the value" : "Value"} language="js" text={valueText} />
      )}
      {partial && step.outcome === "ok" && <p class="caption">The whole value was not stored.</p>}
      {!!result?.logs?.length && <Part name="Console" language="text" text={result.logs.join("\n")} />}
      {step.receipt && (
        <section>
          <div class="part-heading">
            <b>What the model is told</b>
            <span class="caption">
              {formatBytes(new Blob([step.receipt]).size)}, {sent ? "sent" : "not sent"}
            </span>
          </div>
          <div data-receipt data-sent={sent}>
            <Code language="text" text={step.receipt} />
          </div>
          {!sent && <p class="caption">It may go with a later question.</p>}
        </section>
      )}
      <p class="caption">
        Step {step.id}
        {step.recomputes && `, a new run of ${step.recomputes}`}
        {step.started_at && ` · ${formatMoment(step.started_at)}`}
      </p>
    </div>
  );
}

function Part({ name, language, text }: { name: string; language: Language; text: string }) {
  const rest = text.length - maxShownLength;
  return (
    <section>
      <div class="part-heading">
        <b>{name}</b>
        <CopyButton label="Copy" text={() => text} />
      </div>
      <Code language={language} text={text.slice(0, maxShownLength)} />
      {rest > 0 && <p class="caption">Copy it to read the other {formatCount(rest)} characters.</p>}
    </section>
  );
}
