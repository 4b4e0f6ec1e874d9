import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props {
  label: string;
  /** A signal, or anything else with a value to read and write. */
  text: { value: string };
  list?: string;
  readOnly?: boolean;
  required?: boolean;
  autofocus?: boolean;
  /** A hint. It describes the field, and is no part of its label. */
  children?: ComponentChildren;
}

export function TextField({ label, text, list, children, ...input }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        {...input}
        {...(list ? { type: "text", list } : { type: "text" })}
        id={id}
        value={text.value}
        autocomplete="off"
        spellcheck={false}
        aria-describedby={children ? `${id}-hint` : undefined}
        onInput={({ currentTarget }) => {
          text.value = currentTarget.value;
        }}
      />
      {children && <small id={`${id}-hint`}>{children}</small>}
    </div>
  );
}
