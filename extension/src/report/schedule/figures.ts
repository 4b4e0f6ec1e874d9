import { totalsOf } from "../../connector/measured";
import type { Recipe, Step } from "../../connector/protocol.gen";
import { displays, queries } from "../../connector/tools";
import { roundingOf } from "../../document/cards";
import { type Filler, referenceTo } from "../../document/filler";
import { knownOf } from "../../document/present";
import { defaultLocale } from "../../values/locale";
import { type Look, lookOf } from "../../values/looks";
import type { Path } from "../../values/path";
import { findReferences } from "../../values/references";
import { decode, isAbsent, isNumeric } from "../../values/tagged";
import { plainText } from "../../values/text";

/** A figure that an alert can compare. */
export interface Watchable {
  /** As a condition reads it: `s1.rows[0].revenue`. */
  path: string;
  label: string;
  format?: string;
  /** What it is in the run on the page, and how numbers are written there. */
  shown?: string;
  locale?: string;
}

type Place = { path: Path } & Partial<Pick<Look, "label" | "format" | "declared">>;

const maxOfOneStep = 50;

/** The numbers of a run that stand alone, its cards first. One row among several may be another in the next run. */
export function watchablesOf({ blocks }: Recipe, filler: Filler): Watchable[] {
  const cited = blocks.flatMap(({ text = "" }) => findReferences(text));
  const steps = filler.thread.steps.filter(({ outcome }) => outcome === "ok");
  const found: Watchable[] = [];
  for (const step of [...steps.filter(displays), ...steps.filter((step) => !displays(step))]) {
    for (const { path, label = step.title, declared, ...place } of placesIn(step, filler).slice(
      0,
      maxOfOneStep,
    )) {
      const bare = filler.figure(referenceTo(step.id, path));
      if (bare.kind !== "text") continue;
      const mayBeNumber = !declared || ["integer", "decimal", "float"].includes(declared.type);
      if (!isNumeric(bare.value) && !(isAbsent(bare.value) && mayBeNumber)) continue;
      const inText = cited.find((one) => one.step === step.id && one.path.join() === path.join())?.format;
      const format = [place.format, inText].find((one) =>
        /^(number|money|percent|change|duration)/.test(one ?? ""),
      );
      const shown = figureText(filler, step.id, path, format);
      const namesake = found.find((one) => one.label === label);
      // A card repeats the figure of its query.
      if (namesake && namesake.shown === shown && !displays(step) && isShownBy(step, steps)) continue;
      const locale = step.conventions?.locale ?? defaultLocale;
      const name = namesake ? `${label} in ${step.title}` : label;
      found.push({ path: conditionPath(step.id, path), label: name, format, shown, locale });
    }
  }
  return found;
}

/** A figure as an alert says it. With no format, it reads as on a card. */
export function figureText(filler: Filler, step: string, path: Path, format?: string): string | undefined {
  const bare = filler.figure(referenceTo(step, path));
  if (bare.kind !== "text") return undefined;
  const figure = filler.figure(referenceTo(step, path, format || roundingOf(bare.value) || "number"));
  return figure.kind === "text" ? figure.text : undefined;
}

function isShownBy({ args: { dataset } }: Step, steps: Step[]): boolean {
  return steps.some((step) => displays(step) && step.args.dataset === dataset);
}

function placesIn(step: Step, filler: Filler): Place[] {
  const { results } = filler.thread;
  const under = (start: Path, columns: string[]) =>
    columns.map((column) => ({ ...lookOf(knownOf(column, step), []), path: [...start, column] }));
  if (displays(step)) {
    const figure = filler.figure(referenceTo(step.id));
    if (figure.kind !== "table" || figure.table.total > 1 || step.args.pivot) return [];
    return figure.table.looks.map((look) => ({ ...look, path: [0, look.column] }));
  }
  if (queries(step)) {
    const count = { path: ["row_count"], label: `The number of rows in “${step.title}”` };
    const isSplit = Boolean(step.args.every || step.args.by?.length);
    const columns = step.header?.columns ?? [];
    if (!isSplit && (step.rows ?? 0) <= 1) return [...under(["rows", 0], columns), count];
    const metrics = Object.keys(step.measured?.metrics ?? {});
    return [...under(["totals", 0], totalsOf(step, results)?.length === 1 ? metrics : []), count];
  }
  const value = decode(results[step.id]?.value ?? null);
  if (value.kind === "number") return [{ path: [] }];
  return value.kind === "object"
    ? under(
        [],
        value.fields.map(([key]) => plainText(key)),
      )
    : [];
}

function conditionPath(step: string, path: Path): string {
  const part = (key: string | number) =>
    /^[a-z_]\w*$/i.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return step + path.map(part).join("");
}
