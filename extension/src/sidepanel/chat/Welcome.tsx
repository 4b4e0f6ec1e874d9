import { useMemo } from "preact/hooks";
import { commands } from "../../connector/tools";
import { Button } from "../../ui/Button";
import { TenantLister } from "../../ui/DestinationFields";
import { Icon, Logo } from "../../ui/icons";
import { useLoaded } from "../../ui/task";
import { formatMoment } from "../../values/words";
import { Metrics } from "../metrics/Metrics";
import type { Panel } from "../panel";
import type { Tab } from "../tab";
import { startersFor } from "../tables/starters";
import { Tables } from "../tables/Tables";
import { useSchema } from "../tables/useSchema";
import { Destination } from "./Destination";
import "./welcome.css";

const recentCount = 3;

/** An investigation before its first message. */
export function Welcome({ tab, panel }: { tab: Tab; panel: Panel }) {
  const { model, example, environments } = panel.session.value;
  const schema = useSchema(tab, panel);
  const starters = useMemo(() => (schema?.value ? startersFor(schema.value) : []), [schema?.value]);

  return (
    <div class="welcome stack">
      <div class="welcome-heading">
        <Logo size={36} />
        <h2>{model ? "What would you like to know?" : "No model is connected"}</h2>
        <p class="muted">
          {model
            ? "Ask in your own words. Reckon queries the database, computes the answer here, and shows its work."
            : "Typed steps and reports work without one. Questions in your own words need a key."}
        </p>
      </div>
      <TenantLister.Provider value={panel.connector}>
        <Destination tab={tab} environments={environments} />
      </TenantLister.Provider>
      {example && (
        <section class="example card">
          <h3>Worked example</h3>
          <p>{example.question}</p>
          <Button
            look="primary"
            icon="play"
            disabled={tab.busy.value}
            onClick={() => tab.runTyped(example.question, example.steps)}
          >
            Run the example
          </Button>
        </section>
      )}
      {tab.sources.value.map(({ environment }) => (
        <Metrics key={environment} environment={environment} tab={tab} panel={panel} />
      ))}
      {!model && <AddKey />}
      <Latest panel={panel} shared={false} />
      <Latest panel={panel} shared />
      {model && starters.length > 0 && (
        <section>
          <h3>Try asking</h3>
          {starters.map((question) => (
            <button type="button" class="starter card" onClick={() => tab.edit(question)}>
              {question}
            </button>
          ))}
        </section>
      )}
      {tab.sources.value.map(({ environment }) => (
        <Tables key={environment} environment={environment} tab={tab} panel={panel} />
      ))}
      <section>
        <h3>Run a step yourself</h3>
        {commands.map(({ name, purpose }) => (
          <button type="button" class="welcome-line" onClick={() => tab.edit(`${name} `)}>
            <b>{name}</b> {purpose}
          </button>
        ))}
      </section>
    </div>
  );
}

function Latest({ panel, shared }: { panel: Panel; shared: boolean }) {
  const history = useLoaded(() => panel.connector.history("", "", shared), [panel]);
  const latest = history.value?.investigations.slice(0, recentCount) ?? [];
  if (latest.length === 0) return null;
  return (
    <section>
      <h3>{shared ? "Shared with you" : "Recent"}</h3>
      {latest.map(({ id, title, updated_at }) => (
        <button
          type="button"
          class="welcome-line"
          title={formatMoment(updated_at)}
          onClick={() => panel.open(id)}
        >
          <Icon name={shared ? "link" : "history"} size={14} />
          <span class="truncate">{title || "Untitled"}</span>
        </button>
      ))}
    </section>
  );
}

function AddKey() {
  return (
    <section>
      <h3>Add a key</h3>
      <p class="add-key">
        Run <code>reckon init</code>, or add an <code>[agent]</code> section to <code>reckon.toml</code>, and
        restart the connector. The demo reads <code>ANTHROPIC_API_KEY</code> or <code>OPENAI_API_KEY</code>.
      </p>
    </section>
  );
}
