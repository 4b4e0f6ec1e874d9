import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Connector } from "../connector/client";
import type { ReportSummary } from "../connector/protocol.gen";
import { KeptRuns } from "../handover/kept/KeptList";
import { Button } from "../ui/Button";
import { Icon } from "../ui/icons";
import { Notice } from "../ui/Notice";
import { useLoaded, useTask } from "../ui/task";
import { counted, formatMoment } from "../values/words";
import { CHANGES, ReportClient } from "./client";
import { ImportButton } from "./ImportButton";
import { openNewReport, openReport } from "./open";
import { unfilled } from "./periods";
import { ScheduleList } from "./schedule/ScheduleList";
import "./report-list.css";

/** The side panel's list of the reports that this user may run. */
export function ReportList({ connector }: { connector: Connector }) {
  const client = new ReportClient(connector);
  const changes = useSignal(0);
  const importing = useTask();
  const loaded = useLoaded(
    () => Promise.all([connector.session(), client.list()]),
    [connector, changes.value],
  );

  useEffect(() => {
    const channel = new BroadcastChannel(CHANGES);
    channel.onmessage = () => changes.value++;
    return () => channel.close();
  }, []);

  if (loaded.error) return <Notice tone="danger">{loaded.error}</Notice>;
  if (!loaded.value) return <p class="caption">Loading reports…</p>;
  const [{ user, environments }, { reports }] = loaded.value;

  return (
    <div class="report-list stack">
      <div class="report-list-heading">
        <span class="caption" role="status">
          {counted(reports.length, "report")}
        </span>
        <ImportButton reports={client} environments={environments} task={importing} />
        <Button look="primary small" icon="plus" onClick={openNewReport}>
          New
        </Button>
      </div>
      {importing.error && <Notice tone="danger">{importing.error}</Notice>}
      {reports.length === 0 ? (
        <div class="empty">
          <Icon name="report" size={28} />
          <p>
            Press <b>New</b> to build a page, or <b>Save as report</b> in an investigation. A report runs
            afresh whenever you open it, with no model.
          </p>
        </div>
      ) : (
        <Reports reports={reports} user={user} onPick={openReport} />
      )}
      <ScheduleList connector={connector} reports={reports} />
      <KeptRuns connector={connector} />
    </div>
  );
}

interface Props {
  reports: ReportSummary[];
  user: string;
  onPick: (id: string) => void;
}

/** Some reports to pick from, and a search of their titles, owners and environments. */
export function Reports({ reports, ...item }: Props) {
  const search = useSignal("");
  const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(search.value).split(/\s+/);
  const found = reports.filter(({ title, owner, environment, environments = [] }) => {
    const text = plain([unfilled(title), owner, environment, ...environments].join(" "));
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      <search class="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search reports"
          placeholder="Search reports"
          value={search}
          onInput={({ currentTarget }) => {
            search.value = currentTarget.value;
          }}
        />
      </search>
      {found.length === 0 ? (
        <p class="empty">No report matches “{search}”.</p>
      ) : (
        <ul class="card">
          {found.map((report) => (
            <Item key={report.id} report={report} {...item} />
          ))}
        </ul>
      )}
    </>
  );
}

function Item({ report, user, onPick }: Omit<Props, "reports"> & { report: ReportSummary }) {
  const sharing = report.owner === user ? report.shared && "shared" : `from ${report.owner}`;
  const facts = [
    [report.environment, ...(report.environments ?? [])].join(" + "),
    sharing,
    formatMoment(report.updated_at),
  ];
  return (
    <li>
      <button type="button" onClick={() => onPick(report.id)}>
        <Icon name="report" />
        <b>{unfilled(report.title)}</b>
        <span class="caption truncate">{facts.filter(Boolean).join(" · ")}</span>
      </button>
    </li>
  );
}
