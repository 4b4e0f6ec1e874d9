import { DocumentView } from "../answer/DocumentView";
import type { DrawnChart } from "../charts/chart";
import { bylineOf } from "../document/byline";
import type { RunDocument } from "../document/document";
import { drawInto } from "./markup";

/** Mail and documents drop style sheets, so what matters goes on the elements. Later rules win. */
const styles: [selector: string, style: string][] = [
  [".paragraph, .cited-table, .result, .notice", "margin: 0 0 12px"],
  [".cited, .table-title, tfoot td", "font-weight: bold"],
  ["table", "border-collapse: collapse; font-size: 13px"],
  ["th, td", "padding: 4px 10px; border: 1px solid #d5d8d3; text-align: left"],
  ["th, tfoot td", "background: #f2f3f0"],
  // Excel takes a pasted cell for a formula or a date unless it is marked as text.
  ["th, td:not(.right)", String.raw`mso-number-format: "\@"`],
  [".right", "text-align: right; white-space: nowrap"],
  [".cards td", "padding: 10px 14px; vertical-align: top"],
  [".cards .cited", "font-size: 22px"],
  [".cards .label, .cards .comparison", "color: #58635f"],
  [".cards .better b", "color: #17703a"],
  [".cards .worse b", "color: #ad2a22"],
  ["figure", "margin: 0"],
  ["img", "max-width: 100%; height: auto"],
  [".caption", "color: #58635f; font-size: 12px"],
  [
    ".mark-line:is(.doubtful, .uncomputed)",
    "padding: 6px 8px; background: #fdf3dc; color: #7d5200; font-size: 13px",
  ],
];

/** A completed document as rich text. */
export function richTextOf(doc: RunDocument, pictureOf = ({ wide }: DrawnChart) => wide.light): string {
  const body = drawInto(
    document.createElement("div"),
    <>
      {doc.titleFrom !== "question" && <h2>{doc.title}</h2>}
      <DocumentView doc={doc} medium={{ pictureOf }} />
      <p class="caption">{bylineOf(doc)}</p>
    </>,
  );
  for (const unseen of body.querySelectorAll("svg, .visually-hidden")) unseen.remove();

  const inline = new Map<Element, string>();
  for (const [selector, style] of styles)
    for (const element of body.querySelectorAll(selector))
      inline.set(element, `${inline.get(element) ?? ""}${style};`);
  for (const element of body.querySelectorAll("*")) {
    for (const name of element.getAttributeNames())
      if (!["src", "alt", "width", "height", "start", "value", "scope"].includes(name))
        element.removeAttribute(name);
    const style = inline.get(element);
    if (style) element.setAttribute("style", style);
  }
  return body.innerHTML;
}
