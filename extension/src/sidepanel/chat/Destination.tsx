import type { Environment } from "../../connector/protocol.gen";
import { Notice } from "../../ui/Notice";
import { TextField } from "../TextField";
import type { Tab } from "../tab";
import { hasKeyChoice, isPattern } from "../tenant";

/** Which database a new investigation is about. A field shows only when there is something to choose. */
export function Destination({ tab, environments }: { tab: Tab; environments: Environment[] }) {
  if (environments.length === 0) {
    return <Notice tone="warning">This pairing may use no database. Ask for a new pairing code.</Notice>;
  }
  const environment = tab.environment.value;
  const keys = environment && hasKeyChoice(environment) ? environment.keys : undefined;
  if (environments.length === 1 && !keys) return null;

  const key = {
    get value() {
      return tab.key.value;
    },
    set value(text: string) {
      tab.choice.value = { ...tab.choice.value, key: text };
    },
  };
  return (
    <div class="destination">
      {environments.length > 1 && (
        <div class="field">
          <label for="environment">Environment</label>
          <select
            id="environment"
            value={environment?.name}
            onChange={({ currentTarget }) => {
              tab.choice.value = { environment: currentTarget.value };
            }}
          >
            {environments.map(({ name }) => (
              <option value={name}>{name}</option>
            ))}
          </select>
        </div>
      )}
      {keys && (
        <TextField label="Tenant key" text={key} list="keys">
          {!keys.includes("*") && `Allowed: ${keys.join(", ")}`}
        </TextField>
      )}
      <datalist id="keys">{keys?.map((name) => !isPattern(name) && <option value={name} />)}</datalist>
    </div>
  );
}
