import { useSignal } from "@preact/signals";
import type { Report } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import type { Task } from "../../ui/task";
import type { ReportClient } from "../client";

interface Props {
  client: ReportClient;
  report: Report;
  task: Task;
  onChange: (report: Report) => void;
  onEdit: (report: Report) => void;
}

export function OwnerActions({ client, report, task, onChange, onEdit }: Props) {
  const { id, title, environment, shared } = report.summary;
  const asking = useSignal<"share" | "delete">();
  const ask = (question?: "share" | "delete") => () => {
    asking.value = question;
  };

  const share = async () => onChange(await client.change(id, { shared: !shared }));

  async function remove() {
    await client.delete(id);
    window.close();
  }

  const dialog = (heading: string, text: string, look: string, label: string, work: () => Promise<void>) => (
    <Dialog title={heading} onClose={ask()}>
      <p>{text}</p>
      <div class="row end">
        <Button onClick={ask()}>Cancel</Button>
        <Button look={look} onClick={() => task.run(work).then(ask())}>
          {label}
        </Button>
      </div>
    </Dialog>
  );
  const sharing = shared
    ? `Everyone who may use ${environment} can open and run this report. Only you can change it.`
    : `Everyone who may use ${environment} will be able to read its steps and run it, with their own access. Only you can change it.`;

  return (
    <>
      <Button look="quiet" icon="edit" onClick={() => onEdit(report)}>
        Edit
      </Button>
      <Button look="quiet" icon={shared ? "check" : "upload"} aria-haspopup="dialog" onClick={ask("share")}>
        {shared ? "Shared" : "Share"}
      </Button>
      <Button look="quiet" icon="trash" aria-haspopup="dialog" onClick={ask("delete")}>
        Delete
      </Button>
      {asking.value === "share" &&
        dialog("Sharing", sharing, "primary", shared ? "Stop sharing" : "Share report", share)}
      {asking.value === "delete" &&
        dialog(
          "Delete this report?",
          `“${title}” will be gone for everyone.`,
          "danger",
          "Delete report",
          remove,
        )}
    </>
  );
}
