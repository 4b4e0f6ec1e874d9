import { useSignal } from "@preact/signals";
import type { Flag, Report } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import type { ReportClient } from "../client";
import { Flags } from "../Flags";
import { unfilled } from "../periods";
import type { ScheduleClient } from "../schedule/client";

interface Props {
  client: ReportClient;
  schedules: ScheduleClient;
  report: Report;
  onChange: (report: Report) => void;
  onEdit: () => void;
}

export function OwnerActions({ client, schedules, report, onChange, onEdit }: Props) {
  const { id, title, environments = [], shared } = report.summary;
  const environment = [report.summary.environment, ...environments].join(" and ");
  const typed = report.review?.flags.filter(({ kind }) => kind === "typed") ?? [];
  const asking = useSignal<"share" | "delete">();
  const ask = (question?: "share" | "delete") => () => {
    asking.value = question;
  };

  const share = async () => onChange(await client.change(id, { shared: !shared }));

  async function remove() {
    await client.delete(id);
    for (const own of (await schedules.list(id)).schedules) await schedules.remove(own.id);
    window.close();
  }

  const sharing = shared
    ? `Everyone who may use ${environment} can open and run this report. Only you can change it.`
    : `Everyone who may use ${environment} will be able to read its steps and run it, with their own access. Only you can change it.`;

  return (
    <>
      <Button look="quiet" icon="edit" onClick={onEdit}>
        Edit
      </Button>
      <Button look="quiet" icon={shared ? "check" : "upload"} aria-haspopup="dialog" onClick={ask("share")}>
        {shared ? "Shared" : "Share"}
      </Button>
      <Button look="quiet" icon="trash" aria-haspopup="dialog" onClick={ask("delete")}>
        Delete
      </Button>
      {asking.value === "share" && (
        <Confirm
          title="Sharing"
          verb={shared ? "Stop sharing" : "Share report"}
          details={!shared && typed.length > 0 && <Typed flags={typed} onEdit={onEdit} />}
          look="primary"
          action={share}
          onClose={ask()}
        >
          {sharing}
          {shared && " If you stop sharing it, their schedules of it stop too."}
        </Confirm>
      )}
      {asking.value === "delete" && (
        <Confirm title="Delete this report?" verb="Delete report" action={remove} onClose={ask()}>
          “{unfilled(title)}” will be gone for everyone, and its schedules will stop.
        </Confirm>
      )}
    </>
  );
}

function Typed({ flags, onEdit }: { flags: Flag[]; onEdit: () => void }) {
  return (
    <>
      <p>
        They will also read these, which were typed and are not brought up to date. Should they stay?{" "}
        <button type="button" class="text-button" onClick={onEdit}>
          Edit them first
        </button>
      </p>
      <Flags flags={flags} />
    </>
  );
}
