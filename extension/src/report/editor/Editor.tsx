import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Draft, Recipe, Session } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { FileRequest } from "../../files/FileRequest";
import type { Link } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Notice } from "../../ui/Notice";
import { useLoaded, useTask } from "../../ui/task";
import { Bar } from "../Bar";
import type { ReportClient } from "../client";
import { ProofNotice } from "../proof/ProofNotice";
import { holds, type Proof } from "../proof/prove";
import { substanceOf, useProof } from "../proof/useProof";
import { openAnswer, openTrial } from "../proof/witness";
import { Breaks } from "../schedule/Breaks";
import { Add } from "./Add";
import { BlockFields } from "./BlockFields";
import { Dates } from "./Dates";
import type { Desk } from "./desk";
import { Heading } from "./Heading";
import { nameOf } from "./items";
import { Page } from "./Page";
import { Proposal } from "./Proposal";
import { catalogsOf, withNewMeasuresFiltered } from "./page-filters";
import { FlagQuestions, Kept } from "./Questions";
import {
  type Editing,
  editingOf,
  recipeOf,
  withFlagAnswered,
  withNothingKept,
  withoutSteps,
  withRecipe,
} from "./recipe-state";
import { Settings } from "./Settings";
import { Sheet } from "./Sheet";
import { failingSteps, Smaller } from "./Smaller";
import { useLatest } from "./useLatest";
import { usePreview } from "./usePreview";
import { useUndo } from "./useUndo";
import "./editor.css";

interface Props {
  client: ReportClient;
  session: Session;
  draft: Draft;
  /** A first change to the draft, which can be undone as any other. */
  changed?: Recipe;
  /** The investigation that a new report comes from. */
  investigation?: string;
  /** The saved report that is being changed. */
  report?: string;
  keyWithheld?: boolean;
  onSave: (recipe: Recipe, how: { proof?: Proof; asCopy: boolean }) => Promise<void>;
  onCancel: () => void;
}

export function Editor(props: Props) {
  const { client, session, draft, changed, investigation, report, keyWithheld, onSave, onCancel } = props;
  const first = useMemo(() => editingOf(draft), []);
  const { value: editing, set, undo } = useUndo(first, changed && (() => withRecipe(first, changed)));
  const recipe = recipeOf(editing);
  /** A request is the change that the model is asked for. An empty one is to make the report run for any period. */
  const dialog = useSignal<{ leave?: boolean; request?: string }>({});
  const opening = (next: typeof dialog.value) => () => {
    dialog.value = next;
  };
  const sheet = useSignal<string>();
  const item = editing.items.find(({ key }) => key === sheet.value);
  const discarded = useRef(false);
  const saving = useTask();

  // Saving reports what is wrong, and a run heeds the flags whether or not they were shown.
  const reviewed = useLatest(recipe, () => client.review(recipe, report));
  const [review, current] = [reviewed.value, reviewed.current && !reviewed.error];
  const environments = sourcesOf(recipe).map(({ environment }) => environment);
  const catalogs =
    useLoaded(() => catalogsOf(client.connector, recipe, session.environments), [environments.join()])
      .value ?? new Map();

  const wantsFile = useSignal<Link>();
  const ask = (trial: Link) => {
    wantsFile.value = trial;
  };
  const against = investigation ? "the answer" : "the saved report";
  const prover = useProof(client, ask, () =>
    investigation ? openAnswer(client, investigation, draft.recipe) : openTrial(client, draft.recipe, ask),
  );
  const check = prover.latest?.of === substanceOf(recipe) ? prover.latest : undefined;
  const isProvable = Boolean(investigation || report);
  const preview = usePreview(client, recipe, {
    keys: editing.items.flatMap(({ key, kept }) => (kept ? key : [])),
    held: ["query", "run_js"].includes(item?.block.step?.tool ?? "") || sheet.value === "settings",
    files: investigation ? prover.witness : undefined,
  });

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
    set(next, field?.matches("textarea, [contenteditable], input:not([type=checkbox])") && field);
    if (checkNow && isProvable) void prover.check(recipeOf(next));
  }

  /** Steps that had been checked are checked again as they were. */
  function takeBack() {
    const earlier = undo && recipeOf(undo());
    if (earlier && check && check.of !== substanceOf(earlier)) void prover.check(earlier);
  }

  /** A report from an answer is proved first. A difference or a broken schedule that the user has yet to see stops this one press. */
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

  async function discard() {
    discarded.current = true;
    onCancel();
  }

  const { request, leave } = dialog.value;
  const isWide = recipe.blocks.some(({ step, beside }) => beside || step?.tool === "render_cards");
  const desk: Desk = {
    connector: client.connector,
    editing,
    recipe,
    catalogs,
    preview,
    sheet,
    update,
    isDraft: Boolean(investigation),
  };
  return (
    <div class="editor">
      <Bar>
        <Button look="quiet" aria-disabled={!undo} onClick={takeBack}>
          Undo
        </Button>
        <Button look="quiet" onClick={undo ? opening({ leave: true }) : onCancel}>
          Cancel
        </Button>
        <Button look="primary" disabled={saving.busy} onClick={() => saving.run(() => save(false))}>
          Save report
        </Button>
      </Bar>
      <main class={isWide ? "sheet stack wide" : "sheet stack"}>
        <h1 class="visually-hidden">Edit report</h1>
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
          {preview.error && preview.error !== saving.error && <Notice tone="warning">{preview.error}</Notice>}
          <Breaks review={review} heading="Saving this would break" />
          {isProvable && (check || undo) && (
            <ProofNotice check={check} against={against} onCheck={() => prover.check(recipe)} />
          )}
        </div>
        <Heading desk={desk} usesPeriod={review?.uses_period} onRun={() => preview.runAgain(ask)} />
        {draft.notes.length > 0 && <Notice tone="warning">{draft.notes.join("\n")}</Notice>}
        {check?.proof && (
          <Smaller
            key={check.of}
            recipe={recipe}
            compare={prover.compare}
            onTake={(ids) => update(withoutSteps(editing, ids), true)}
          />
        )}
        {review && (
          <>
            <Dates
              editing={editing}
              review={review}
              current={current}
              onChange={(next) => update(next, true)}
              onRewrite={session.model && isProvable ? opening({ request: "" }) : undefined}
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
        <Page desk={desk} />
        <Add desk={desk} onAsk={session.model ? (request) => opening({ request })() : undefined} />
      </main>
      {item && (
        <Sheet key={item.key} desk={desk} title={nameOf(item)}>
          <BlockFields desk={desk} item={item} />
        </Sheet>
      )}
      {sheet.value === "settings" && (
        <Sheet desk={desk} title="Settings">
          <Settings
            desk={desk}
            environments={session.environments}
            keyWithheld={keyWithheld && recipe.environment === draft.recipe.environment}
          />
        </Sheet>
      )}
      {request !== undefined && (
        <Proposal
          client={client}
          desk={desk}
          title={request || "Make it run for any period"}
          propose={async (signal) =>
            withNewMeasuresFiltered(await client.rewrite({ recipe, request }, signal), recipe, catalogs)
          }
          mustMatch={request ? undefined : { against, compare: prover.compare }}
          onAccept={(proposed) => update(withRecipe(editing, proposed), !request)}
          onClose={opening({})}
        />
      )}
      {wantsFile.value && <FileRequest link={wantsFile.value} datasetBytes={session.dataset_bytes} />}
      {leave && (
        <Confirm title="Discard your changes?" verb="Discard" action={discard} onClose={opening({})}>
          They have not been saved.
        </Confirm>
      )}
    </div>
  );
}
