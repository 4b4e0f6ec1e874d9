import { useEffect } from "preact/hooks";
import type { Definition } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Code } from "../../ui/Code";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Remove, StopSharing } from "./Actions";
import { approve, type Context } from "./context";
import { asRead, formOf } from "./form";
import { Heading } from "./Heading";
import { approvedAs, awaited, standingOf } from "./listing";
import { Tenant, Trial, useTrial } from "./Trial";

/** One table or metric: what it says, what it gives, and what may be done with it. */
export function Page({ definition, context }: { definition: Definition; context: Context }) {
  const { panel, source, all, curator, environment } = context;
  const { user } = panel.session.value;
  const { name = "", text, shared, owner, by_model } = definition;
  const approved = approvedAs(name, all);
  const first = awaited(definition, all);
  const task = useTask();
  const { trial, run } = useTrial(context, { ...asRead(definition), key: source.key?.trim() });
  const mayChange = curator || (!shared && owner === user);

  // A draft is opened to be judged, so it runs at once.
  useEffect(() => {
    if (!shared && !first && (source.key || !environment?.catalog)) void task.run(run);
  }, []);

  return (
    <>
      <div class="row">
        <Button look="quiet small" icon="previous" onClick={() => context.show()}>
          All definitions
        </Button>
      </div>
      <div>
        <Heading>{name}</Heading>
        <p class="caption">{standingOf(definition, all, user)}</p>
      </div>
      {text && <p>{text}</p>}
      {by_model && !shared && (
        <Notice tone="warning">
          The model wrote this, and may have misread your data. Check that it counts what your team means.
        </Notice>
      )}
      <Facts definition={definition} />
      {!shared && approved && (
        <details class="definition-before">
          <summary>It would replace version {approved.version}</summary>
          <div class="stack">
            {approved.text !== text && <p>{approved.text}</p>}
            <Facts definition={approved} />
          </div>
        </details>
      )}
      <Tenant context={context} />
      <Trial table={definition.table} trial={trial} busy={task.busy} reveal={shared} />
      {first && (
        <Notice tone="info">
          <p>It rests on {first.name}, which must be approved first.</p>
          <Button look="small" onClick={() => context.show(first)}>
            Review {first.name}
          </Button>
        </Notice>
      )}
      <div class="definition-actions stack">
        {task.error && <Notice tone="danger">{task.error}</Notice>}
        <div class="row">
          {curator && !shared && !first && (
            <Button
              look="primary"
              icon="check"
              aria-disabled={task.busy}
              onClick={() => task.run(() => context.change(() => approve(context, definition)))}
            >
              Approve
            </Button>
          )}
          {(shared || !trial) && !first && (
            <Button icon="play" aria-disabled={task.busy} onClick={() => task.run(run)}>
              Try it
            </Button>
          )}
          {(shared || mayChange) && (
            <Button icon="edit" onClick={() => panel.desk.open(formOf(definition, source))}>
              {mayChange ? "Edit" : "Propose a change"}
            </Button>
          )}
          <span class="definition-gap" />
          {shared && curator && <StopSharing definition={definition} context={context} />}
          {mayChange && <Remove definition={definition} context={context} />}
        </div>
      </div>
    </>
  );
}

function Facts({ definition: { table, metric } }: { definition: Definition }) {
  const facts = Object.entries({
    Key: table?.key?.join(", "),
    Time: table?.time,
    Replaces: table?.replaces?.join(", "),
    Columns: table?.header?.columns.join(", "),
    Table: metric?.table,
    Format: metric?.format,
    Per: metric?.per?.join(", "),
  }).filter(([, value]) => value);
  return (
    <>
      <Code language="sql" text={table?.sql ?? metric?.ratio?.join(" / ") ?? metric?.value ?? ""} />
      {facts.length > 0 && (
        <dl class="definition-facts">
          {facts.map(([label, value]) => (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ))}
        </dl>
      )}
    </>
  );
}
