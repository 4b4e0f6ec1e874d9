import { useEffect } from "preact/hooks";
import type { Environment, NewRun, Report, Session } from "../../connector/protocol.gen";
import { allowExport, environmentOf, sourcesOf } from "../../connector/sources";
import { defaultKey, hasKeyChoice } from "../../connector/tenant";
import { reportDocument } from "../../document/report";
import { FileRequest } from "../../files/FileRequest";
import { HandOver } from "../../handover/HandOver";
import { KeptRuns } from "../../handover/kept/KeptList";
import { Outlet } from "../../handover/outlet";
import { Button, CopyButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Bar } from "../Bar";
import type { ReportClient } from "../client";
import { exportRecipe } from "../file";
import { unfilled } from "../periods";
import { type Proof, verdictOf } from "../proof/prove";
import { ScheduleClient } from "../schedule/client";
import { ScheduleButton } from "../schedule/ScheduleButton";
import { Controls } from "./Controls";
import { OwnerActions } from "./OwnerActions";
import { Results } from "./Results";
import { useRun } from "./useRun";
import "./page.css";

interface Props {
  client: ReportClient;
  session: Session;
  report: Report;
  onChange: (report: Report) => void;
  /** How it compared with its answer, if it has just been saved. */
  proof?: Proof;
  onEdit: (id: string) => Promise<void>;
}

export function ReportPage({ client, session, report, proof, onChange, onEdit }: Props) {
  const { summary, recipe } = report;
  const canExport = allowExport(session.environments, sourcesOf(recipe));
  const readsFile = recipe.blocks.some(({ step }) => step?.tool === "read_file");
  const isDashboard = recipe.blocks.some(({ step, beside }) => beside || step?.tool === "render_cards");
  const { run, filters, running, error, start } = useRun(
    client,
    summary.id,
    readsFile ? undefined : firstChoices(report, session.environments),
  );
  const title = run?.recipe.title ?? unfilled(summary.title);
  const action = useTask();
  const schedules = new ScheduleClient(client.connector);
  const owned = summary.owner === session.user;

  useEffect(() => {
    document.title = `${title} – Reckon`;
  }, [title]);

  const outlet =
    run && !running
      ? new Outlet((filler) => reportDocument(run, filler), run.filler, client.connector)
      : undefined;

  return (
    <>
      <Bar>
        {owned ? (
          <OwnerActions
            client={client}
            schedules={schedules}
            report={report}
            onChange={onChange}
            onEdit={() => action.run(() => onEdit(summary.id))}
          />
        ) : (
          <span class="caption">Shared by {summary.owner}</span>
        )}

        <ScheduleButton
          client={schedules}
          report={report}
          shown={run?.recipe ?? recipe}
          filler={running ? undefined : run?.filler}
          environments={session.environments}
        />
        {summary.shared && (
          <CopyButton
            look="quiet"
            label="Copy link"
            text={() => client.connector.linkTo("reports", summary.id)}
          />
        )}
        <Button
          look="quiet"
          icon="code"
          title="Save the recipe as a file. It holds no data."
          onClick={() => action.run(async () => exportRecipe((await client.get(summary.id)).recipe))}
        >
          Export recipe
        </Button>
        {action.error && <Notice tone="danger">{action.error}</Notice>}
      </Bar>
      <main class={isDashboard ? "sheet report wide" : "sheet report"} aria-busy={running}>
        <div class="report-head">
          <h1>{title}</h1>
          {canExport && <HandOver outlet={outlet} />}
        </div>
        <Controls
          recipe={run?.recipe ?? recipe}
          review={report.review}
          filters={filters}
          runsOnPick={!readsFile && Boolean(run || running || error)}
          ran={Boolean(run)}
          environments={session.environments}
          running={running}
          error={error}
          onRun={start}
          onStop={() => action.run(async () => run?.link.stop())}
        >
          {!run && !running && !error && (
            <Notice tone="info">
              {readsFile
                ? "This report reads a file. Press Run, and it asks for one."
                : "Choose a tenant to run this report for."}
            </Notice>
          )}
          {proof && <p class="caption">Checked on saving: {verdictOf(proof)}.</p>}
        </Controls>
        <KeptRuns connector={client.connector} report={summary.id} />
        {run && (
          <Results
            key={run.investigation.id}
            run={run}
            running={running}
            canExport={canExport}
            onRun={start}
          />
        )}
        {run && <FileRequest link={run.link} datasetBytes={session.dataset_bytes} />}
      </main>
    </>
  );
}

/** What a report opens with. If a tenant is not this reader's, and they have several, they choose first. */
function firstChoices({ recipe, key_withheld }: Report, environments: Environment[]): NewRun | undefined {
  const choices: NewRun = {};
  for (const source of sourcesOf(recipe)) {
    const environment = environmentOf(environments, source);
    if (!environment?.catalog || source.key || (environment.default_key && !key_withheld)) continue;
    if (hasKeyChoice(environment)) return undefined;
    if (source.environment === recipe.environment) choices.key = defaultKey(environment);
    else choices.keys = { ...choices.keys, [source.environment]: defaultKey(environment) };
  }
  return choices;
}
