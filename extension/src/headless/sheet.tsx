import { DocumentView } from "../answer/DocumentView";
import { bylineOf } from "../document/byline";
import type { RunDocument } from "../document/document";
import { forReaders } from "../document/for-readers";
import { drawInto } from "../handover/markup";

export interface Sheet {
  byline: string;
  lang: string;
  html: string;
}

/** A completed document as the body of a readers' page. The connector puts its title and form around it. */
export function sheetOf(whole: RunDocument): Sheet {
  const doc = forReaders(whole);
  const body = drawInto(
    document.createElement("main"),
    <DocumentView doc={doc} medium={{ printable: true }} />,
  );
  return { byline: bylineOf(doc), lang: doc.investigation.conventions?.locale ?? "en", html: body.innerHTML };
}
