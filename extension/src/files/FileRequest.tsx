import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { withURL } from "../offscreen/files";
import type { Link, WantedFile } from "../offscreen/link";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useSelected } from "../ui/selected";
import { useTask } from "../ui/task";
import { ChooseFile } from "./ChooseFile";
import { FilePreview } from "./FilePreview";
import { pastedFile } from "./paste";
import { useDrop } from "./useDrop";

interface Props {
  link: Link;
  datasetBytes?: number;
}

/** Asks for a file whenever a replay waits for one. */
export function FileRequest({ link, datasetBytes = 0 }: Props) {
  const { wanted } = useSelected(() => ({ wanted: link.thread.value.wantedFile }), [link]);
  return wanted ? (
    <Request key={wanted.step} link={link} wanted={wanted} datasetBytes={datasetBytes} />
  ) : null;
}

function Request({
  link,
  wanted: { step, args, last },
  datasetBytes,
}: Required<Props> & { wanted: WantedFile }) {
  const chosen = useSignal<{ file: File; key: string }>();
  const task = useTask();
  const give = (url?: string) => link.giveFile(step, url);

  function choose(file?: File) {
    chosen.value = file && { file, key: crypto.randomUUID() };
  }
  useDrop(([file]) => choose(file));
  useEffect(() => {
    function paste({ clipboardData }: ClipboardEvent) {
      const text = clipboardData?.getData("text/plain");
      const file = [...(clipboardData?.files ?? [])].find(({ type }) => !type.startsWith("image/"));
      if (file || text) choose(file ?? pastedFile(text ?? ""));
    }
    document.addEventListener("paste", paste);
    return () => document.removeEventListener("paste", paste);
  }, []);

  const chooser = (label: string, look?: string) => (
    <ChooseFile onFile={choose}>
      {(open) => (
        <Button look={look} icon="upload" onClick={open}>
          {label}
        </Button>
      )}
    </ChooseFile>
  );
  return (
    <Dialog
      title={chosen.value?.file.name ?? `Choose the file for ${args.dataset}`}
      onClose={() => task.run(give)}
    >
      {chosen.value ? (
        <FilePreview
          key={chosen.value.key}
          file={chosen.value.file}
          datasetBytes={datasetBytes}
          earlier={args}
          onRead={(_, url) => give(url)}
        >
          {chooser("Choose another")}
        </FilePreview>
      ) : (
        <>
          <p>Reckon stores no file. Choose, drop or paste {args.file}, or another with the same columns:</p>
          <p class="caption">{Object.keys(args.readings).join(", ")}</p>
          {task.error && <Notice tone="danger">{task.error}</Notice>}
          <div class="row">
            {last && (
              <Button
                look="primary"
                onClick={() => task.run(async () => withURL(await link.keptFile(last), give))}
              >
                Use the same rows again
              </Button>
            )}
            {chooser("Choose a file", last ? undefined : "primary")}
          </div>
        </>
      )}
    </Dialog>
  );
}
