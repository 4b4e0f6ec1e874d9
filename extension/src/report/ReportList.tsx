import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Connector } from "../connector/client";
import type { ReportSummary } from "../connector/protocol.gen";
import { KeptRuns } from "../handover/kept/KeptList";
import { Icon } from "../ui/icons";
import { Notice } from "../ui/Notice";
import { useLoaded, useTask } from "../ui/task";
import { counted, formatMoment } from "../values/words";
import { CHANGES, ReportClient } from "./client";
import { ImportButton } from "./ImportButton";
import { openReport } from "./open";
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
      </div>
      {importing.error && <Notice tone="danger">{importing.error}</Notice>}
      {reports.length === 0 ? (
        <div class="empty">
          <Icon name="report" size={28} />
          <p>
            Choose <b>Save as report</b> in an investigation. It then runs afresh whenever you open it, with
            no model.
          </p>
        </div>
      ) : (
        <ul class="card">
          {reports.map((report) => (
            <Item key={report.id} report={report} user={user} />
          ))}
        </ul>
      )}
      <ScheduleList connector={connector} reports={reports} />
      <KeptRuns connector={connector} />
    </div>
  );
}

function Item({ report, user }: { report: ReportSummary; user: string }) {
  const sharing = report.owner === user ? report.shared && "shared" : `from ${report.owner}`;
  const facts = [
    [report.environment, ...(report.environments ?? [])].join(" + "),
    sharing,
    formatMoment(report.updated_at),
  ];
  return (
    <li>
      <button type="button" onClick={() => openReport(report.id)}>
        <Icon name="report" />
        <b>{unfilled(report.title)}</b>
        <span class="caption truncate">{facts.filter(Boolean).join(" · ")}</span>
      </button>
    </li>
  );
}
