import { Marked, type Token, Tokenizer, type Tokens } from "marked";
import { emphasis } from "./emphasis";

const never = () => undefined;

/** Markdown as models write it about data. Where a sign may be part of what is said, it is shown. */
class Dialect extends Tokenizer {
  override emStrong = never;
  override del = never;
  // No HTML or address is ever live, so these would only hide the Markdown around them.
  override html = never;
  override def = never;
  override url = never;
  override autolink = never;
  override tag = never;

  /** Up to the next sign. Given more, the lexer searches all the rest for a mail address, each time. */
  override inlineText(source: string): Tokens.Text | undefined {
    return super.inlineText(/^(?:`+|.)[^\\<![`*_~\n]*/su.exec(source)?.[0] ?? source);
  }

  /** The only way to break a line in a table's cell. */
  override br(source: string): Tokens.Br | undefined {
    const [raw] = /^<br ?\/?>\n?/i.exec(source) ?? [];
    return raw ? { type: "br", raw } : super.br(source);
  }

  /** Other backslashes belong to paths, patterns and formulas. */
  override escape(source: string): Tokens.Escape | undefined {
    if (source.startsWith("\\\\")) return { type: "escape", raw: "\\\\", text: "\\\\" };
    return /^\\([*_~`|$#<>&%+-]|\.\s)/.test(source) ? super.escape(source) : undefined;
  }

  /** Not `rates[0](net)`. */
  override link(source: string): Tokens.Link | Tokens.Image | undefined {
    const link = super.link(source);
    return link && /^[a-z]+:/i.test(link.href) ? link : undefined;
  }

  /** Not `> 90 days`. */
  override blockquote(source: string): Tokens.Blockquote | undefined {
    return /^ *> ?[=\d\p{Sc}]/u.test(source) ? undefined : super.blockquote(source);
  }

  /** Not `# of orders`. */
  override heading(source: string): Tokens.Heading | undefined {
    return /^ *# of /.test(source) ? undefined : super.heading(source);
  }

  /** Not `2024. A good year`, nor `+ 12%`. */
  override list(source: string): Tokens.List | undefined {
    return /^ *(\d{3}|\+ [\d\p{Sc}\uFDD0])/u.test(source) ? undefined : super.list(source);
  }

  /** GitHub parts cells at a bar in code, and drops those past the header's. Here such bars are text. */
  override table(source: string): Tokens.Table | undefined {
    const [raw] = this.rules.block.table.exec(source) ?? [];
    // Dashes with no bar underline a heading.
    if (!raw || !/^.*\n.*[|:]/.test(raw)) return undefined;
    const [header = [], rule = [], ...rows] = raw.trimEnd().split("\n").map(cellsOf);
    const fitted = rows.map((cells) => [...cells.splice(0, rule.length - 1), cells.join("\\|")]);
    const table = super.table([header, rule, ...fitted].map((cells) => `|${cells.join("|")}|`).join("\n"));
    return table && { ...table, raw: raw.trimEnd() };
  }
}

function cellsOf(line: string): string[] {
  return line
    .trim()
    .replace(/`[^`]*`/g, (code) => code.replace(/(?<!\\)\|/g, "\\|"))
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/);
}

const marked = new Marked({ gfm: true, breaks: true, extensions: [emphasis] });

export function tokensOf(text: string): Token[] {
  return marked.lexer(text, { ...marked.defaults, tokenizer: new Dialect() });
}

/** An item keeps the number that it was given, as in a ranking with ties, unless all were given the same. */
export function itemNumbers({ items }: Tokens.List): number[] {
  const numbers = items.map(({ raw }) => Number.parseInt(/^\s*\d+/.exec(raw)?.[0] ?? "", 10));
  return new Set(numbers).size > 1 ? numbers : [];
}
