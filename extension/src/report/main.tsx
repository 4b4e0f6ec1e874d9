import "../ui/theme.css";
import { useSignal } from "@preact/signals";
import { render } from "preact";
import { Connector } from "../connector/client";
import { requireConnection } from "../connector/pairing";
import { type Draft, type Recipe, RecipeVersion, type Report, type Session } from "../connector/protocol.gen";
import { defaultKey } from "../connector/tenant";
import { Button } from "../ui/Button";
import { TenantLister } from "../ui/DestinationFields";
import { Notice } from "../ui/Notice";
import { SignInAgain } from "../ui/SignInAgain";
import { useLoaded } from "../ui/task";
import { Bar } from "./Bar";
import { ReportClient } from "./client";
import { addition } from "./editor/addition";
import { Editor } from "./editor/Editor";
import { ReportPage } from "./page/ReportPage";
import type { Proof } from "./proof/prove";
import "../handover/sheet.css";
import "./report.css";

/** A saved report, a draft being edited, or both when the draft is of that report. */
type View =
  | { report: Report; proof?: Proof; draft?: undefined }
  | { report?: Report; draft: Draft; changed?: Recipe; investigation?: string };

interface Opened {
  client: ReportClient;
  session: Session;
  first: View;
}

async function open(): Promise<Opened> {
  const client = new ReportClient(new Connector(await requireConnection()));
  const session = await client.connector.session();
  return { client, session, first: await firstView(client, session, new URLSearchParams(location.search)) };
}

async function firstView(
  client: ReportClient,
  { environments }: Session,
  query: URLSearchParams,
): Promise<View> {
  const [investigation, from] = [query.get("investigation"), query.get("from")];
  if (investigation) return { draft: await client.draft(investigation), investigation };
  if (query.has("new")) {
    const [first] = environments;
    const source = { environment: first?.name ?? "", key: defaultKey(first) };
    const start = { reckon_report: RecipeVersion, title: "New report", ...source, blocks: [] };
    return { draft: { recipe: { ...start, period: { name: "last_month" } }, offers: [], notes: [] } };
  }
  const report = await client.get(query.get("id") ?? "");
  if (!from) return { report };
  const draft = draftOf(report);
  const { recipe: changed, notes } = await addition(client, draft.recipe, from, query.getAll("add"));
  return { report, draft: { ...draft, notes }, changed };
}

function draftOf({ recipe, review }: Report): Draft {
  return { recipe: { ...recipe, written_for: review?.written_for }, offers: [], notes: [] };
}

function Views({ client, session, first }: Opened) {
  const view = useSignal(first);
  const shown = view.value;

  function show(report: Report, proof?: Proof) {
    history.replaceState(null, "", `?${new URLSearchParams({ id: report.summary.id })}`);
    view.value = { report, proof };
  }

  /** Starts from what is stored now, which another tab may have changed since this one opened. */
  async function edit(id: string) {
    const report = await client.get(id);
    view.value = { report, draft: draftOf(report) };
  }

  if (!shown.draft)
    return <ReportPage client={client} session={session} {...shown} onChange={show} onEdit={edit} />;
  const { report } = shown;
  const store = (recipe: Recipe, asCopy: boolean) =>
    report && !asCopy
      ? client.change(report.summary.id, { recipe, base: report.summary.updated_at })
      : client.create(recipe);
  return (
    <Editor
      client={client}
      session={session}
      draft={shown.draft}
      changed={shown.changed}
      investigation={shown.investigation}
      report={report?.summary.id}
      keyWithheld={report?.key_withheld}
      onCancel={() => (report ? show(report) : window.close())}
      onSave={async (recipe, { proof, asCopy }) => show(await store(recipe, asCopy), proof)}
    />
  );
}

function App() {
  const { value, error } = useLoaded(open, []);
  if (value)
    return (
      <TenantLister.Provider value={value.client.connector}>
        <Views {...value} />
      </TenantLister.Provider>
    );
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

render(
  <>
    <App />
    <SignInAgain />
  </>,
  document.body,
);
