import type { MarkedToken, Token, Tokens } from "marked";
import { itemNumbers } from "./dialect";
import type { Element, Node } from "./document";
import { parseMarkdown } from "./parse";

const maxDepth = 24;

interface Scope {
  pieces(text: string): Node[];
  depth: number;
}

/** A text's Markdown. Row text can steer a model, so no node has an address or comes from raw HTML. */
export function nodesOf(text: string): Node[] {
  const parsed = parseMarkdown(text);
  const figures = new Map(parsed.references.map((reference, figure) => [reference, { figure }]));
  const pieces = (part: string) =>
    parsed
      .pieces(part)
      .flatMap((piece): Node | [] => (typeof piece === "string" ? piece : figures.get(piece)) || []);
  return nodes(parsed.tokens, { pieces, depth: 0 });
}

function nodes(tokens: Token[], scope: Scope): Node[] {
  const inner = { ...scope, depth: scope.depth + 1 };
  return tokens.flatMap((token) =>
    scope.depth < maxDepth ? node(token as MarkedToken, inner) : scope.pieces(token.raw),
  );
}

function node(token: MarkedToken, scope: Scope): Node | Node[] {
  const { pieces } = scope;
  switch (token.type) {
    case "space":
      return [];
    case "hr":
    case "br":
      return { tag: token.type, children: [] };
    case "heading":
      return { tag: token.depth <= 2 ? "h2" : "h3", children: nodes(token.tokens, scope) };
    case "paragraph":
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return { tag: token.type, children: nodes(token.tokens, scope) };
    case "list":
      return list(token, scope);
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token, scope);
    case "code":
      return codeBlock(token, scope);
    case "codespan":
      return { tag: "code", children: pieces(token.text) };
    case "link":
      return [...nodes(token.tokens, scope), ...pieces(` (${token.href})`)];
    case "text":
      return token.tokens ? nodes(token.tokens, scope) : pieces(decodeEntities(token.text));
    case "escape":
      return token.text;
    case "html":
      return { tag: "literal", children: pieces(token.raw) };
    default:
      return pieces(token.raw);
  }
}

/** The lexer leaves named entities as they are. Only the name is parsed, in a document that is inert. */
function decodeEntities(text: string): string {
  return text.replace(/&\w+;/g, (entity) => {
    const decoded = new DOMParser().parseFromString(entity, "text/html").body.textContent;
    // HTML reads the start of a name that it does not know: "&notes;" as "¬es;".
    return decoded.endsWith(";") ? entity : decoded;
  });
}

function list(token: Tokens.List, scope: Scope): Element {
  const numbers = itemNumbers(token);
  const children = token.items.map(
    (item, at): Element => ({ tag: "li", number: numbers[at], children: nodes(item.tokens, scope) }),
  );
  return token.ordered ? { tag: "ol", number: Number(token.start), children } : { tag: "ul", children };
}

function codeBlock({ text, lang = "" }: Tokens.Code, { pieces }: Scope): Node {
  const children = pieces(text);
  if (children.some((piece) => typeof piece !== "string")) return { tag: "pre", children };
  const language = /^sql/i.test(lang) ? "sql" : /^(js|javascript)/i.test(lang) ? "js" : "text";
  return { tag: "code-block", language, text };
}

function table({ header, rows }: Tokens.Table, scope: Scope): Element {
  const row = (cells: Tokens.TableCell[]): Element => ({
    tag: "tr",
    children: cells.map(({ header, align, tokens }) => ({
      tag: header ? "th" : "td",
      align: align ?? undefined,
      children: nodes(tokens, scope),
    })),
  });
  return {
    tag: "table",
    children: [
      { tag: "thead", children: [row(header)] },
      { tag: "tbody", children: rows.map(row) },
    ],
  };
}
