import { languageOf } from "../document/byline";
import { figuresOf, type RunDocument } from "../document/document";
import { textOf } from "../document/text";
import { richTextOf } from "../handover/clipboard";
import { base64Of, type WireFile } from "./wire";

export interface Mail {
  html: string;
  text: string;
  lang: string;
  charts: WireFile[];
}

/** A completed document as the clipboard has it, but with its pictures apart: mail programs drop a data: address. */
export function mailOf(doc: RunDocument): Mail {
  const drawn = [
    ...new Set(figuresOf(doc).flatMap((figure) => (figure.kind === "chart" ? figure.chart : []))),
  ];
  const nameOf = (at: number) => `chart-${at + 1}.png`;
  return {
    html: richTextOf(doc, (chart) => `cid:${nameOf(drawn.indexOf(chart))}`),
    text: textOf(doc),
    lang: languageOf(doc),
    charts: drawn.map(({ wide }, at) => ({ name: nameOf(at), content: base64Of(wide.light) })),
  };
}
