import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { failureOf } from "../../connector/error";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { useSQLNames } from "../../ui/code/schemas";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { approve, type Context } from "./context";
import { FormFields } from "./FormFields";
import { draftOf, type Form } from "./form";
import { Heading } from "./Heading";
import { approvedAs } from "./listing";
import { Tenant, Trial, useTrial } from "./Trial";

/** Writes a table or metric. The form closes only once the connector has taken it, or the user discards it. */
export function Editor({ form, context }: { form: Form; context: Context }) {
  const { panel, curator, all } = context;
  const { connector, desk } = panel;
  const draft = draftOf(form);
  const task = useTask();
  const { trial, columns, run } = useTrial(context, draft);
  const schema = useSQLNames(connector, context.source);
  const discarding = useSignal(false);
  const element = useRef<HTMLFormElement>(null);
  const replaced = approvedAs(draft.name, all);

  const attempt = (work: () => Promise<void>) => () => element.current?.reportValidity() && task.run(work);

  const save = (approving: boolean) => () =>
    context.change(async () => {
      const saved = await connector.proposeDefinition(draft).catch((error) => {
        if (!draft.id || failureOf(error).code !== "not_found") throw error;
        // The draft was removed meanwhile, so this is a new one.
        return connector.proposeDefinition({ ...draft, id: undefined });
      });
      // If approval refuses it, the next attempt must replace this draft.
      desk.change({ id: saved.id, touched: false });
      const outcome = approving
        ? await approve(context, saved)
        : { text: curator ? `${saved.name} is saved as a draft.` : `${saved.name} waits for a curator.` };
      desk.close();
      return outcome;
    });

  function cancel() {
    if (task.busy) return;
    if (form.touched) discarding.value = true;
    else desk.close();
  }

  return (
    <form ref={element} class="stack" onSubmit={(event) => event.preventDefault()}>
      <Heading>{titleOf(form)}</Heading>
      <fieldset class="stack" disabled={task.busy}>
        <FormFields
          form={form}
          onChange={(change) => desk.change(change)}
          all={all}
          tried={columns}
          schema={schema}
        />
        <Tenant context={context} />
      </fieldset>
      {replaced && (
        <Notice tone={form.revises ? "info" : "warning"}>
          {`Once approved, this replaces version ${replaced.version} of ${replaced.name} for everyone. Until then it is a draft.`}
        </Notice>
      )}
      <Trial table={draft.table} trial={trial} busy={task.busy} reveal />
      <div class="definition-actions stack">
        {task.error && <Notice tone="danger">{task.error}</Notice>}
        <div class="row">
          <Button look="primary" aria-disabled={task.busy} onClick={attempt(save(curator))}>
            {curator ? "Approve" : "Propose"}
          </Button>
          <Button aria-disabled={task.busy} onClick={attempt(run)}>
            Try it
          </Button>
          {curator && (
            <Button aria-disabled={task.busy} onClick={attempt(save(false))}>
              Save draft
            </Button>
          )}
          <span class="definition-gap" />
          <Button look="quiet small" aria-disabled={task.busy} onClick={cancel}>
            Cancel
          </Button>
        </div>
      </div>
      {discarding.value && (
        <Confirm
          title="Discard what you wrote?"
          verb="Discard"
          action={async () => desk.close()}
          onClose={() => {
            discarding.value = false;
          }}
        >
          Your changes to this form will be lost.
        </Confirm>
      )}
    </form>
  );
}

function titleOf({ id, revises, name, kind }: Form): string {
  if (revises) return `Edit ${name}`;
  return id ? "Edit the draft" : `New ${kind === "table" ? "table" : "metric"}`;
}
