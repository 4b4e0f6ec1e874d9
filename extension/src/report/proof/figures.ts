import type { Recipe, RecipeStep } from "../../connector/protocol.gen";
import { displays } from "../../connector/tools";
import { rowsOf } from "../../document/complete";
import { Filler } from "../../document/filler";
import { resolve } from "../../document/resolve";
import { rowsOfQuery } from "../../document/rows";
import type { Link } from "../../offscreen/link";
import type { Filling } from "../../values/fill";
import { type Path, pathText } from "../../values/path";
import { findReferences } from "../../values/references";
import { counted } from "../../values/words";

/** A longer table is compared by these rows, and by its length. */
const comparedRows = 10_000;

/** A figure as one run has it. */
export interface Reading {
  /** Equal for two readings only if the figures are. */
  exact: string;
  words: string;
}

/** Something that a report shows: a cited value, a step's result or a chart. */
export interface Figure {
  label: string;
  step: string;
  /** Gives undefined if that run's step no longer has it. */
  read(link: Link, step: string): Promise<Reading | undefined>;
}

export function figuresOf({ blocks }: Recipe): Figure[] {
  const displayed = new Set(blocks.map(({ step }) => step && displays(step) && step.id));
  const figures = blocks.flatMap(({ step, text = "" }) =>
    step
      ? (shownBy(step) ?? [])
      : findReferences(text).flatMap(({ step, path }) => (displayed.has(step) ? [] : cited(step, path))),
  );
  return [...new Map(figures.map((figure) => [`${figure.step} ${figure.label}`, figure])).values()];
}

function cited(step: string, path: Path, label = pathText(step, path)): Figure {
  return {
    label,
    step,
    async read(link, step) {
      const reference = { start: 0, text: label, step, path };
      const figure = await new Filler(link).whole((filler) => filler.figure(reference));
      if (figure.kind === "gone") return undefined;
      if (figure.kind === "blank") return readingOf({ table: { columns: [], rows: [], total: 0 } });
      if (figure.kind !== "table") return readingOf(figure.kind === "text" ? figure : { error: figure.kind });
      const { columns, total } = figure.table;
      return readingOf({
        table: { columns, total, rows: (await Array.fromAsync(rowsOf(figure, link, comparedRows))).flat() },
      });
    },
  };
}

function shownBy({ id, tool, title, args, show }: RecipeStep): Figure | undefined {
  if (tool === "render_table") return cited(id, [], title);
  if (displays({ tool })) return { label: title, step: id, read: readChart };
  if (!show) return undefined;
  if (tool === "run_js") return cited(id, [], title);
  if (args.dataset) return { label: title, step: id, read: readRows };
  const [whole, first] = [cited(id, ["rows"], title), cited(id, ["sample"], title)];
  const isSmall = (link: Link, step: string) =>
    resolve({ step, path: ["rows"] }, link.thread.peek()).kind !== "broken";
  return { ...whole, read: (link, step) => (isSmall(link, step) ? whole : first).read(link, step) };
}

async function readChart(link: Link, id: string): Promise<Reading | undefined> {
  const { results, steps } = link.thread.peek();
  const model = results[id]?.chart?.model;
  if (model) {
    // A format changes no figure.
    const exact = JSON.stringify([model.scale, model.series], (key, value) =>
      key === "format" ? undefined : value,
    );
    return { exact, words: counted(model.points, "point") };
  }
  return steps.find((step) => step.id === id)?.outcome === "ok"
    ? undefined
    : readingOf({ error: "not drawn" });
}

async function readRows(link: Link, id: string): Promise<Reading | undefined> {
  const thread = link.thread.peek();
  const step = thread.steps.find((step) => step.id === id);
  if (step?.outcome !== "ok") return readingOf({ error: "the query did not succeed" });
  const source = rowsOfQuery(step, thread);
  return source && readingOf({ table: await link.page(source, 0, comparedRows) });
}

function readingOf(filling: Filling): Reading {
  if ("error" in filling) return { exact: "", words: "no figure" };
  if ("text" in filling) return { exact: JSON.stringify(filling.text), words: filling.text.slice(0, 80) };
  return { exact: JSON.stringify(filling.table), words: `a table of ${counted(filling.table.total, "row")}` };
}
