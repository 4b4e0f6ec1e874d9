import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Connector } from "../../connector/client";
import type { KeptRun } from "../../connector/protocol.gen";
import { IconButton } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Icon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { type Loaded, useLoaded } from "../../ui/task";
import { counted, formatBytes } from "../../values/words";
import { type Host, KEPT_CHANGES, KeptClient } from "./client";
import "./kept-list.css";

const shownAtOnce = 20;

/** Some kept runs, newest first, loaded again when this browser changes any. */
export function useKept(connector: Connector, host: Host): Loaded<KeptRun[]> {
  const changes = useSignal(0);
  useEffect(() => {
    const channel = new BroadcastChannel(KEPT_CHANGES);
    channel.onmessage = () => changes.value++;
    return () => channel.close();
  }, []);
  const inputs = [connector, JSON.stringify(host), changes.value];
  return useLoaded(() => new KeptClient(connector).list(host), inputs);
}

export function KeptLink({ id, children }: { id: string; children: ComponentChildren }) {
  return (
    <a class="kept-link" href={`kept.html?${new URLSearchParams({ id })}`} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** The runs of a report, or else all the user's own, folded under their count. */
export function KeptRuns({ connector, report }: { connector: Connector; report?: string }) {
  const { value: runs = [], error } = useKept(connector, report ? { report } : {});
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (runs.length === 0) return null;
  const size = formatBytes(runs.reduce((sum, { bytes }) => sum + bytes, 0));
  return (
    <details class="kept-runs">
      <summary class="caption">
        {counted(runs.length, "kept run")}
        {!report && ` of yours, ${size}`}
      </summary>
      <KeptList connector={connector} runs={runs} />
    </details>
  );
}

export function KeptList({ connector, runs }: { connector: Connector; runs: KeptRun[] }) {
  const shown = useSignal(shownAtOnce);
  const doomed = useSignal<KeptRun>();
  const ask = (run?: KeptRun) => () => {
    doomed.value = run;
  };
  const asked = doomed.value;
  if (runs.length === 0) return null;
  return (
    <div class="kept-list">
      <ul aria-label="Kept runs">
        {runs.slice(0, shown.value).map((run) => (
          <li key={run.id}>
            <Icon name="keep" size={14} />
            <div>
              {run.closed ? "No longer shared with you" : <KeptLink id={run.id}>{run.title}</KeptLink>}
              {run.for && <p class="caption">{run.for}</p>}
              <p class="caption">{run.byline}</p>
            </div>
            {run.deletable && (
              <IconButton look="quiet small" icon="trash" label="Delete kept run" onClick={ask(run)} />
            )}
          </li>
        ))}
      </ul>
      {runs.length > shown.value && (
        <button
          type="button"
          class="text-button"
          onClick={() => {
            shown.value *= 5;
          }}
        >
          Show older runs
        </button>
      )}
      {asked && (
        <Confirm
          title="Delete this kept run?"
          verb="Delete"
          action={() => new KeptClient(connector).delete(asked.id)}
          onClose={ask()}
        >
          {asked.byline}. Nobody will be able to open it again.
        </Confirm>
      )}
    </div>
  );
}
