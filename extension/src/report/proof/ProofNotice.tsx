import { Button } from "../../ui/Button";
import { Icon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { counted, formatCount } from "../../values/words";
import { holds, type Proof, verdictOf } from "./prove";
import type { Check } from "./useProof";

interface Props {
  /** Absent when the recipe has changed since it was last checked. */
  check?: Check;
  /** What the figures are compared with: "the answer". */
  against: string;
  onCheck: () => void;
}

export function ProofNotice({ check, against, onCheck }: Props) {
  const { proof, error } = check ?? {};
  const running = check && !proof && !error;
  return (
    <section aria-label="Proof" aria-live="polite" aria-busy={running}>
      <Notice tone={error || (proof && !holds(proof)) ? "warning" : "info"}>
        {running && (
          <p>
            <Icon name="spinner" size={14} /> Running it, to compare its figures with {against}…
          </p>
        )}
        {!check && <p>These steps have not been compared with {against}.</p>}
        {error && <p>It could not be run. {error}</p>}
        {proof && <Findings proof={proof} against={against} />}
        {!running && (
          <Button look="small" icon="refresh" onClick={onCheck}>
            {check ? "Check again" : "Check the figures"}
          </Button>
        )}
      </Notice>
    </section>
  );
}

export function Findings({ proof, against }: { proof: Proof; against: string }) {
  const { differing, unknown, added, rowCounts, failures } = proof;
  const lines = [
    ...differing.map(({ label, before, now }) =>
      before === now ? `${label} has other values.` : `${label} was ${before}, and is now ${now}.`,
    ),
    ...failures.map(({ title, reason }) => `“${title}”: ${reason}`),
    ...rowCounts.map(
      ({ title, before, now }) =>
        `“${title}” had ${counted(before, "row")}, and now has ${formatCount(now)}.`,
    ),
    differing.length > 0 && rowCounts.length === 0 && "No query's row count has changed.",
    unknown > 0 &&
      `${counted(unknown, "figure")} could not be compared, never having been stored. Recompute in the panel, then check again.`,
    added > 0 && `${counted(added, "figure")} ${added === 1 ? "has" : "have"} no counterpart in ${against}.`,
  ].filter(Boolean);
  return (
    <>
      <p>
        <b>{verdictOf(proof, against)}.</b>
      </p>
      {lines.length > 0 && (
        <ul class="findings">
          {lines.map((line) => (
            <li>{line}</li>
          ))}
        </ul>
      )}
    </>
  );
}
