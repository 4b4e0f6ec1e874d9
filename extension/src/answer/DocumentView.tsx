import { useContext } from "preact/hooks";
import { progressText } from "../connector/tenant";
import { type Block, bodyOf, figuresOf, inRows, type Result, type RunDocument } from "../document/document";
import { noticesOf, repeatsTitle } from "../document/wording";
import { Icon } from "../ui/icons";
import { Notice } from "../ui/Notice";
import { counted } from "../values/words";
import { InRow } from "./ChartImage";
import { FigureView, type Medium } from "./FigureView";
import { Legend } from "./Marks";
import { ProseView } from "./ProseView";
import { fitsPaper } from "./paper";

/** All of a document between its title and its byline. */
export function DocumentView({ doc, medium }: { doc: RunDocument; medium: Medium }) {
  const view = (block: Block, at: number) => (
    <BlockView key={block.kind === "prose" ? at : block.step} block={block} medium={medium} />
  );
  return (
    <>
      {noticesOf(doc).map(({ tone, text }) => (
        <Notice tone={tone}>{text}</Notice>
      ))}
      {inRows(bodyOf(doc)).map((row, at) =>
        row.length === 1 ? (
          row.map((block) => view(block, at))[0]
        ) : (
          <div
            key={at}
            class={row.every((block) => fitsPaper(block, row.length)) ? "beside" : "beside stacks-on-paper"}
          >
            <InRow.Provider value={row.length}>{row.map(view)}</InRow.Provider>
          </div>
        ),
      )}
      <Legend figures={figuresOf(doc)} plain={!medium.controls} />
    </>
  );
}

export function BlockView({ block, medium }: { block: Block; medium: Medium }) {
  return block.kind === "prose" ? (
    <ProseView prose={block} medium={medium} />
  ) : (
    <ResultView result={block} medium={medium} />
  );
}

interface Props {
  result: Result;
  medium: Medium;
}

function ResultView({ result, medium }: Props) {
  // Blocks side by side all have a title, so that they start at one height.
  const inRow = useContext(InRow) > 1;
  const hooks = medium.controls && { "data-step": result.step, "data-outcome": result.outcome };
  return (
    <section class="result" {...hooks}>
      <h2 class={repeatsTitle(result) && !inRow ? "visually-hidden" : undefined}>{result.title}</h2>
      <ShownView result={result} medium={medium} />
    </section>
  );
}

function ShownView({ result: { step, shows }, medium }: Props) {
  switch (shows.kind) {
    case "working": {
      const rows = medium.controls?.link.thread.value.progress[step];
      return (
        <p class="waiting muted">
          <Icon name="spinner" />{" "}
          {rows === "waiting"
            ? "Waiting for the database…"
            : typeof rows === "object"
              ? progressText(rows)
              : rows
                ? `${counted(rows, "row")} so far`
                : "Working…"}
        </p>
      );
    }
    case "remark":
      return shows.detail ? (
        <details class="muted">
          <summary>{shows.text}</summary>
          {shows.detail}
        </details>
      ) : (
        <p class="muted">{shows.text}</p>
      );
    case "failure":
      return (
        <Notice tone="danger">
          <b>{shows.text}</b>
          <p>{shows.detail}</p>
        </Notice>
      );
    case "figure":
      return (
        <>
          {shows.caution && <Notice tone="warning">{shows.caution}</Notice>}
          <div>
            <FigureView figure={shows.figure} medium={medium} />
            {shows.caption && <p class="caption">{shows.caption}</p>}
          </div>
        </>
      );
    case "figures":
      return (
        <dl class="figures">
          {shows.entries.map(({ name, card, figure }) => (
            <div key={figure.reference} class={card ? "card" : "part"}>
              <dt>{name}</dt>
              <dd>
                <FigureView figure={figure} medium={medium} />
              </dd>
            </div>
          ))}
        </dl>
      );
  }
}
