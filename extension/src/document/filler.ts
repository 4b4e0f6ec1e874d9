import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Step } from "../connector/protocol.gen";
import { readsCode } from "../connector/tools";
import type { Link, LiveResult, LiveThread, TableSource } from "../offscreen/link";
import { bareText, fill } from "../values/fill";
import { type Path, pathText } from "../values/path";
import { findBlanks, type PeriodReference, type Reference } from "../values/references";
import { firstCount, maxPickedRows } from "../values/selectors";
import type { Page } from "../values/table";
import type { Tagged } from "../values/tagged";
import { plainText } from "../values/text";
import { cardsOf } from "./cards";
import { citedCode } from "./code";
import type { Content, Figure, Node, Origin, Prose } from "./document";
import { asRedrawn } from "./editions";
import { marksOf, type Place } from "./marks";
import { nodesOf } from "./nodes";
import { knownOf, nameAt, type Presented, present, wholeRows } from "./present";
import { readLarge } from "./read";
import { type Citation, resolve } from "./resolve";

const settledParts = ["investigation", "entries", "steps", "results", "kept", "datasets"] as const;

/** What a document is made from. A streamed word or a count of rows so far changes none of it. */
export type Settled = Pick<LiveThread, (typeof settledParts)[number]>;

/** Which steps fill a text. */
export interface Reading {
  /** The step that stands for each that is cited. One that is not here stands for itself. */
  steps?: Record<string, string>;
  /** The step whose words fill `{{period}}`, as the text would cite it. */
  periodStep?: string;
}

interface Filled {
  step?: Step;
  result?: LiveResult;
  figure: Figure;
}

/**
 * Fills the figures of one link's documents. A figure keeps its identity until its step changes, so that a page
 * need not draw it again. One that must be read from the sandbox is waiting at first, and signals when it has come.
 */
export class Filler {
  readonly #thread: ReadonlySignal<Settled>;
  readonly #filled = new Map<string, Filled>();
  readonly #nodes = new Map<string, Node[]>();
  readonly #reads = new Set<Promise<void>>();
  readonly #arrivals = signal(0);

  constructor(readonly link: Link) {
    const parts = settledParts.map((name) => computed(() => link.thread.value[name]));
    this.#thread = computed(
      () => Object.fromEntries(settledParts.map((name, at) => [name, parts[at]?.value])) as Settled,
    );
  }

  get thread(): Settled {
    return this.#thread.value;
  }

  /** Builds something once no figure of it is still on its way from the sandbox. */
  async whole<T>(build: (filler: Filler) => T): Promise<T> {
    for (;;) {
      const built = build(this);
      if (this.#reads.size === 0) return built;
      await Promise.all(this.#reads);
    }
  }

  /** A text that will be asked for again. */
  prose(text: string, reading: Reading = {}): Prose {
    const nodes = this.#nodes.get(text) ?? nodesOf(text);
    this.#nodes.set(text, nodes);
    return { kind: "prose", nodes, figures: this.figuresIn(text, reading) };
  }

  figuresIn(text: string, reading: Reading): Figure[] {
    return findBlanks(text).map((blank) =>
      "words" in blank ? this.#period(blank, reading) : this.figure(blank, reading),
    );
  }

  figure(written: Omit<Reference, "start">, { steps }: Reading = {}, label?: string): Figure {
    const id = steps?.[written.step] ?? written.step;
    const citation = { ...written, step: asRedrawn(id, this.thread.steps)?.id ?? id };
    const origin = {
      reference: written.text,
      label: label ?? pathText(written.step, written.path),
      step: citation.step,
    };
    return this.#once(origin, { path: written.path, format: written.format }, () => this.#content(citation));
  }

  /** A query's own rows. */
  rows(origin: Origin, source: TableSource): Figure {
    // A snippet can change how a dataset is read, so after one only the rows as they were fetched are the query's own.
    const isOwn = "query" in source || !this.thread.steps.some(({ tool }) => tool === "run_js");
    return this.#once(origin, { path: isOwn ? ["rows"] : [], source }, () =>
      this.link.page(source, 0, wholeRows).then(
        (page) => ({ kind: "table", table: present(page, source, this.#thread.peek()), source }),
        () => ({ kind: "broken", reason: `the rows of step ${origin.step} have left memory` }),
      ),
    );
  }

  #period({ text, words }: PeriodReference, { steps, periodStep = "" }: Reading): Figure {
    const id = steps?.[periodStep] ?? periodStep;
    return this.#once({ reference: text, label: text.replace(/\W/g, ""), step: id }, undefined, (step) => {
      const value = step?.period_words?.[words];
      if (value) return { kind: "text", text: value, value };
      return step && step.state !== "ended"
        ? { kind: "waiting" }
        : { kind: "broken", reason: "no step was given a period" };
    });
  }

  /** A period's words have no place in a result, and so no mark. */
  #once(
    origin: Origin,
    place: (Place & { source?: TableSource }) | undefined,
    make: (step?: Step) => Content | Promise<Content>,
  ): Figure {
    void this.#arrivals.value;
    const { steps, results } = this.thread;
    const [step, result] = [steps.find(({ id }) => id === origin.step), results[origin.step]];
    const key = JSON.stringify([origin, place]);
    const known = this.#filled.get(key);
    if (known && known.step === step && known.result === result) return known.figure;

    const figureOf = (content: Content): Figure => ({
      ...origin,
      stepTitle: step?.title,
      marks: place && step && marksOf(content, place, step, { steps, results }),
      ...content,
    });
    const content = make(step);
    const filled = {
      step,
      result,
      figure: figureOf(content instanceof Promise ? { kind: "waiting" } : content),
    };
    this.#filled.set(key, filled);
    if (content instanceof Promise) {
      const read = content.then((arrived) => {
        filled.figure = figureOf(arrived);
        this.#reads.delete(read);
        this.#arrivals.value++;
      });
      this.#reads.add(read);
    }
    return filled.figure;
  }

  #content(citation: Citation): Content | Promise<Content> {
    const step = this.thread.steps.find(({ id }) => id === citation.step);
    if (step?.outcome === "ok" && readsCode(step)) return citedCode(citation, step);
    const found = resolve(citation, this.thread);
    switch (found.kind) {
      case "chart":
        return found.chart ? { kind: "chart", chart: found.chart } : { kind: "blank" };
      case "value":
        return this.#ofValue({ ...citation, path: found.path ?? citation.path }, found.step, found.value);
      case "large":
        return this.#ofLarge(citation, found.step);
      default:
        return found;
    }
  }

  async #ofLarge(citation: Citation, step: Step): Promise<Content> {
    const count = firstCount(citation.format);
    const read = await readLarge(
      citation,
      this.link,
      count ?? (citation.format === "choices" ? maxPickedRows : wholeRows),
    );
    if ("error" in read) return { kind: "broken", reason: read.error };
    if ("value" in read) return this.#ofValue(citation, step, read.value);
    return this.#ofPage(citation, {
      ...read.page,
      total: Math.min(read.page.total, count ?? read.page.total),
    });
  }

  #ofValue(citation: Citation, step: Step, value: Tagged): Content {
    if (this.#isOwnTable(citation) && Array.isArray(value) && value.length === 0)
      return this.#ofPage(citation, { columns: [], rows: [], total: 0 });
    const filling = fill(citation, value, knownOf(nameAt(citation.path), step), wholeRows);
    if ("error" in filling) return { kind: "broken", reason: filling.error };
    return "text" in filling
      ? { kind: "text", text: filling.text, value }
      : this.#ofPage(citation, filling.table);
  }

  #ofPage(citation: Citation, page: Page): Content {
    const own = this.#isOwnTable(citation);
    const source = { step: citation.step, path: citation.path };
    const thread = this.#thread.peek();
    const table = withTimesWorded(
      present(page, source, thread),
      thread.steps.find(({ id }) => id === citation.step),
    );
    const cards = own ? cardsOf(table, citation.step, thread) : undefined;
    return { kind: "table", table, source, own, cards, choices: citation.format === "choices" };
  }

  #isOwnTable({ step, path }: Citation): boolean {
    return path.length === 0 && Boolean(this.#thread.peek().results[step]?.layout);
  }
}

/** An object's values share a column whatever they are, so a time among numbers is worded under its own key. */
function withTimesWorded(table: Presented, step?: Step): Presented {
  if (table.columns.join() !== "key,value" || table.looks[1]?.holds === "times") return table;
  const rows = table.rows.map(([key = null, value = null]) => {
    const text = bareText(value, knownOf(plainText(key), step));
    return [key, text === plainText(value) ? value : text];
  });
  return { ...table, rows };
}

/** A reference that no text holds, to all or part of a step's result. */
export function referenceTo(step: string, path: Path = [], format?: string): Omit<Reference, "start"> {
  const text = `{{${step}${path.map((key) => `[${JSON.stringify(key)}]`).join("")}}}`;
  return { text, step, path, format };
}
