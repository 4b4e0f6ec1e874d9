import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Excerpt } from "../connector/protocol.gen";
import type { CitedCode, Origin } from "../document/document";
import { Dialog } from "../ui/Dialog";
import { Scroller } from "../ui/Scroller";
import "./code-lines.css";

/** A file and its lines in an answer. It opens them as they were read, whatever the checkout holds today. */
export function CodeCitation({ text, code, origin }: { text: string; code: CitedCode; origin: Origin }) {
  const open = useSignal(false);
  const show = (value: boolean) => () => {
    open.value = value;
  };
  return (
    <>
      <button
        type="button"
        class="cited cited-code"
        data-reference={origin.reference}
        title={`Read in step ${origin.step}: ${origin.stepTitle}`}
        aria-haspopup="dialog"
        onClick={show(true)}
      >
        {text}
      </button>
      {open.value && (
        <Dialog title={text.slice(text.lastIndexOf("/") + 1)} full onClose={show(false)}>
          <CodeLines excerpts={[code.excerpt]} cited={code} />
          <p class="caption">
            {code.excerpt.path}, as the model read it in step {origin.step}.
          </p>
        </Dialog>
      )}
    </>
  );
}

/** All the code that a step read, by file. */
export function CodeRead({ excerpts }: { excerpts: Excerpt[] }) {
  return [...Map.groupBy(excerpts, ({ path }) => path)].map(([path, ofFile]) => (
    <section key={path}>
      <p class="code-path">{path}</p>
      <CodeLines excerpts={ofFile} />
    </section>
  ));
}

function CodeLines({ excerpts, cited }: { excerpts: Excerpt[]; cited?: CitedCode }) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, []);
  return (
    <Scroller look="code code-lines">
      <div ref={list}>
        {excerpts.flatMap(({ first, lines }) =>
          lines.map((line, at) => {
            const number = first + at;
            const Line = cited && cited.first <= number && number <= cited.last ? "mark" : "span";
            return (
              <Line key={number} data-line={number}>
                <code>{line || "\n"}</code>
              </Line>
            );
          }),
        )}
      </div>
    </Scroller>
  );
}
