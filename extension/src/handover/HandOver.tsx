import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { textOf } from "../document/text";
import { Button, CopyButton } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { download } from "../ui/download";
import { boundTo, CheckField } from "../ui/fields";
import { More } from "../ui/More";
import { Notice } from "../ui/Notice";
import { useTask } from "../ui/task";
import { richTextOf } from "./clipboard";
import type { NamedFile, Outlet } from "./outlet";
import { printPage } from "./page";
import "./hand-over.css";

interface Props {
  /** Absent until there is something to hand over. */
  outlet?: Outlet;
  copyLabel?: string;
  /** The seq of the reply that is handed over, under which a kept run is then listed. */
  answer?: number;
  /** Keeps to one narrow row, with `children` in it, and the less used ways and `more` in a menu. */
  compact?: boolean;
  children?: ComponentChildren;
  more?: ComponentChildren;
}

/** The ways in which an answer, a report or the results of typed steps leave. */
export function HandOver({ outlet, copyLabel = "Copy answer", answer, compact, children, more }: Props) {
  const task = useTask();
  const withCode = useSignal(false);
  const working = useSignal("");
  const keeping = useSignal(false);
  const askToKeep = (open: boolean) => () => {
    keeping.value = open;
  };
  const disabled = !outlet;

  async function copy(): Promise<void> {
    if (!outlet) return;
    const doc = outlet.completed("clipboard");
    void task.run(() => doc);
    // The clipboard is claimed while the press still counts, and is filled when the rows have come.
    const item = new ClipboardItem({
      "text/html": doc.then((doc) => new Blob([richTextOf(doc)], { type: "text/html" })),
      "text/plain": doc.then((doc) => new Blob([textOf(doc)], { type: "text/plain" })),
    });
    return navigator.clipboard.write([item]);
  }

  const save = ({ name, content }: NamedFile) => download(name, content);
  const saveWorkbook = async (outlet: Outlet) => save(await outlet.workbook(withCode.value));
  const savePage = async (outlet: Outlet) => save(await outlet.page("html", withCode.value));
  const print = async (outlet: Outlet) => printPage((await outlet.page("print", withCode.value)).content);

  const button = (label: string, icon: "download" | "print", work: (outlet: Outlet) => Promise<void>) => (
    <Button
      look="quiet small"
      icon={task.busy && working.value === label ? "spinner" : icon}
      aria-label={label}
      title={label}
      disabled={disabled}
      aria-disabled={task.busy}
      onClick={() =>
        outlet &&
        task.run(() => {
          working.value = label;
          return work(outlet).finally(() => {
            working.value = "";
          });
        })
      }
    >
      {label.replace("Download ", "")}
    </Button>
  );

  const lessUsed = (
    <>
      {button("Download HTML", "download", savePage)}
      {button("Print", "print", print)}
      <Button
        look="quiet small"
        icon="keep"
        aria-haspopup="dialog"
        disabled={disabled}
        onClick={askToKeep(true)}
      >
        Keep this run
      </Button>
      <CheckField label="Include SQL" {...boundTo(withCode)} />
      {more}
    </>
  );

  return (
    <div class="hand-over">
      <CopyButton label={copyLabel} disabled={disabled} write={copy} />
      {button("Download Excel", "download", saveWorkbook)}
      {children}
      {compact ? <More>{lessUsed}</More> : lessUsed}
      {keeping.value && outlet && (
        <Confirm
          title="Keep this run?"
          verb="Keep"
          look="primary"
          action={async () => void (await outlet.keep(withCode.value, answer))}
          onClose={askToKeep(false)}
        >
          Its figures, tables and charts are stored on the connector as they are now, under your name. Whoever
          this is shared with can open them, if they may see the same data.
        </Confirm>
      )}
      {task.error && <Notice tone="danger">{task.error}</Notice>}
    </div>
  );
}
