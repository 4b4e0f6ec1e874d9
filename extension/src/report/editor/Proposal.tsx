import { useEffect, useMemo } from "preact/hooks";
import type { Recipe } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { useLoaded } from "../../ui/task";
import { Findings } from "../proof/ProofNotice";
import { type Proof, proves } from "../proof/prove";
import { Changes } from "./Changes";

interface Props {
  title: string;
  recipe: Recipe;
  /** What the figures are compared with: "the answer". */
  against: string;
  propose: (signal: AbortSignal) => Promise<Recipe>;
  compare: (recipe: Recipe) => Promise<Proof>;
  onAccept: (proposed: Recipe) => void;
  onClose: () => void;
}

/** A change that the model makes to a recipe. It can be accepted only once it has been proved to give the same figures. */
export function Proposal({ title, recipe, against, propose, compare, onAccept, onClose }: Props) {
  const request = useMemo(() => new AbortController(), []);
  useEffect(() => () => request.abort(), []);
  const asked = useLoaded(() => propose(request.signal), []);
  const proposed = asked.value;
  const tried = useLoaded(async () => proposed && compare(proposed), [proposed]);
  const proof = tried.value;
  const error = asked.error ?? (tried.error && `It could not be run. ${tried.error}`);
  const acceptable = proposed && proof && proves(proof);

  function accept() {
    if (!acceptable) return;
    onAccept(proposed);
    onClose();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <div class="proposal stack">
        <div aria-live="polite">
          {error ? (
            <Notice tone="danger">{error}</Notice>
          ) : proof ? (
            <Notice tone={acceptable ? "info" : "warning"}>
              <Findings proof={proof} against={against} />
              {!acceptable && <p>It can be accepted only if it is shown to give the same figures.</p>}
            </Notice>
          ) : (
            <p>
              <Icon name="spinner" size={14} />{" "}
              {proposed
                ? `Running it, to compare its figures with ${against}…`
                : "The model is rewriting the steps and text. That can take a few minutes."}
            </p>
          )}
        </div>
        {proposed && <Changes before={recipe} after={proposed} />}
        <footer class="row end">
          <Button onClick={onClose}>{proposed ? "Refuse" : "Cancel"}</Button>
          {proposed && (
            <Button look="primary" disabled={!acceptable} onClick={accept}>
              Accept
            </Button>
          )}
        </footer>
      </div>
    </Dialog>
  );
}
