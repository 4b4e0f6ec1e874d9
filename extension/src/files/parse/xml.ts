// A workbook is read with a SAX parser. The whole readers, read-excel-file and ExcelJS, fail on cells
// with no address and on backslashes in the names of parts, and drop CDATA.
import { Parser } from "saxen";

/** Their values are as written, so one that may be text needs `unescaped`. */
export type Attributes = Record<string, string | undefined>;

/** Names come without their prefix, which each program picks for itself. */
export interface Visitor {
  open(name: string, attributes: () => Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

export function visit(xml: string, { open, close, text }: Visitor): void {
  const local = (name: string) => name.slice(name.indexOf(":") + 1);
  const parser = new Parser();
  parser.on("openTag", (name, attributes) => open(local(name), attributes));
  if (close) parser.on("closeTag", (name) => close(local(name)));
  if (text) {
    parser.on("text", (written) => text(unescaped(written)));
    parser.on("cdata", text);
  }
  // A part that a workbook has no use for may be missing. XML reads any line end as \n.
  if (xml) parser.parse(xml.replaceAll("\r\n", "\n"));
}

/** The attributes of each element of this name, or of each that is inside `parent`. */
export function elements(xml: string, name: string, parent?: string): Attributes[] {
  const found: Attributes[] = [];
  let inside = !parent;
  visit(xml, {
    open(element, attributes) {
      if (element === parent) inside = true;
      if (element === name && inside) found.push(attributes());
    },
    close(element) {
      if (element === parent) inside = false;
    },
  });
  return found;
}

const entities: Attributes = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The parser's own decoder cuts a character past U+FFFF, such as an emoji. */
export function unescaped(written = ""): string {
  if (!written.includes("&")) return written;
  return written.replace(
    /&(?:(amp|lt|gt|quot|apos)|#(\d+|x[\da-fA-F]+));/g,
    (_, name = "", code) => entities[name] ?? String.fromCodePoint(Number(`0${code}`)),
  );
}

export function isTrue(attribute?: string): boolean {
  return attribute === "1" || attribute === "true";
}
