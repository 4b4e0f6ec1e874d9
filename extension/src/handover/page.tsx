import { DocumentView } from "../answer/DocumentView";
import { Method } from "../answer/Method";
import { bylineOf, languageOf } from "../document/byline";
import type { RunDocument } from "../document/document";
import { drawInto } from "./markup";

/** The file has no script or address in it. The policy holds it to that wherever it is opened. */
const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** A completed document as one HTML file. */
export async function pageOf(doc: RunDocument, withCode: boolean): Promise<Blob> {
  const styles = await (await fetch("print.css")).text();
  const head = drawInto(
    document.createElement("head"),
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={policy} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{doc.title}</title>
      <style>{styles}</style>
    </>,
  );
  const body = drawInto(
    document.createElement("body"),
    <main class="sheet report handout">
      <h1>{doc.title}</h1>
      <p class="byline caption">{bylineOf(doc)}</p>
      <DocumentView doc={doc} medium={{ printable: true }} />
      {withCode && <Method open investigation={doc.investigation} steps={doc.steps} />}
    </main>,
  );
  return new Blob(
    [`<!doctype html>\n<html lang="${languageOf(doc)}">${head.outerHTML}${body.outerHTML}</html>\n`],
    {
      type: "text/html",
    },
  );
}

/** A side panel cannot print, so a tab does. */
export async function printPage(page: Blob): Promise<void> {
  const address = URL.createObjectURL(page);
  await chrome.tabs.create({ url: `print.html?${new URLSearchParams({ page: address })}` });
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
