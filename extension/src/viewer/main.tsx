import "../ui/theme.css";
import { useSignal } from "@preact/signals";
import { render } from "preact";
import { MarkRows } from "../answer/behind/MarkRows";
import { useLink } from "../answer/behind/RowsBehind";
import type { ChartModel, DrawnChart, Mark } from "../charts/chart";
import { Connector } from "../connector/client";
import { requireConnection } from "../connector/pairing";
import { allowExport, sourcesOf } from "../connector/sources";
import { openLink } from "../offscreen/port-link";
import { Logo } from "../ui/icons";
import { Notice } from "../ui/Notice";
import { SignInAgain } from "../ui/SignInAgain";
import { useLoaded } from "../ui/task";
import { Chart } from "./Chart";
import "./viewer.css";

const query = new URLSearchParams(location.search);
const step = query.get("step") ?? "";
const open = async () => openLink(await requireConnection(), query.get("investigation") ?? "");

/** Takes the chart from the offscreen document and lets go, so that this tab keeps no sandbox alive. */
async function loadChart(): Promise<DrawnChart> {
  const link = await open();
  const chart = link.thread.value.results[step]?.chart;
  link.close();
  if (chart) return chart;
  throw new Error(
    "Charts are never stored, and this one has left memory. Recompute it, or run its report again.",
  );
}

function Rows(props: { model: ChartModel; pressed?: Mark; onClose: () => void }) {
  const { value: link, error } = useLink(open);
  const { value: canExport = false } = useLoaded(async () => {
    const session = link && (await new Connector(link.connection).session());
    return session && allowExport(session.environments, sourcesOf(link.thread.peek().investigation));
  }, [link]);
  if (error) return <Notice tone="danger">{error}</Notice>;
  return link ? <MarkRows link={link} step={step} canExport={canExport} {...props} /> : null;
}

function Viewer() {
  const rows = useSignal<{ pressed?: Mark }>();
  const show = (what?: typeof rows.value) => {
    rows.value = what;
  };
  const { value, error } = useLoaded(loadChart, []);
  return (
    <main class="viewer">
      {value ? (
        <Chart model={value.model} onRows={(pressed) => show({ pressed })} />
      ) : (
        <header class="row">
          <Logo size={24} />
          <h1>{error ? "This chart cannot be opened" : "Opening the chart…"}</h1>
        </header>
      )}
      {value && rows.value && <Rows model={value.model} {...rows.value} onClose={() => show()} />}
      {error && <Notice tone="warning">{error}</Notice>}
    </main>
  );
}

render(
  <>
    <Viewer />
    <SignInAgain />
  </>,
  document.body,
);
