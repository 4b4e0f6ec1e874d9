import type { Step } from "../../connector/protocol.gen";
import { originOf } from "../../document/editions";
import { Icon } from "../../ui/icons";
import type { Outline } from "./outline";
import { StepView } from "./StepView";
import type { Scope } from "./scope";
import { foldLookUps } from "./turns";
import "./step.css";

interface Props {
  steps: Step[];
  typed: boolean;
  outline: Outline;
  scope: Scope;
}

export function StepList({ steps, typed, outline, scope }: Props) {
  const view = (step: Step) => (
    <StepView
      key={step.id}
      step={step}
      typed={typed}
      placed={outline.cited.has(originOf(step))}
      successor={outline.later.get(step.id)}
      superseded={outline.superseded.has(step.id)}
      scope={scope}
    />
  );
  return (
    <div class="steps card">
      {foldLookUps(steps).map((line) => {
        if (line.length === 1) return view(line[0]);
        const done = line.every(({ state }) => state === "ended");
        return (
          <details key={line[0].id} class="look-ups">
            <summary>
              <Icon name={done ? "check" : "spinner"} />
              <span>{done ? "Looked at the schema" : "Looking at the schema"}</span>
              <span class="caption">{line.length} look-ups</span>
              <Icon name="next" size={12} />
            </summary>
            {line.map(view)}
          </details>
        );
      })}
    </div>
  );
}
