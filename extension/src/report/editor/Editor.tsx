import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Draft, Recipe, Session } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { FileRequest } from "../../files/FileRequest";
import type { Link } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Bar } from "../Bar";
import type { ReportClient } from "../client";
import { ProofNotice } from "../proof/ProofNotice";
import { holds, openAnswer, openTrial, type Proof } from "../proof/prove";
import { substanceOf, useProof } from "../proof/useProof";
import { Blocks } from "./Blocks";
import { DateChanges, FlagQuestions } from "./Questions";
import {
  type Editing,
  editingOf,
  recipeOf,
  withDatesAsAnswered,
  withFlagAnswered,
  withSettings,
} from "./recipe-state";
import { Settings } from "./Settings";
import { useReview } from "./useReview";
import "./editor.css";

interface Props {
  client: ReportClient;
  session: Session;
  draft: Draft;
  /** The investigation that a new report comes from. */
  investigation?: string;
  keyWithheld?: boolean;
  onSave: (recipe: Recipe, how: { proof?: Proof; asCopy: boolean }) => Promise<void>;
  onCancel: () => void;
}

export function Editor({ client, session, draft, investigation, keyWithheld, onSave, onCancel }: Props) {
  const state = useSignal({ ...editingOf(draft), edited: false });
  const leaving = useSignal(false);
  const saving = useTask();
  const editing = state.value;
  const recipe = recipeOf(editing);
  const { review, current } = useReview(client, recipe);
  const wantsFile = useSignal<Link>();
  const ask = (trial: Link) => {
    wantsFile.value = trial;
  };
  const prover = useProof(client, ask, () =>
    investigation
      ? openAnswer(client, investigation, draft.sources ?? {})
      : openTrial(client, draft.recipe, ask),
  );
  const check = prover.latest?.of === substanceOf(recipe) ? prover.latest : undefined;

  useEffect(() => {
    document.title = "Edit report – Reckon";
    if (investigation) void prover.check(recipe);
    const warn = (event: Event) => state.peek().edited && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);

  function update(change: Partial<Editing>, checkNow = false) {
    state.value = { ...editing, ...change, edited: true };
    if (checkNow) void prover.check(recipeOf(state.value));
  }

  /** A new report is proved first. A difference that the user has yet to see stops this one press. */
  async function save(asCopy: boolean) {
    let proof = check?.proof;
    if (investigation && !proof) {
      proof = (await prover.check(recipe)).proof;
      if (proof && !holds(proof))
        throw new Error(
          "Its figures differ from the answer's. See how, then save again to keep it as it is.",
        );
    }
    const unread = review && current && !review.uses_period;
    await onSave(unread ? { ...recipe, period: undefined } : recipe, { proof, asCopy });
  }

  function submit(event: Event) {
    event.preventDefault();
    void saving.run(() => save(false));
  }

  function discard() {
    state.value = { ...editing, edited: false };
    onCancel();
  }

  const askToLeave = (asking: boolean) => () => {
    leaving.value = asking;
  };

  return (
    <>
      <Bar>
        <Button look="quiet" onClick={editing.edited ? askToLeave(true) : onCancel}>
          Cancel
        </Button>
        <Button look="primary" type="submit" form="editor" disabled={saving.busy}>
          Save report
        </Button>
        {saving.error && (
          <Notice tone="danger">
            <p>{saving.error}</p>
            {saving.code === "conflict" && (
              <Button look="small" onClick={() => saving.run(() => save(true))}>
                Save as a copy
              </Button>
            )}
          </Notice>
        )}
      </Bar>
      <main class="sheet">
        <form id="editor" class="editor stack" onSubmit={submit}>
          <div>
            <h1>Edit report</h1>
            <p class="muted">A report keeps these steps and this text, and none of their results.</p>
          </div>

          <ProofNotice
            check={check}
            against={investigation ? "the answer" : "the saved report"}
            onCheck={() => prover.check(recipe)}
          />
          {draft.notes.length > 0 && <Notice tone="warning">{draft.notes.join("\n")}</Notice>}
          <Settings
            recipe={recipe}
            environments={session.environments}
            usesPeriod={review?.uses_period ?? Boolean(recipe.period)}
            keyWithheld={keyWithheld && recipe.environment === draft.recipe.environment}
            onChange={(change, moved) => update(withSettings(editing, change, moved))}
          />
          <DateChanges editing={editing} onUndo={() => update(withDatesAsAnswered(editing), true)} />
          {review && (
            <FlagQuestions
              review={review}
              current={current}
              onAnswer={(flag, answer) =>
                update(withFlagAnswered(editing, flag, answer), answer === "change" && flag.field === "code")
              }
            />
          )}
          <h2>Content</h2>
          <Blocks
            sources={sourcesOf(recipe)}
            items={editing.items}
            onChange={(items, rearranged) => update({ items }, rearranged)}
          />
        </form>
      </main>
      {wantsFile.value && <FileRequest link={wantsFile.value} datasetBytes={session.dataset_bytes} />}
      {leaving.value && (
        <Confirm
          title="Discard your changes?"
          verb="Discard"
          action={async () => discard()}
          onClose={askToLeave(false)}
        >
          They have not been saved.
        </Confirm>
      )}
    </>
  );
}
