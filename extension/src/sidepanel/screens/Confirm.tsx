import type { ComponentChildren } from "preact";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";

interface Props {
  title: string;
  /** The word on the button that does it. */
  verb: string;
  action: () => Promise<void>;
  onClose: () => void;
  children: ComponentChildren;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, verb, action, onClose, children }: Props) {
  const task = useTask();
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      {task.error && <Notice tone="danger">{task.error}</Notice>}
      <div class="row end">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="danger" onClick={() => task.run(action)}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
