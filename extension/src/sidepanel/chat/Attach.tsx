import type { Signal } from "@preact/signals";
import { ChooseFile } from "../../files/ChooseFile";
import { FilePreview } from "../../files/FilePreview";
import { looksLikeTable, pastedFile } from "../../files/paste";
import { useDrop } from "../../files/useDrop";
import { Button, IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import type { Tab } from "../tab";

/** A file that waits for its preview. */
export interface Offer {
  key: string;
  file: File;
  /** Puts pasted text in the message box after all. */
  pasteAsText?: () => void;
}

const offerOf = (file: File): Offer => ({ key: crypto.randomUUID(), file });

/** What a paste would attach. A spreadsheet also puts a picture of its cells on the clipboard. */
export function offersIn(clipboard: DataTransfer | null, insert: (text: string) => void): Offer[] {
  const text = clipboard?.getData("text/plain") ?? "";
  if (!text.startsWith("/") && looksLikeTable(text))
    return [{ ...offerOf(pastedFile(text)), pasteAsText: () => insert(text) }];
  return [...(clipboard?.files ?? [])].filter(({ type }) => !type.startsWith("image/")).map(offerOf);
}

interface Props {
  tab: Tab;
  offers: Signal<Offer[]>;
  datasetBytes?: number;
}

/** The button, the drop, and the preview of each file in turn. */
export function Attach({ tab, offers, datasetBytes = 0 }: Props) {
  const [offer] = offers.value;

  function add(files: File[]) {
    // A replay that is asking for a file takes the drop itself.
    if (!tab.link.value?.thread.value.wantedFile) offers.value = [...offers.value, ...files.map(offerOf)];
  }
  useDrop(add);

  function close() {
    offers.value = offers.value.filter((other) => other !== offer);
  }

  return (
    <>
      <ChooseFile onFile={(file) => add([file])}>
        {(open) => (
          <IconButton
            look="quiet small"
            icon="clip"
            label="Attach a file"
            disabled={tab.unfinished.value}
            onClick={open}
          />
        )}
      </ChooseFile>
      {offer && (
        <Dialog key={offer.key} title={offer.file.name} onClose={close}>
          {offer.pasteAsText && (
            <p class="caption">This looks like a table. As text, all of it would go to the model.</p>
          )}
          <FilePreview
            file={offer.file}
            datasetBytes={datasetBytes}
            taken={tab.link.value?.thread.value.datasets}
            onRead={(args, url) => tab.attach(args, url).then(close)}
          >
            {offer.pasteAsText && (
              <Button
                onClick={() => {
                  close();
                  offer.pasteAsText?.();
                }}
              >
                Paste as text
              </Button>
            )}
          </FilePreview>
        </Dialog>
      )}
    </>
  );
}
