import { Gone } from "../../answer/Gone";
import { ShowRows } from "../../answer/grid/Grid";
import { StepFigure } from "../../answer/StepFigure";
import { tools } from "../../connector/protocol.gen";
import { displays, fetches } from "../../connector/tools";
import { rowsOfQuery } from "../../document/rows";
import type { LiveResult } from "../../offscreen/link";
import { useSelected } from "../../ui/selected";
import type { StepProps } from "./scope";
import { Logs, MeasureValue, QueryValue, SnippetValue } from "./Values";

/** A step's value: as it was computed while the panel has that, and otherwise as much as was stored. */
export function valueOfStep(step: StepProps["step"], result?: LiveResult) {
  return result?.value === undefined
    ? { value: step.value, partial: step.withheld && !displays(step) }
    : { value: result.value };
}

/** What stays open under a successful step: a chart or table, or the result of a step that the user ran. */
export function StepOutput(props: StepProps & { result?: LiveResult }) {
  const { step, typed, placed, scope, result } = props;
  if (displays(step)) {
    if (placed) return null;
    if (result?.layout || result?.chart || result?.blank)
      return <StepFigure step={step.id} link={scope.link} canExport={scope.canExport} />;
    return <GoneResult {...props} noun={tools[step.tool]?.noun} />;
  }
  if (!typed) return null;

  const { value, partial } = valueOfStep(step, result);
  const Value = step.measured ? MeasureValue : fetches(step) ? QueryValue : SnippetValue;
  return (
    <>
      {value !== undefined && <Value value={value} step={step} scope={scope} />}
      <Logs lines={result?.logs} />
      {partial && !step.args.dataset && <GoneResult {...props} noun="Whole result" />}
    </>
  );
}

function GoneResult({ step, noun, successor, scope }: StepProps & { noun?: string }) {
  return (
    <Gone title={step.title} noun={noun}>
      {successor && (
        <button type="button" class="text-button" onClick={() => scope.reveal(successor)}>
          See step {successor}
        </button>
      )}
    </Gone>
  );
}

/** The way to a query's rows, while this browser has them. */
export function DatasetAction({ step, scope: { link, canExport } }: StepProps) {
  const source = useSelected(() => rowsOfQuery(step, link.thread.value) ?? { dataset: "" }, [link, step]);
  return "dataset" in source && source.dataset ? (
    <ShowRows link={link} source={source} canExport={canExport} />
  ) : null;
}
