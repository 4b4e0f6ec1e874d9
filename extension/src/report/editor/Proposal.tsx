import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { DocumentView } from "../../answer/DocumentView";
import type { Recipe } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { useLoaded } from "../../ui/task";
import type { ReportClient } from "../client";
import { Findings } from "../proof/ProofNotice";
import { type Proof, proves } from "../proof/prove";
import { Changes } from "./Changes";
import type { Desk } from "./desk";
import { usePreview } from "./usePreview";

interface Props {
  client: ReportClient;
  desk: Desk;
  title: string;
  propose: (signal: AbortSignal) => Promise<Recipe>;
  /** Set if the change may alter no figure. `against` is what they are compared with: "the answer". */
  mustMatch?: { against: string; compare: (recipe: Recipe) => Promise<Proof> };
  onAccept: (proposed: Recipe) => void;
  onClose: () => void;
}

/** A change that the model makes to a recipe. It can be accepted only once it has been run. */
export function Proposal(props: Props) {
  const request = useMemo(() => new AbortController(), []);
  useEffect(() => () => request.abort(), []);
  const { value: proposed, error } = useLoaded(() => props.propose(request.signal), []);
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <div class="proposal stack">
        {proposed ? (
          props.mustMatch ? (
            <Proved {...props} {...props.mustMatch} proposed={proposed} />
          ) : (
            <Previewed {...props} proposed={proposed} />
          )
        ) : (
          <>
            <Status error={error}>
              The model is changing the steps and text. That can take a few minutes.
            </Status>
            <footer class="row end">
              <Button onClick={props.onClose}>Cancel</Button>
            </footer>
          </>
        )}
      </div>
    </Dialog>
  );
}

type Made = Props & { proposed: Recipe };

function Proved({ against, compare, ...props }: Made & NonNullable<Props["mustMatch"]>) {
  const { value: proof, error } = useLoaded(() => compare(props.proposed), []);
  const acceptable = Boolean(proof && proves(proof));
  return (
    <>
      <div aria-live="polite">
        {proof ? (
          <Notice tone={acceptable ? "info" : "warning"}>
            <Findings proof={proof} against={against} />
            {!acceptable && <p>It can be accepted only if it is shown to give the same figures.</p>}
          </Notice>
        ) : (
          <Status error={error}>Running it, to compare its figures with {against}…</Status>
        )}
      </div>
      <Changes before={props.desk.recipe} after={props.proposed} />
      <Decision {...props} acceptable={acceptable} />
    </>
  );
}

function Previewed(props: Made) {
  const { client, desk, proposed } = props;
  const { doc, medium, error } = usePreview(client, proposed, { files: async () => desk.preview.trial });
  return (
    <>
      <Changes before={desk.recipe} after={proposed} />
      <h3>The page with this change</h3>
      {doc ? (
        <section class="results" aria-label="With this change">
          <DocumentView doc={doc} medium={medium} />
        </section>
      ) : (
        <Status error={error}>Running it…</Status>
      )}
      <Decision {...props} acceptable={Boolean(doc)} />
    </>
  );
}

function Status({ error, children }: { error?: string; children: ComponentChildren }) {
  if (error) return <Notice tone="danger">{error}</Notice>;
  return (
    <p role="status">
      <Icon name="spinner" size={14} /> {children}
    </p>
  );
}

function Decision({ proposed, acceptable, onAccept, onClose }: Made & { acceptable: boolean }) {
  function accept() {
    onAccept(proposed);
    onClose();
  }
  return (
    <footer class="row end">
      <Button onClick={onClose}>Refuse</Button>
      <Button look="primary" disabled={!acceptable} onClick={accept}>
        Accept
      </Button>
    </footer>
  );
}
