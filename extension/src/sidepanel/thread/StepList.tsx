import type { Step } from "../../connector/protocol.gen";
import { displays } from "../../connector/tools";
import { originOf } from "../../document/editions";
import type { Outline } from "./outline";
import { StepView } from "./StepView";
import type { Scope } from "./scope";
import "./step.css";

interface Props {
  steps: Step[];
  typed: boolean;
  folded: (step: Step) => boolean;
  outline: Outline;
  scope: Scope;
}

/** A folded step stays in the page, where a script can read its outcome. Its chart or table stays in view. */
export function StepList({ steps, typed, folded, outline, scope }: Props) {
  const placed = (step: Step) => outline.cited.has(originOf(step));
  const shows = (step: Step) => {
    if (!folded(step)) return "all";
    return displays(step) && step.outcome === "ok" && !placed(step) ? "output" : "nothing";
  };
  return (
    <div class="steps card" hidden={steps.every((step) => shows(step) === "nothing")}>
      {steps.map((step) => (
        <StepView
          key={step.id}
          step={step}
          typed={typed}
          shows={shows(step)}
          placed={placed(step)}
          successor={outline.later.get(step.id)}
          superseded={outline.superseded.has(step.id)}
          scope={scope}
        />
      ))}
    </div>
  );
}
