import type { Link, Page } from "../offscreen/link";
import { plainText } from "./format";
import { readReference } from "./read";
import { findReferences, replaceReferences } from "./references";
import { counted } from "./words";

const maxRows = 200;

/** An answer's Markdown with its references filled in, for the clipboard. */
export async function answerText(text: string, link: Link): Promise<string> {
  const references = findReferences(text);
  const replacements = await Promise.all(
    references.map(async (reference) => {
      const filling = await readReference(reference, link, maxRows);
      if ("error" in filling) return `[${reference.text}: ${filling.error}]`;
      return "table" in filling ? markdownTable(filling.table) : filling.text;
    }),
  );
  return replaceReferences(text, references, replacements).trim();
}

function markdownTable({ columns, rows, total }: Page): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replace(/[\\|]/g, "\\$&").replace(/[\r\n]+/g, " ")).join(" | ")} |\n`;
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => row.map(plainText))].map(line);
  const rest = total > rows.length ? `\n(and ${counted(total - rows.length, "more row")})\n` : "";
  return `\n${lines.join("")}${rest}`;
}
