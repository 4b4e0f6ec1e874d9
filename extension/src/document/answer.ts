import { type Entry, RememberCommand, type Step } from "../connector/protocol.gen";
import { displays, isLookUp } from "../connector/tools";
import { lineageOf } from "../lineage/lineage";
import { findReferences } from "../values/references";
import { sourceFacts } from "./byline";
import { type Fact, figuresOf, type Prose, type RunDocument, type Warning } from "./document";
import { asRedrawn, citedIn, type Edition, originOf } from "./editions";
import type { Filler, Settled } from "./filler";
import { notesAbove } from "./notes";
import { withOwnNumbers } from "./numbers";
import { proseText } from "./text";
import { verdictOf } from "./verdict";

const offerLine = new RegExp(`^[ \\t]*\`?${RememberCommand} (.*)$`, "gm");
const maxTitleLength = 200;

/** Parts an answer from the definitions that it offers to keep. */
export function splitOffers(text: string): { prose: string; offers: string[] } {
  const offers = Array.from(text.matchAll(offerLine), ([, offer = ""]) => offer.trim().replace(/`$/, ""));
  return { prose: text.replace(offerLine, ""), offers };
}

export interface Answered {
  answer: Entry;
  /** Without one, each figure comes from the step that it names. */
  edition?: Edition;
  superseded?: boolean;
}

/** An answer with the figures of one run, and with its turn's charts and tables whether or not it placed them. */
export function answerDocument({ answer, edition, superseded }: Answered, filler: Filler): RunDocument {
  const { thread } = filler;
  const { investigation, entries } = thread;
  const text = splitOffers(answer.text).prose;
  const question = entries.findLast(({ kind, seq }) => kind === "question" && seq < answer.seq);
  const placed = citedIn([text], thread.steps);
  const unplaced = displaysOfTurn(answer, question, thread).filter(({ id }) => !placed.has(id));
  // An answer that cites nothing has no edition of its own, and goes with the latest run of its charts.
  const latest =
    placed.size === 0 &&
    thread.steps.findLast((step) => step.recomputes && !step.redraws && step.recomputes === unplaced[0]?.id);
  const entry = (latest && entries[latest.entry - 1]) || edition?.entry || answer;
  const steps = stepsUntil(entry, thread);
  const standIns = unplaced.map(({ id }) => [id, steps.find((step) => originOf(step) === id)?.id ?? id]);

  const isRemark = thread.steps.some((step) => step.entry === answer.seq);
  const periodStep =
    answer.period_step ??
    (isRemark ? latestPeriodStep(thread.steps.filter((step) => step.entry <= answer.seq)) : undefined);
  const reading = { steps: { ...edition?.steps, ...Object.fromEntries(standIns) }, periodStep };
  const prose = withOwnNumbers(filler.prose(text, reading), answer.own_numbers);
  const others = unplaced.map(({ id }) => `{{${id}}}`).join("\n\n");
  const blocks: Prose[] = others ? [prose, { ...filler.prose(others, reading), unplaced: true }] : [prose];

  const figures = figuresOf({ blocks });
  const shown = new Set(figures.map(({ step }) => step));
  const period = thread.steps.find(({ id }) => id === periodStep)?.period_words?.period;
  const restsOn = figures.flatMap(({ reference, step }) =>
    findReferences(reference).length > 0 ? lineageOf(step, thread.steps) : [],
  );
  const notes = notesAbove(restsOn, figures, thread);
  const warnings = [superseded && "Superseded: a step has been edited since.", notes.join("\n")];
  const heading = headingOf(prose);
  return {
    title:
      heading || (question && question.text.length <= maxTitleLength ? question.text : investigation.title),
    titleFrom: heading ? "heading" : "question",
    investigation,
    at: entry.at,
    facts: [
      ...sourceFacts(investigation, steps, restsOn),
      ...(period ? [["Period", period] satisfies Fact] : []),
    ],
    warnings: warnings.flatMap((text): Warning[] => (text ? [{ tone: "warning", text }] : [])),
    blocks,
    steps,
    // A step that the agent tried and did without is not needed, and one that is being run again has yet to be judged.
    verdict: verdictOf(
      thread.steps.filter(({ id, outcome }) => outcome && shown.has(id)),
      figures,
      thread,
    ),
  };
}

/** What fills `{{period}}` before the connector has said: while a reply streams, and in a remark between steps. */
export function latestPeriodStep(steps: Step[]): string | undefined {
  return steps.findLast((step) => step.period_words)?.id;
}

function headingOf(prose: Prose): string | undefined {
  const [first] = prose.nodes;
  const isHeading = typeof first === "object" && "tag" in first && (first.tag === "h2" || first.tag === "h3");
  return isHeading ? proseText({ ...prose, nodes: [first] }) : undefined;
}

function displaysOfTurn(answer: Entry, question: Entry | undefined, { entries, steps }: Settled): Step[] {
  // An outside agent's turn has no question, and begins after its last answer.
  const lastSaved = entries.findLast(
    ({ kind, seq }, at) => kind === "reply" && seq < answer.seq && entries[at - 1]?.kind === "outside",
  );
  const start = Math.max(question?.seq ?? 0, lastSaved?.seq ?? 0);
  return steps.filter(
    (step) => displays(step) && step.outcome === "ok" && step.entry > start && step.entry < answer.seq,
  );
}

/** The latest run of each step that had run by then. */
function stepsUntil({ seq }: Entry, { steps }: Settled): Step[] {
  const ran = steps.filter((step) => step.entry <= seq && !isLookUp(step) && !step.redraws);
  const latest = [...new Map(ran.map((step) => [originOf(step), step])).values()];
  return latest
    .filter((step) => step.outcome === "ok" || step.tool === "run_js" || displays(step))
    .map((step) => asRedrawn(step.id, steps) ?? step);
}
