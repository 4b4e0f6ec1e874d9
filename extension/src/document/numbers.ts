/** Numbers that the model typed, and that no sound step computed. The connector says which: see reference/numbers.go. */
import type { Node, Prose } from "./document";

/** A name such as s2 or INV-17 is taken whole, so that its digits are no number. */
const numberOrName =
  /[A-Za-z_][\w-]*|(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3}\b)+|\d+)(?:[.,:/-]\d+)*(?:%|[A-Za-z]*)/g;

/** Prose in which each of these numbers is a figure of no step, with its mark. */
export function withOwnNumbers(prose: Prose, own: string[] = []): Prose {
  if (own.length === 0) return prose;
  const figures = [...prose.figures];
  function split(node: Node): Node[] {
    if (typeof node !== "string") {
      const isProse = "children" in node && node.tag !== "code" && node.tag !== "pre";
      return [isProse ? { ...node, children: node.children.flatMap(split) } : node];
    }
    const pieces: Node[] = [];
    let end = 0;
    for (const { 0: text, index } of node.matchAll(numberOrName)) {
      if (!own.includes(text)) continue;
      pieces.push(node.slice(end, index), { figure: figures.length });
      const marks = [{ kind: "uncomputed" as const, about: [text] }];
      figures.push({ kind: "text", text, value: text, reference: text, label: text, step: "", marks });
      end = index + text.length;
    }
    return [...pieces, node.slice(end)].filter(Boolean);
  }
  return { ...prose, nodes: prose.nodes.flatMap(split), figures };
}
