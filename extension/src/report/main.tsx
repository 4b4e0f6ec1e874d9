import "../ui/theme.css";
import { useSignal } from "@preact/signals";
import { render } from "preact";
import { Connector } from "../connector/client";
import { requireConnection } from "../connector/pairing";
import type { Draft, Report, Session } from "../connector/protocol.gen";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useLoaded } from "../ui/task";
import { Bar } from "./Bar";
import { ReportClient } from "./client";
import { Editor } from "./editor/Editor";
import { ReportPage } from "./page/ReportPage";
import "./report.css";

/** A saved report, a draft being edited, or both when the draft is of that report. */
type View = { report: Report; draft?: undefined } | { report?: Report; draft: Draft };

interface Opened {
  client: ReportClient;
  session: Session;
  first: View;
}

async function open(): Promise<Opened> {
  const client = new ReportClient(new Connector(await requireConnection()));
  const session = await client.connector.session();
  const query = new URLSearchParams(location.search);
  const investigation = query.get("investigation");
  const first = investigation
    ? { draft: await client.draft(investigation) }
    : { report: await client.get(query.get("id") ?? "") };
  return { client, session, first };
}

function Views({ client, session, first }: Opened) {
  const view = useSignal(first);
  const { report, draft } = view.value;

  function show(report: Report) {
    history.replaceState(null, "", `?${new URLSearchParams({ id: report.summary.id })}`);
    view.value = { report };
  }

  function edit(report: Report) {
    view.value = { report, draft: { recipe: report.recipe, offers: [], notes: [] } };
  }

  if (!draft)
    return <ReportPage client={client} session={session} report={report} onChange={show} onEdit={edit} />;
  return (
    <Editor
      draft={draft}
      environments={session.environments}
      onCancel={() => (report ? show(report) : window.close())}
      onSave={async (recipe) =>
        show(await (report ? client.change(report.summary.id, { recipe }) : client.create(recipe)))
      }
    />
  );
}

function App() {
  const { value, error } = useLoaded(open, []);
  if (value) return <Views {...value} />;
  return (
    <>
      <Bar />
      <main class="sheet stack">
        <h1>{error ? "This report cannot be opened" : "Opening the report…"}</h1>
        {error && (
          <Notice tone="danger">
            <p>{error}</p>
            <Button look="small" icon="refresh" onClick={() => location.reload()}>
              Try again
            </Button>
          </Notice>
        )}
      </main>
    </>
  );
}

render(<App />, document.body);
