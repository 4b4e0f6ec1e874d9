import type { Definition, DefinitionChange } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Remove, StopSharing } from "./Actions";
import type { Context } from "./context";
import { standingOf } from "./listing";

export function Word({ definition, context }: { definition: Definition; context: Context }) {
  const { panel, curator, all } = context;
  const { user } = panel.session.value;
  const { id, text, shared, proposed, owner, clash } = definition;
  const task = useTask();

  function action(label: string, change: DefinitionChange, done: string) {
    const work = async () => {
      await panel.connector.changeDefinition(id, change);
      return { text: `“${text}” ${done}.` };
    };
    return (
      <Button look="quiet small" aria-description={text} onClick={() => task.run(() => context.change(work))}>
        {label}
      </Button>
    );
  }

  return (
    <li class="definition-word">
      <p>{text}</p>
      {clash && <Notice tone="warning">{clash}</Notice>}
      {task.error && <Notice tone="danger">{task.error}</Notice>}
      <div class="row">
        <span class="caption">{standingOf(definition, all, user)}</span>
        {curator && shared && <StopSharing definition={definition} context={context} />}
        {curator && !shared && action("Share", { shared: true }, "is shared")}
        {!curator && !shared && !proposed && action("Propose", { proposed: true }, "waits for a curator")}
        {!shared &&
          proposed &&
          action(owner === user ? "Withdraw" : "Decline", { proposed: false }, "is no longer proposed")}
        {(shared ? curator : owner === user) && <Remove definition={definition} context={context} />}
      </div>
    </li>
  );
}
