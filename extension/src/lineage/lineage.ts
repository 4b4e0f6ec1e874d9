/**
 * Which steps a result rests on. It goes by the names that steps spell, so it reads no data, decides no
 * figure, and works on a stored thread that has no sandbox.
 */
import type { Step } from "../connector/protocol.gen";
import { displays, fetches } from "../connector/tools";
import { type Names, namesIn } from "./names";

/** What a name in the sandbox stands for: a value that some steps made, or a function that reads other names. */
interface Binding {
  steps: Step[];
  reads?: Set<string>;
}

const lineages = new WeakMap<Step[], Map<string, Step[]>>();
const parsed = new WeakMap<Step, Names>();

/** A step, after all those that it was computed from. */
export function lineageOf(id: string, steps: Step[]): Step[] {
  const known = lineages.get(steps) ?? trace(steps);
  lineages.set(steps, known);
  return known.get(id) ?? [];
}

/** The steps that a dataset rests on, as it is after all of them. */
export function lineageOfDataset(dataset: string, steps: Step[]): Step[] {
  const shown = { id: "", tool: "render_table", args: { dataset } } as Step;
  return lineageOf(shown.id, [...steps, shown]).slice(0, -1);
}

function trace(steps: Step[]): Map<string, Step[]> {
  const found = new Map<string, Step[]>();
  const bound = new Map<string, Binding>();
  for (const step of steps) {
    if (step.fresh) bound.clear();
    const { dataset = "" } = step.args;
    // A snippet that threw keeps what it had set.
    const ran = step.outcome === "ok" || step.outcome === "failed";
    const names = step.tool === "run_js" && ran ? namesOf(step) : undefined;
    const reads = reached(names?.reads ?? (displays(step) ? [dataset] : []), bound);
    const lineage = [...new Set(reads.flatMap((name) => bound.get(name)?.steps ?? [])), step];
    found.set(step.id, lineage);

    if (fetches(step) && dataset && ran) bound.set(dataset, { steps: lineage });
    if (!names) continue;
    const changed = names.changes ? reads.filter((name) => bound.has(name) && !bound.get(name)?.reads) : [];
    for (const name of [...changed, ...names.sets]) bound.set(name, { steps: lineage });
    for (const [name, reads] of names.functions) bound.set(name, { steps: [step], reads });
  }
  return found;
}

/** These names, and those that the functions among them read. */
function reached(names: Iterable<string>, bound: Map<string, Binding>): string[] {
  const all = new Set(names);
  for (const name of all) for (const other of bound.get(name)?.reads ?? []) all.add(other);
  return [...all];
}

export function namesOf(step: Step): Names {
  const names = parsed.get(step) ?? namesIn(step.args.code ?? "");
  parsed.set(step, names);
  return names;
}
