import type { Environment } from "../connector/protocol.gen";
import { isPattern } from "../connector/tenant";
import { type FieldProps, SelectField, TextField } from "./fields";

type Props = Omit<FieldProps<string>, "label">;

export function EnvironmentField({ environments, ...field }: Props & { environments: Environment[] }) {
  const options = Object.fromEntries(environments.map(({ name }) => [name, name]));
  return <SelectField {...field} label="Environment" options={options} />;
}

interface KeyProps extends Props {
  environment?: Environment;
  hint?: string;
}

/** Shown for a catalog only. The pairing's keys are suggested, other than its patterns. */
export function KeyField({ environment, hint, ...field }: KeyProps) {
  if (!environment?.catalog) return null;
  return (
    <TextField
      {...field}
      label="Tenant key"
      placeholder={environment.default_key}
      suggestions={environment.keys?.filter((key) => !isPattern(key))}
    >
      {hint}
    </TextField>
  );
}
