import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Button";
import "./dialog.css";

interface Props {
  title: string;
  /** Fills the window, for content that scrolls by itself. */
  full?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal, open for as long as it is mounted. The browser holds focus inside, and gives it back. */
export function Dialog({ title, full, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  return (
    <dialog ref={dialog} class={full ? "dialog full" : "dialog"} aria-labelledby={heading} onClose={onClose}>
      <div class="dialog-heading">
        <h2 id={heading} class="truncate">
          {title}
        </h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}
