import { Catalog } from "../connector/catalog";
import { Connector } from "../connector/client";
import { measureOf } from "../connector/measured";
import type { Definition, DefinitionUse, Step } from "../connector/protocol.gen";
import { sourceOf } from "../connector/sources";
import type { Link } from "../offscreen/link";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useLoaded } from "../ui/task";
import { listed } from "../values/words";

interface Props {
  metrics: string[];
  /** The step that shows them. */
  step: string;
  link: Link;
  onClose: () => void;
}

/** What an approved figure means: its metrics and their tables, and whether each is still as the figure used it. */
export function DefinitionsUsed({ metrics, step, link, onClose }: Props) {
  const { investigation, steps } = link.thread.peek();
  const measure = measureOf(
    steps.find(({ id }) => id === step),
    steps,
  );
  const environment = (measure && sourceOf(investigation, measure)?.environment) ?? "";
  const { value, error } = useLoaded(() => new Connector(link.connection).definitions(environment), [link]);
  if (!measure) return null;
  const today = new Catalog(value?.definitions ?? []);
  return (
    <Dialog title="Approved by your team" onClose={onClose}>
      <div class="definitions-used stack">
        {error && <Notice tone="danger">{error}</Notice>}
        {!value && !error && <p class="caption">Reading the definitions…</p>}
        {value &&
          usesBehind(metrics, measure, today).map((use) => (
            <Used key={use.name} use={use} today={today.get(use.name)} measure={measure} />
          ))}
        <details>
          <summary class="caption">The SQL that ran</summary>
          <Code language="sql" text={measure.statement ?? ""} />
        </details>
      </div>
    </Dialog>
  );
}

/** The metrics, the parts of their ratios, and then every table that was read, since one may be built on another. */
function usesBehind(metrics: string[], { definitions = [] }: Step, today: Catalog): DefinitionUse[] {
  const named = [...metrics, ...metrics.flatMap((name) => today.get(name)?.metric?.ratio ?? [])];
  const rest = definitions.map(({ name }) => name).filter((name) => !today.get(name)?.metric);
  return [...new Set([...named, ...rest])].flatMap(
    (name) => definitions.find((use) => use.name === name) ?? [],
  );
}

function Used({ use, today, measure }: { use: DefinitionUse; today?: Definition; measure: Step }) {
  const { metric, table } = today ?? {};
  // One that was removed and written again counts its versions afresh.
  const isSame =
    today?.version === use.version && Date.parse(today.created_at) <= Date.parse(measure.ended_at ?? "");
  return (
    <section>
      <h3>
        {use.name}{" "}
        <span class="caption">
          {today && (table ? "Table · " : "Metric · ")}version {use.version}
          {isSame && ", still in use"}
        </span>
      </h3>
      {!isSame && (
        <Notice tone="warning">
          {today
            ? `The team has changed this since the figure was computed. Below is today's, version ${today.version}.`
            : "This is no longer approved."}
        </Notice>
      )}
      {today && <p>{today.text}</p>}
      {today && (
        <Code language="sql" text={table?.sql ?? metric?.value ?? metric?.ratio?.join(" / ") ?? ""} />
      )}
      {metric?.table && (
        <p class="caption">
          Over {metric.table}
          {metric.per && `, and never summed across ${listed(metric.per)}`}.
        </p>
      )}
    </section>
  );
}
