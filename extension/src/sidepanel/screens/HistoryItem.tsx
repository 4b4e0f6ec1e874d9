import { useSignal } from "@preact/signals";
import { type Investigation, MaxTitleLength } from "../../connector/protocol.gen";
import { placeOf, sourcesOf } from "../../connector/sources";
import { Button, IconButton } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { boundTo, TextField } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { formatMoment } from "../../values/words";
import type { Panel } from "../panel";

interface Props {
  item: Investigation;
  panel: Panel;
  onDeleted: () => void;
}

export function HistoryItem({ item, panel, onDeleted }: Props) {
  const renamed = useSignal<string>();
  const asking = useSignal<"rename" | "delete">();
  const ask = (what?: "rename" | "delete") => () => {
    asking.value = what;
  };
  const title = renamed.value ?? (item.title || "Untitled");
  const tab = panel.tabOf(item.id);
  const sharing = item.shared ? `from ${item.shared.owner}` : item.shared_with && "shared";
  const state = tab ? "open" : panel.memory.draft(item.id) && "draft";
  const outside =
    item.client && (item.status === "paused" ? "Outside agent, waiting for you" : "Outside agent");
  const facts = [outside, formatMoment(item.updated_at), placeOf(sourcesOf(item)), sharing, state];

  async function rename(text: string) {
    await panel.connector.rename(item.id, text);
    renamed.value = text;
    if (tab) tab.renamed.value = text;
    asking.value = undefined;
  }

  async function remove() {
    await panel.connector.deleteInvestigation(item.id);
    if (tab) panel.close(tab);
    panel.memory.keepDraft(item.id);
    onDeleted();
  }

  return (
    <li>
      <button type="button" class="history-open" onClick={() => panel.open(item.id)}>
        <span class="history-title">{title}</span>
        <span class="caption truncate">
          {panel.session.value.unread?.includes(item.id) && <b class="history-new">New · </b>}
          {facts.filter(Boolean).join(" · ")}
        </span>
      </button>
      {!item.shared && (
        <>
          <IconButton
            look="quiet small"
            icon="edit"
            label="Rename"
            aria-description={title}
            onClick={ask("rename")}
          />
          <IconButton
            look="quiet small"
            icon="trash"
            label="Delete"
            aria-description={title}
            onClick={ask("delete")}
          />
        </>
      )}
      {asking.value === "rename" && <Rename title={title} save={rename} onClose={ask()} />}
      {asking.value === "delete" && (
        <Confirm title="Delete this investigation?" verb="Delete" action={remove} onClose={ask()}>
          “{title}” will be gone for good
          {item.shared_with ? ", for the colleagues it is shared with too" : ""}. Reports saved from it, and
          the audit log, are kept.
        </Confirm>
      )}
    </li>
  );
}

interface RenameProps {
  title: string;
  save: (title: string) => Promise<void>;
  onClose: () => void;
}

function Rename({ title, save, onClose }: RenameProps) {
  const text = useSignal(title);
  const task = useTask();

  function submit(event: Event) {
    event.preventDefault();
    void task.run(() => save(text.value.trim()));
  }

  return (
    <Dialog title="Rename this investigation" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <TextField label="Title" {...boundTo(text)} required autofocus>
          Up to {MaxTitleLength} characters.
        </TextField>
        {task.error && <Notice tone="danger">{task.error}</Notice>}
        <div class="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
