import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import type { Node, Prose } from "../document/document";
import { Code } from "../ui/Code";
import { Scroller } from "../ui/Scroller";
import { FigureView, type Medium } from "./FigureView";
import { Gone } from "./Gone";
import "./markdown.css";
import "./table.css";

export function ProseView({ prose: { nodes, figures }, medium }: { prose: Prose; medium: Medium }) {
  function view(node: Node): ComponentChildren {
    if (typeof node === "string") return node;
    if ("figure" in node) {
      const figure = figures[node.figure];
      return figure && <FigureView titled figure={figure} medium={medium} />;
    }
    if (node.tag === "code-block") return <Code language={node.language} text={node.text} />;
    const [only] = node.tag === "paragraph" && node.children.length === 1 ? node.children : [];
    const alone = typeof only === "object" && "figure" in only ? figures[only.figure] : undefined;
    // What stood alone was a table, as a rule.
    if (alone?.kind === "gone") return <Gone title={alone.stepTitle} noun={alone.noun} />;
    const children = node.children.map(view);
    switch (node.tag) {
      case "paragraph":
        // Not a <p>, which may not hold a cited table.
        return <div class="paragraph">{children}</div>;
      case "literal":
        return <div class="paragraph literal">{children}</div>;
      case "pre":
      case "table":
        return (
          <Scroller look={node.tag === "pre" ? "code" : "table"}>{h(node.tag, null, children)}</Scroller>
        );
      case "ol":
        return <ol start={node.number}>{children}</ol>;
      case "li":
        return <li value={node.number}>{children}</li>;
      default:
        return h(node.tag, { class: node.align }, children);
    }
  }
  const content = useMemo(() => nodes.map(view), [nodes, medium, ...figures]);
  return (
    <div class="markdown" dir="auto">
      {content}
    </div>
  );
}
