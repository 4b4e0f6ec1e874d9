import type { ComponentChildren } from "preact";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Notice } from "./Notice";
import { useTask } from "./task";

interface Props {
  title: string;
  /** The word on the button that does it. */
  verb: string;
  /** How that button looks. */
  look?: "danger" | "primary";
  action: () => Promise<void>;
  onClose: () => void;
  children: ComponentChildren;
  /** What else to weigh, under the question. */
  details?: ComponentChildren;
}

/** Asks before something weighty. It closes once that is done, and stays open to show a failure. */
export function Confirm({ title, verb, look = "danger", action, onClose, children, details }: Props) {
  const task = useTask();
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      {details}
      {task.error && <Notice tone="danger">{task.error}</Notice>}
      <div class="row end">
        <Button onClick={onClose}>Cancel</Button>
        <Button look={look} onClick={({ detail }) => detail > 1 || task.run(() => action().then(onClose))}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
