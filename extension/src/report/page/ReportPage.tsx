import { useEffect, useRef } from "preact/hooks";
import type { Report, Session } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Bar } from "../Bar";
import type { ReportClient } from "../client";
import { exportRecipe } from "../file";
import { Controls } from "./Controls";
import { downloadHtml } from "./html";
import { OwnerActions } from "./OwnerActions";
import { Results } from "./Results";
import { useRun } from "./useRun";
import "./page.css";

interface Props {
  client: ReportClient;
  session: Session;
  report: Report;
  onChange: (report: Report) => void;
  onEdit: (report: Report) => void;
}

export function ReportPage({ client, session, report, onChange, onEdit }: Props) {
  const { summary, recipe } = report;
  const environment = session.environments.find(({ name }) => name === summary.environment);
  const { run, running, error, start } = useRun(client, summary.id);
  const action = useTask();
  const sheet = useRef<HTMLElement>(null);
  const owned = summary.owner === session.user;

  useEffect(() => {
    document.title = `${summary.title} – Reckon`;
  }, [summary.title]);

  const saveHtml = () =>
    action.run(async () => run && sheet.current && downloadHtml(sheet.current, run, client.connector));

  return (
    <>
      <Bar>
        {owned ? (
          <OwnerActions client={client} report={report} onChange={onChange} onEdit={onEdit} />
        ) : (
          <span class="caption">Shared by {summary.owner}</span>
        )}
        <Button
          look="quiet"
          icon="code"
          title="Save the recipe as a file. It holds no data."
          onClick={() => exportRecipe(recipe)}
        >
          Export
        </Button>
        {environment?.export && (
          <Button icon="download" disabled={!run || running || action.busy} onClick={saveHtml}>
            Download HTML
          </Button>
        )}
        {action.error && <Notice tone="danger">{action.error}</Notice>}
      </Bar>
      <main ref={sheet} class="sheet report" aria-busy={running}>
        <h1>{run?.recipe.title ?? summary.title}</h1>
        <Controls
          recipe={run?.recipe ?? recipe}
          environment={environment}
          running={running}
          error={error}
          onRun={start}
          onStop={() => action.run(async () => run?.link.stop())}
        />
        {run && <Results key={run.investigation.id} run={run} running={running} environment={environment} />}
      </main>
    </>
  );
}
