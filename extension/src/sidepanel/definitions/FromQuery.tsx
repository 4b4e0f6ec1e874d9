import type { Step } from "../../connector/protocol.gen";
import { sourceOf } from "../../connector/sources";
import { Button } from "../../ui/Button";
import type { Scope } from "../thread/scope";
import { formOfQuery } from "./form";

/** Opens the form for a table or metric, filled in from a step's query. */
export function FromQuery({ step, scope: { link, panel } }: { step: Step; scope: Scope }) {
  if (step.tool !== "query" || step.outcome !== "ok") return null;
  function open() {
    const source = sourceOf(link.thread.value.investigation, step);
    if (!source) return;
    panel.desk.open(formOfQuery(step, { environment: source.environment, key: source.key }));
    panel.show("definitions");
  }
  return (
    <Button look="small" icon="book" onClick={open}>
      Make a definition
    </Button>
  );
}
