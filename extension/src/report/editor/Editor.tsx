import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Draft, Recipe, Session } from "../../connector/protocol.gen";
import { FileRequest } from "../../files/FileRequest";
import type { Link } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Bar } from "../Bar";
import type { ReportClient } from "../client";
import { ProofNotice } from "../proof/ProofNotice";
import { holds, type Proof } from "../proof/prove";
import { substanceOf, useProof } from "../proof/useProof";
import { openAnswer, openTrial } from "../proof/witness";
import { Breaks } from "../schedule/Breaks";
import { Blocks } from "./Blocks";
import { Dates } from "./Dates";
import { Proposal } from "./Proposal";
import { FlagQuestions, Kept } from "./Questions";
import {
  type Editing,
  editingOf,
  recipeOf,
  withFlagAnswered,
  withNothingKept,
  withoutSteps,
  withRecipe,
  withSettings,
} from "./recipe-state";
import { Settings } from "./Settings";
import { failingSteps, Smaller } from "./Smaller";
import { useReview } from "./useReview";
import { useUndo } from "./useUndo";
import "./editor.css";

interface Props {
  client: ReportClient;
  session: Session;
  draft: Draft;
  /** The investigation that a new report comes from. */
  investigation?: string;
  /** The saved report that is being changed. */
  report?: string;
  keyWithheld?: boolean;
  onSave: (recipe: Recipe, how: { proof?: Proof; asCopy: boolean }) => Promise<void>;
  onCancel: () => void;
}

export function Editor({
  client,
  session,
  draft,
  investigation,
  report,
  keyWithheld,
  onSave,
  onCancel,
}: Props) {
  const { value: editing, set, undo } = useUndo(useMemo(() => editingOf(draft), []));
  const dialog = useSignal<"leave" | "rewrite">();
  const discarded = useRef(false);
  const open = (name?: "leave" | "rewrite") => () => {
    dialog.value = name;
  };
  const saving = useTask();
  const recipe = recipeOf(editing);
  const { review, current } = useReview(client, recipe, report);
  const wantsFile = useSignal<Link>();
  const ask = (trial: Link) => {
    wantsFile.value = trial;
  };
  const against = investigation ? "the answer" : "the saved report";
  const prover = useProof(client, ask, () =>
    investigation ? openAnswer(client, investigation, draft.recipe) : openTrial(client, draft.recipe, ask),
  );
  const check = prover.latest?.of === substanceOf(recipe) ? prover.latest : undefined;

  useEffect(() => {
    document.title = "Edit report – Reckon";
    if (investigation || failingSteps(recipe).length > 0) void prover.check(recipe);
  }, []);

  useEffect(() => {
    const warn = (event: Event) => undo && !discarded.current && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [!undo]);

  function update(next: Editing, checkNow = false) {
    const field = document.activeElement;
    set(next, field?.matches("textarea, input:not([type=checkbox])") && field);
    if (checkNow) void prover.check(recipeOf(next));
  }

  /** Steps that had been checked are checked again as they were. */
  function takeBack() {
    const earlier = undo && recipeOf(undo());
    if (earlier && check && check.of !== substanceOf(earlier)) void prover.check(earlier);
  }

  /** A new report is proved first. A difference or a broken schedule that the user has yet to see stops this one press. */
  async function save(asCopy: boolean) {
    let proof = check?.proof;
    if (investigation && !proof) {
      proof = (await prover.check(recipe)).proof;
      if (proof && !holds(proof))
        throw new Error(
          "Its figures differ from the answer's. See how, then save again to keep it as it is.",
        );
    }
    const latest = current && review ? review : await client.review(recipe, report);
    if (!asCopy && (latest.breaks?.length ?? 0) > (review?.breaks?.length ?? 0))
      throw new Error("This change breaks a schedule. See which, then save again to go ahead.");
    await onSave(latest.uses_period ? recipe : { ...recipe, period: undefined }, { proof, asCopy });
  }

  function submit(event: Event) {
    event.preventDefault();
    void saving.run(() => save(false));
  }

  async function discard() {
    discarded.current = true;
    onCancel();
  }

  return (
    <>
      <Bar>
        <Button look="quiet" aria-disabled={!undo} onClick={takeBack}>
          Undo
        </Button>
        <Button look="quiet" onClick={undo ? open("leave") : onCancel}>
          Cancel
        </Button>
        <Button look="primary" type="submit" form="editor" disabled={saving.busy}>
          Save report
        </Button>
      </Bar>
      <main class="sheet">
        <div class="editor-status stack">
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
          <Breaks review={review} heading="Saving this would break" />
          <ProofNotice check={check} against={against} onCheck={() => prover.check(recipe)} />
        </div>
        <form id="editor" class="editor stack" onSubmit={submit}>
          <div>
            <h1>Edit report</h1>
            <p class="muted">A report keeps these steps and this text, and none of their results.</p>
          </div>
          {draft.notes.length > 0 && <Notice tone="warning">{draft.notes.join("\n")}</Notice>}
          {check?.proof && (
            <Smaller
              key={check.of}
              recipe={recipe}
              compare={prover.compare}
              onTake={(ids) => update(withoutSteps(editing, ids), true)}
            />
          )}
          <Settings
            recipe={recipe}
            environments={session.environments}
            usesPeriod={review?.uses_period ?? Boolean(recipe.period)}
            keyWithheld={keyWithheld && recipe.environment === draft.recipe.environment}
            onChange={(change, moved) => update(withSettings(editing, change, moved))}
          />
          {review && (
            <>
              <Dates
                editing={editing}
                review={review}
                current={current}
                onChange={(next) => update(next, true)}
                onRewrite={session.model ? open("rewrite") : undefined}
              />
              <FlagQuestions
                review={review}
                current={current}
                onAnswer={(flag, answer) =>
                  update(
                    withFlagAnswered(editing, flag, answer),
                    answer === "change" && (flag.field === "code" || flag.field === "sql"),
                  )
                }
              />
            </>
          )}
          <Kept recipe={recipe} onAskAgain={() => update(withNothingKept(editing))} />
          <h2>Content</h2>
          <Blocks connector={client.connector} editing={editing} recipe={recipe} onChange={update} />
        </form>
      </main>
      {dialog.value === "rewrite" && (
        <Proposal
          title="Make it run for any period"
          recipe={recipe}
          against={against}
          propose={(signal) => client.rewrite({ recipe }, signal)}
          compare={prover.compare}
          onAccept={(proposed) => update(withRecipe(editing, proposed), true)}
          onClose={open()}
        />
      )}
      {wantsFile.value && <FileRequest link={wantsFile.value} datasetBytes={session.dataset_bytes} />}
      {dialog.value === "leave" && (
        <Confirm title="Discard your changes?" verb="Discard" action={discard} onClose={open()}>
          They have not been saved.
        </Confirm>
      )}
    </>
  );
}
