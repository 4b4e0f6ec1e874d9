import type { Step } from "../../connector/protocol.gen";
import { asidesOf, notesOf } from "../../document/notes";
import type { LiveResult } from "../../offscreen/link";
import { counted } from "../../values/words";
import { TurnOff } from "../definitions/TurnOff";
import type { Scope } from "./scope";

/** A result's checks and warnings or, with none, its first aside. The other asides are folded. */
export function StepNotes({ step, result, scope }: { step: Step; result?: LiveResult; scope: Scope }) {
  const checks = [...(step.checks ?? []), ...(result?.checks ?? [])];
  const warnings = notesOf(step, result);
  const asides = asidesOf(step, result);
  const inView = checks.length + warnings.length > 0 ? 0 : 1;
  const folded = asides.slice(inView);
  const aside = (text: string) => (
    <p key={text} class="step-aside caption">
      {text}
    </p>
  );
  return (
    <>
      {checks.map((check) => (
        <div key={check.text} class="step-note" role="note">
          {check.text}
          <TurnOff check={check} step={step} scope={scope} />
        </div>
      ))}
      {warnings.map((note) => (
        <p key={note} class="step-note" role="note">
          {note}
        </p>
      ))}
      {asides.slice(0, inView).map(aside)}
      {folded.length > 0 && (
        <details class="step-asides">
          <summary class="caption">{counted(folded.length, "more note")}</summary>
          {folded.map(aside)}
        </details>
      )}
    </>
  );
}
