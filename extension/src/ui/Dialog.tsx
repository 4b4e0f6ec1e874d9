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
  const pressed = useRef<Element | null>(null);

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  // The first click of a double click may have put another button under the pointer, such as Stop sharing.
  function dropStrayClick(click: MouseEvent) {
    const button = (click.target as Element).closest("button");
    if (click.detail <= 1) pressed.current = button;
    else if (button && button !== pressed.current) {
      click.preventDefault();
      click.stopPropagation();
    }
  }

  return (
    <dialog
      onClickCapture={dropStrayClick}
      ref={dialog}
      class={full ? "dialog full" : "dialog"}
      aria-labelledby={heading}
      onClose={onClose}
    >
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
