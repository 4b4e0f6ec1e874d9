import type { Environment } from "../../connector/protocol.gen";
import { hasKeyChoice } from "../../connector/tenant";
import { EnvironmentField, KeyField, OtherSources } from "../../ui/DestinationFields";
import { Notice } from "../../ui/Notice";
import type { Tab } from "../tab";

/** Which databases a new investigation is about. A field shows only when there is something to choose. */
export function Destination({ tab, environments }: { tab: Tab; environments: Environment[] }) {
  if (environments.length === 0) {
    return (
      <Notice tone="warning">You may use no database. Ask whoever runs the connector for access.</Notice>
    );
  }
  const environment = tab.environment.value;
  const keys = environment && hasKeyChoice(environment) ? environment.keys : undefined;
  if (environments.length === 1 && !keys) return null;

  const typing = (value: boolean) => () => {
    tab.typingKey.value = value;
  };
  return (
    <div
      class="destinations stack"
      onInput={typing(true)}
      onChange={typing(false)}
      onFocusOut={typing(false)}
    >
      <div class="destination">
        {environments.length > 1 && (
          <EnvironmentField
            environments={environments}
            value={environment?.name ?? ""}
            onValue={(environment) => tab.choose({ environment, key: undefined })}
          />
        )}
        {keys && (
          <KeyField
            environment={environment}
            value={tab.key.value}
            onValue={(key) => tab.choose({ environment: environment?.name, key })}
            explained
            hint={keys.includes("*") ? undefined : `Allowed: ${keys.join(", ")}`}
          />
        )}
      </div>

      <OtherSources
        environments={environments.filter((other) => other !== environment)}
        value={tab.others.value}
        onValue={(others) => tab.choose({ environment: environment?.name, key: tab.key.value, others })}
      />
    </div>
  );
}
