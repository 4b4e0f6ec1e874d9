import type { RecipeStep, Step } from "../connector/protocol.gen";
import { displays, fetches } from "../connector/tools";
import type { Path } from "../values/path";
import { decode, isNumeric, type Tagged, tagOf } from "../values/tagged";
import { plainText } from "../values/text";
import { counted, spoken } from "../values/words";
import type { Figure, Result, Shown } from "./document";
import { failsAsBefore } from "./editions";
import { type Filler, referenceTo } from "./filler";
import { resolve } from "./resolve";
import { cautionAbout, rowsOfQuery } from "./rows";
import { brokeOff, hasFailed, reasonOf } from "./verdict";

/** An object with more keys than this is a table, not a row of figures. */
const maxCards = 12;

interface Place {
  asked: RecipeStep;
  step: Step;
  running: boolean;
  /** Whether a query found no rows, and none failed. */
  afterEmpty: boolean;
  /** Its result has a place of its own on the page. */
  visible: boolean;
}

/** A report's step in its place: its result if that is shown, and its failure whether or not. */
export function resultOf(place: Place, filler: Filler): Result | undefined {
  const shows = shownBy(place, filler);
  return (
    shows && {
      kind: "result",
      step: place.step.id,
      title: place.asked.title,
      outcome: place.step.outcome,
      shows,
    }
  );
}

function shownBy(place: Place, filler: Filler): Shown | undefined {
  const { asked, step, running, visible } = place;
  const ifVisible = (shown: Shown) => (visible ? shown : undefined);
  if (failsAsBefore(step)) return undefined;
  if (step.outcome === "skipped") return ifVisible({ kind: "remark", text: step.error ?? "" });
  if (hasFailed(step)) return failureOf(place, reasonOf(step, filler.thread));
  if (!step.outcome && !running) return ifVisible({ kind: "remark", text: brokeOff });
  // Rows are read from the sandbox, which is busy until the run ends.
  if (!step.outcome || (visible && running && fetches(step) && step.args.dataset))
    return visible || step.state === "running" ? { kind: "working" } : undefined;
  if (!visible) return undefined;

  const part: Part = (path, format, label = asked.title) =>
    filler.figure(referenceTo(asked.id, path, format), { steps: { [asked.id]: step.id } }, label);
  if (displays(step)) return { kind: "figure", figure: part([]) };
  const found = resolve({ step: step.id, path: fetches(step) ? ["rows"] : [] }, filler.thread);
  if (!fetches(step))
    return found.kind === "value" ? snippetValue(found.value, part) : { kind: "figure", figure: part([]) };

  const source = rowsOfQuery(step, filler.thread);
  if (source) {
    const origin = { reference: referenceTo(asked.id, ["rows"]).text, label: asked.title, step: step.id };
    return { kind: "figure", figure: filler.rows(origin, source), caution: cautionAbout(source) };
  }
  if (found.kind !== "broken") return { kind: "figure", figure: part(["rows"]) };
  const caption = `These are the first of ${counted(step.rows ?? 0, "row", step.conventions?.locale)}. To see them all, give the query a dataset of its own.`;
  return { kind: "figure", figure: part(["sample"]), caption };
}

type Part = (path: Path, format?: string, label?: string) => Figure;

function failureOf({ step: { id, tool, outcome }, afterEmpty }: Place, detail?: string): Shown {
  if (outcome === "failed" && afterEmpty && tool === "run_js")
    return { kind: "remark", text: "This could not be computed, and a query found no rows.", detail };
  const ending = outcome === "failed" ? "failed" : outcome === "ok" ? "has changed" : "did not finish";
  return { kind: "failure", text: `Step ${id} ${ending}`, detail };
}

/** An object's single values come first, and then its tables. A definition or a loop has no value to show. */
function snippetValue(value: Tagged, part: Part): Shown | undefined {
  if (tagOf(value)?.tag === "$undefined") return undefined;
  const decoded = decode(value);
  if (decoded.kind !== "object" || decoded.fields.length > maxCards)
    return { kind: "figure", figure: part([]) };
  const entries = decoded.fields.map(([field, member]) => {
    const [key, name] = [plainText(field), spoken(plainText(field))];
    return {
      name,
      card: isSingle(member),
      figure: part([key], isAmount(name, member) ? "number" : undefined, name),
    };
  });
  return { kind: "figures", entries: entries.sort((a, b) => Number(b.card) - Number(a.card)) };
}

function isSingle(value: Tagged): boolean {
  const decoded = decode(value);
  return "text" in decoded && decoded.kind !== "large";
}

/** Whether a figure reads better with its thousands marked, as a year or an id does not. */
function isAmount(name: string, value: Tagged): boolean {
  return isNumeric(value) && /^-?\d{5}/.test(plainText(value)) && !/\bid$/i.test(name);
}
