import { useSignal } from "@preact/signals";
import type { Definition } from "../../connector/protocol.gen";
import { Button, IconButton } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { approve, type Context } from "./context";

interface Props {
  definition: Definition;
  context: Context;
}

export function useQuestion() {
  const asking = useSignal(false);
  const set = (value: boolean) => () => {
    asking.value = value;
  };
  return { asking: asking.value, ask: set(true), close: set(false) };
}

const called = ({ name, text }: Definition) => name ?? `“${text}”`;

export function StopSharing({ definition, context }: Props) {
  const { connector } = context.panel;
  const { id, name } = definition;
  const { asking, ask, close } = useQuestion();
  const stop = () =>
    context.change(async () => {
      await connector.changeDefinition(id, { shared: false });
      return {
        text: `${called(definition)} is no longer shared.`,
        undo: () => (name ? approve(context, definition) : connector.changeDefinition(id, { shared: true })),
      };
    });
  return (
    <>
      <Button look="quiet small" aria-description={called(definition)} onClick={ask}>
        Stop sharing
      </Button>
      {asking && (
        <Confirm title="Stop sharing this?" verb="Stop sharing" action={stop} onClose={close}>
          {name
            ? `${name} will be a draft again. Reports and schedules that use it will fail until it is approved.`
            : `${called(definition)} will no longer go with everyone's questions.`}
        </Confirm>
      )}
    </>
  );
}

export function Remove({ definition, context }: Props) {
  const { id, name, shared } = definition;
  const { asking, ask, close } = useQuestion();
  const remove = () =>
    context.change(async () => {
      await context.panel.connector.removeDefinition(id);
      return { text: `${name && !shared ? `The draft of ${name}` : called(definition)} was removed.` };
    });
  const ofNamed = shared
    ? `${name} will be gone for everyone. Reports and schedules that use it will fail.`
    : `This draft of ${name} will be gone. Nothing that is approved changes.`;
  return (
    <>
      <IconButton
        look="quiet small"
        icon="trash"
        label="Remove"
        aria-description={called(definition)}
        onClick={ask}
      />
      {asking && (
        <Confirm title="Remove this definition?" verb="Remove" action={remove} onClose={close}>
          {name
            ? ofNamed
            : `${called(definition)} will no longer go with ${shared ? "anyone's" : "your"} questions.`}
        </Confirm>
      )}
    </>
  );
}
