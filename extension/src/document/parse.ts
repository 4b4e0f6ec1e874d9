import type { Token } from "marked";
import { type Blank, findBlanks, replaceReferences } from "../values/references";
import { tokensOf } from "./dialect";

/** Longer text is shown as it is, with its references but no formatting. */
const maxMarkdownLength = 50_000;

// Two noncharacters, which mean nothing to Markdown, stand around a reference's number.
const marker = /\uFDD0(\d+)\uFDD1/;

export interface Parsed {
  tokens: Token[];
  references: Blank[];
  /** Splits a token's text into plain text and the references within it. */
  pieces(text: string): (string | Blank)[];
}

/**
 * References are swapped for markers before parsing, so that a `|`, `_`, `*` or `[` in one is not taken
 * for Markdown. Their values are filled in afterwards, so that a value is never parsed at all.
 */
export function parseMarkdown(text: string): Parsed {
  const references = findBlanks(text);
  const masked = replaceReferences(
    text.replaceAll("\uFDD0", "\uFFFD"),
    references,
    references.map((_, at) => `\uFDD0${at}\uFDD1`),
  );
  return {
    tokens: lex(masked),
    references,
    pieces: (part) =>
      part.split(marker).map((piece, at) => (at % 2 ? (references[Number(piece)] ?? "") : piece)),
  };
}

function lex(text: string): Token[] {
  const unformatted = [{ type: "html", block: true, raw: text, text }];
  if (text.length > maxMarkdownLength) return unformatted;
  try {
    return tokensOf(text);
  } catch {
    return unformatted; // nested deeply enough to exhaust the stack
  }
}
