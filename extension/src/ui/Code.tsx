import { useMemo } from "preact/hooks";
import { highlight, type Language } from "./highlight";
import { Scroller } from "./Scroller";
import "./code.css";

export function Code({ language, text }: { language: Language; text: string }) {
  const spans = useMemo(
    () => highlight(language, text).map(({ kind, text }) => (kind ? <span class={kind}>{text}</span> : text)),
    [language, text],
  );
  return (
    <Scroller look="code">
      <pre class={language}>{spans}</pre>
    </Scroller>
  );
}
