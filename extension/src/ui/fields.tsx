import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface FieldProps<T> {
  label: string;
  value: T;
  onValue: (value: T) => void;
}

/** The props that tie a field to a signal. */
export function boundTo<T>(signal: Signal<T>): Omit<FieldProps<T>, "label"> {
  return {
    value: signal.value,
    onValue(value) {
      signal.value = value;
    },
  };
}

interface TextProps extends FieldProps<string> {
  date?: boolean;
  time?: boolean;
  readOnly?: boolean;
  required?: boolean;
  autofocus?: boolean;
  placeholder?: string;
  suggestions?: string[];
  onFocus?: () => void;
  onBlur?: () => void;
  /** A hint. It describes the field, and is no part of its label. */
  children?: ComponentChildren;
}

export function TextField({ label, onValue, date, time, suggestions, children, ...input }: TextProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        {...input}
        {...(date ? { type: "date" } : time ? { type: "time" } : suggestions ? { list: `${id}-list` } : {})}
        id={id}
        autocomplete="off"
        spellcheck={false}
        aria-describedby={children ? `${id}-hint` : undefined}
        onInput={({ currentTarget }) => onValue(currentTarget.value)}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((text) => (
            <option value={text} />
          ))}
        </datalist>
      )}
      {children && <small id={`${id}-hint`}>{children}</small>}
    </div>
  );
}

interface SelectProps<T extends string> extends FieldProps<T> {
  /** Each value's words. */
  options: Partial<Record<T, string>>;
}

export function SelectField<T extends string>({ label, value, onValue, options }: SelectProps<T>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={({ currentTarget }) => onValue(currentTarget.value as T)}>
        {Object.entries(options).map(([name, text]) => (
          <option key={name} value={name}>
            {String(text)}
          </option>
        ))}
      </select>
    </div>
  );
}

export function CheckField({ label, value, onValue }: FieldProps<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={({ currentTarget }) => onValue(currentTarget.checked)}
      />
      {label}
    </label>
  );
}
