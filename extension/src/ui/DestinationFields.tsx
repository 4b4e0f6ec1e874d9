import { useSignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Connector } from "../connector/client";
import { type Environment, EveryTenant, MaxEnvironments, type Source } from "../connector/protocol.gen";
import { environmentOf } from "../connector/sources";
import { defaultKey, hasKeyChoice, isPattern } from "../connector/tenant";
import { counted } from "../values/words";
import { Button, IconButton } from "./Button";
import { type FieldProps, SelectField, TextField } from "./fields";
import { useLoaded } from "./task";
import "./other-sources.css";

type Props = Omit<FieldProps<string>, "label"> & { label?: string };

export function EnvironmentField({ environments, ...field }: Props & { environments: Environment[] }) {
  const options = Object.fromEntries(environments.map(({ name }) => [name, name]));
  return <SelectField label="Environment" {...field} options={options} />;
}

interface KeyProps extends Props {
  environment?: Environment;
  hint?: string;
  /** Whether there is room to say how many tenants there are, and what `*` does. */
  explained?: boolean;
}

/** Lists a catalog's tenants for the fields beneath it, in which the key may then be `*`. */
export const TenantLister = createContext<Connector | undefined>(undefined);

/** Shown for a catalog only. It suggests the catalog's keys or, with no list of those, the pairing's. */
export function KeyField({ environment, hint, explained, value, onValue, ...field }: KeyProps) {
  const connector = useContext(TenantLister);
  const name = environment?.lists_tenants ? environment.name : undefined;
  const list = useLoaded(async () => (name ? connector?.tenants(name) : undefined), [connector, name]);
  const keys = list.loading ? undefined : list.value?.keys;
  // A browser suggests only what fits the text, so that makes way until something is typed or picked.
  const browsing = useSignal(false);
  if (!environment?.catalog) return null;
  const choose = (key: string) => {
    browsing.value = false;
    onValue(key);
  };
  const all = explained && keys && counted(keys.length, "tenant");
  return (
    <TextField
      label="Tenant key"
      {...field}
      value={browsing.value ? "" : value}
      onValue={choose}
      onFocus={() => (browsing.value = Boolean(keys))}
      onBlur={() => (browsing.value = false)}
      placeholder={(browsing.value && value) || environment.default_key}
      suggestions={keys ? [EveryTenant, ...keys] : environment.keys?.filter((key) => !isPattern(key))}
    >
      {all
        ? value.trim() === EveryTenant
          ? `Each query runs on ${all}.`
          : `One of ${all}, or * for all.`
        : (list.error ?? hint)}
    </TextField>
  );
}

interface OthersProps {
  /** Those that may be chosen, which leaves out the first source's. */
  environments: Environment[];
  value: Source[];
  /** `moved` says that a source now has another environment. */
  onValue: (others: Source[], moved?: { from: string; to: string }) => void;
}

/** The sources beside the first, each of which can be changed or removed. */
export function OtherSources({ environments, value, onValue }: OthersProps) {
  const free = environments.filter(({ name }) => !value.some(({ environment }) => environment === name));
  const chosen = (name: string): Source => ({
    environment: name,
    key: defaultKey(environmentOf(environments, { environment: name })),
  });
  const next = value.length + 1 < MaxEnvironments ? free[0] : undefined;
  return (
    <>
      {value.map((source, at) => {
        const { environment: name, key = "" } = source;
        const own = environmentOf(environments, source);
        return (
          <div key={at} class="other-source">
            <EnvironmentField
              label={`Environment ${at + 2}`}
              environments={environments.filter((one) => one === own || free.includes(one))}
              value={name}
              onValue={(to) => onValue(value.with(at, chosen(to)), { from: name, to })}
            />
            {own && hasKeyChoice(own) && (
              <KeyField
                label={`Tenant key for ${name}`}
                environment={own}
                value={key}
                onValue={(key) => onValue(value.with(at, { ...source, key }))}
              />
            )}
            <IconButton
              icon="close"
              label={`Remove ${name}`}
              onClick={() => onValue(value.toSpliced(at, 1))}
            />
          </div>
        );
      })}
      {next && (
        <div class="row">
          <Button look="quiet small" icon="plus" onClick={() => onValue([...value, chosen(next.name)])}>
            Add an environment
          </Button>
        </div>
      )}
    </>
  );
}
