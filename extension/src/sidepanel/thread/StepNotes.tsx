import type { Step } from "../../connector/protocol.gen";
import { asidesOf, checksOf, notesOf } from "../../document/notes";
import type { LiveResult } from "../../offscreen/link";
import { counted } from "../../values/words";

/** A result's checks and warnings or, with none, its first aside. The other asides are folded. */
export function StepNotes({ step, result }: { step: Step; result?: LiveResult }) {
  const warnings = [...checksOf(step, result), ...notesOf(step, result)];
  const asides = asidesOf(step, result);
  const inView = warnings.length > 0 ? 0 : 1;
  const folded = asides.slice(inView);
  const aside = (text: string) => (
    <p key={text} class="step-aside caption">
      {text}
    </p>
  );
  return (
    <>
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
