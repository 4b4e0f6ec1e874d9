import type { DrawnChart } from "../charts/chart";
import { abridged } from "../document/abridge";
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

/**
 * A completed document as the clipboard has it, but with its pictures apart: mail programs drop a data: address.
 * As it is sent, its HTML takes at most `room` bytes.
 */
export function mailOf(whole: RunDocument, room: number): Mail {
  const fits = (doc: RunDocument) => sizeAsSent(htmlOf(doc)) <= room;
  const doc = abridged(whole, fits, "The rest is in the attached workbook.");
  return {
    html: htmlOf(doc),
    text: textOf(doc),
    lang: languageOf(doc),
    charts: chartsIn(doc).map(({ wide }, at) => ({ name: chartName(at), content: base64Of(wide.light) })),
  };
}

/** A completed document as plain text, once for each length that it should stay within. */
export function messagesOf(whole: RunDocument, lengths: number[]): string[] {
  return lengths.map((length) =>
    textOf(abridged(whole, (doc) => textOf(doc).length <= length, "Open the report to see the rest.")),
  );
}

function htmlOf(doc: RunDocument): string {
  const charts = chartsIn(doc);
  return richTextOf(doc, (chart) => `cid:${chartName(charts.indexOf(chart))}`);
}

function chartsIn(doc: RunDocument): DrawnChart[] {
  return [...new Set(figuresOf(doc).flatMap((figure) => (figure.kind === "chart" ? figure.chart : [])))];
}

function chartName(at: number): string {
  return `chart-${at + 1}.png`;
}

/** The most that it can take as quoted-printable, once the connector has spelt out its control characters. */
function sizeAsSent(html: string): number {
  let size = 0;
  for (const byte of new TextEncoder().encode(html))
    size += byte < 0x20 || byte === 0x7f ? 4 : byte > 0x7f || byte === 0x3d ? 3 : 1;
  // A line holds at least 73 characters, and its break takes three.
  return (size * 76) / 73;
}
