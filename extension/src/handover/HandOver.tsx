import { useSignal } from "@preact/signals";
import type { Connector } from "../connector/client";
import { Button, CopyButton } from "../ui/Button";
import { download } from "../ui/download";
import { boundTo, CheckField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { useTask } from "../ui/task";
import { flavoursOf } from "./clipboard";
import type { Handout } from "./handout";
import { type NamedFile, Outlet } from "./outlet";
import { printPage } from "./page";
import "./hand-over.css";

interface Props {
  /** Makes a new one for each press. */
  handout: () => Promise<Handout>;
  connector: Connector;
  disabled?: boolean;
}

/** The ways in which an answer or a report leaves. */
export function HandOver({ handout, connector, disabled }: Props) {
  const task = useTask();
  const withCode = useSignal(false);
  const working = useSignal("");
  const outlet = new Outlet(handout, connector);

  function copy(): Promise<void> {
    const flavours = outlet.completed("clipboard").then(flavoursOf);
    void task.run(() => flavours);
    // The clipboard is claimed while the press still counts, and is filled when the rows have come.
    const item = new ClipboardItem({
      "text/html": flavours.then(({ html }) => new Blob([html], { type: "text/html" })),
      "text/plain": flavours.then(({ text }) => new Blob([text], { type: "text/plain" })),
    });
    return navigator.clipboard.write([item]);
  }

  const save = ({ name, content }: NamedFile) => download(name, content);
  const saveWorkbook = async () => save(await outlet.workbook(withCode.value));
  const savePage = async () => save(await outlet.page("html", withCode.value));
  const print = async () => printPage((await outlet.page("print", withCode.value)).content);

  const button = (label: string, icon: "download" | "print", work: () => Promise<void>) => (
    <Button
      look="quiet small"
      icon={task.busy && working.value === label ? "spinner" : icon}
      aria-label={label}
      title={label}
      disabled={disabled}
      aria-disabled={task.busy}
      onClick={() =>
        task.run(() => {
          working.value = label;
          return work().finally(() => {
            working.value = "";
          });
        })
      }
    >
      {label.replace("Download ", "")}
    </Button>
  );

  return (
    <div class="hand-over">
      <CopyButton label="Copy answer" disabled={disabled} write={copy} />
      {button("Download Excel", "download", saveWorkbook)}
      {button("Download HTML", "download", savePage)}
      {button("Print", "print", print)}
      <CheckField label="Include SQL" {...boundTo(withCode)} />
      {task.error && <Notice tone="danger">{task.error}</Notice>}
    </div>
  );
}
