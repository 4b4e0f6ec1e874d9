import type { Figure, Node, RunDocument } from "../document/document";
import { cellText } from "../values/looks";
import { findReferences } from "../values/references";
import type { Tagged } from "../values/tagged";

/** Some text, with its exact value if a step computed it. */
export interface Part {
  text: string;
  value?: Tagged;
}

const endsLine = ["paragraph", "literal", "pre", "h2", "h3", "li", "tr", "br"];

/** What an answer shows, for `reckon eval` to mark: a line for each paragraph, item and row. Charts and code are not read. */
export function linesOf({ blocks }: RunDocument): Part[][] {
  const lines: Part[][] = [[]];
  const add = (part: Part) => lines.at(-1)?.push(part);
  function addFigure(figure?: Figure): void {
    if (figure?.kind === "table" && figure.cards) {
      lines.push(
        ...figure.cards.items.map(({ label, text, value }) => [{ text: label }, { text, value }]),
        [],
      );
    } else if (figure?.kind === "table") {
      const { rows, looks } = figure.table;
      for (const row of rows)
        lines.push(
          looks.map((look, at) => ({ text: cellText(row[at] ?? null, look), value: row[at] ?? null })),
        );
      lines.push([]);
    } else if (figure?.kind === "text") {
      // The rest are a period's words.
      if (findReferences(figure.reference).length > 0) add({ text: figure.text, value: figure.value });
      else if (!figure.step) add({ text: figure.text });
    }
  }
  function walk(node: Node, figures: Figure[]): void {
    if (typeof node === "string") add({ text: node });
    else if ("figure" in node) addFigure(figures[node.figure]);
    else if ("children" in node) {
      for (const child of node.children) walk(child, figures);
      if (endsLine.includes(node.tag)) lines.push([]);
    }
  }
  for (const block of blocks)
    if (block.kind === "prose") for (const node of block.nodes) walk(node, block.figures);
  return lines.filter((line) => line.length > 0);
}
