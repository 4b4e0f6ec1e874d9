import { useId } from "preact/hooks";
import type { Environment, Period, PeriodName } from "../connector/protocol.gen";
import { PERIODS } from "./periods";

interface FieldProps<T> {
  label: string;
  value: T;
  onValue: (value: T) => void;
}

interface InputProps extends FieldProps<string> {
  date?: boolean;
  required?: boolean;
  placeholder?: string;
  /** The id of a list of suggestions. */
  list?: string;
}

export function Input({ label, onValue, date, list, ...rest }: InputProps) {
  const onInput = ({ currentTarget }: { currentTarget: HTMLInputElement }) => onValue(currentTarget.value);
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input {...rest} {...(date ? { type: "date" } : list ? { list } : {})} id={id} onInput={onInput} />
    </div>
  );
}

export function Select<T extends string>(props: FieldProps<T> & { options: Partial<Record<T, string>> }) {
  const { label, value, onValue, options } = props;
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

interface PeriodProps extends Omit<FieldProps<Period | undefined>, "label"> {
  /** Offers to have no period. */
  optional?: boolean;
}

export function PeriodFields({ value, onValue, optional }: PeriodProps) {
  return (
    <>
      <Select<PeriodName | "none">
        label="Period"
        value={value?.name ?? "none"}
        options={optional ? { none: "No period", ...PERIODS } : PERIODS}
        onValue={(name) => onValue(name === "none" ? undefined : { ...value, name })}
      />
      {value?.name === "custom" && (
        <>
          <Input
            date
            required
            label="First day"
            value={value.from ?? ""}
            onValue={(from) => onValue({ ...value, from })}
          />
          <Input
            date
            required
            label="Last day"
            value={value.to ?? ""}
            onValue={(to) => onValue({ ...value, to })}
          />
        </>
      )}
    </>
  );
}

/** Shown for a catalog only. The pairing's keys are suggested, other than its patterns. */
export function KeyField({
  environment,
  ...field
}: Omit<FieldProps<string>, "label"> & { environment?: Environment }) {
  const list = useId();
  if (!environment?.catalog) return null;
  return (
    <>
      <Input {...field} label="Tenant key" list={list} placeholder={environment.default_key} />
      <datalist id={list}>
        {environment.keys?.map((key) => !key.includes("*") && <option key={key} value={key} />)}
      </datalist>
    </>
  );
}

/** "min_total" as "Min total". */
export function spoken(name: string): string {
  const words = name
    .replaceAll("_", " ")
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
