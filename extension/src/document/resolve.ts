import type { DrawnChart } from "../charts/chart";
import { MaxDirectRows, MaxSampleRows, type Step, tools } from "../connector/protocol.gen";
import { displays, fetches } from "../connector/tools";
import type { LiveThread } from "../offscreen/link";
import { follow, type Path, walk } from "../values/path";
import type { Reference } from "../values/references";
import { firstCount } from "../values/selectors";
import { decode, type Tagged } from "../values/tagged";
import { counted } from "../values/words";

export type Known = Pick<LiveThread, "steps" | "results">;

/** A reference, wherever it was written. */
export type Citation = Pick<Reference, "step" | "path" | "format" | "error">;

export type Resolution =
  /** `path` is where the value was found, if not at the reference's own. */
  | { kind: "value"; step: Step; value: Tagged; path?: Path }
  /** In the sandbox, but too large to have come with the result: see `readLarge`. */
  | { kind: "large"; step: Step }
  /** One that had no rows to draw has no `chart`. */
  | { kind: "chart"; step: Step; chart?: DrawnChart }
  /** It was withheld from the model, so it was never stored, and the panel has closed since. */
  | { kind: "gone"; noun?: string }
  | { kind: "waiting" }
  | { kind: "broken"; reason: string };

/** Finds a reference's value in the very step that it names. `inEdition` points it at another run first. */
export function resolve({ step: id, path, format, error }: Citation, { steps, results }: Known): Resolution {
  const broken = (reason: string): Resolution => ({ kind: "broken", reason });
  if (error) return broken(error);
  const step = steps.find((step) => step.id === id);
  if (!step) return broken(`there is no step ${id}`);
  if (step.state !== "ended") return { kind: "waiting" };
  if (step.outcome === "skipped") return broken(`step ${id} was skipped`);
  if (step.outcome !== "ok") return broken(`step ${id} did not succeed`);

  const { chart, blank } = results[id] ?? {};
  if (chart || blank)
    return path.length === 0 ? { kind: "chart", step, chart } : broken(`step ${id} is a chart`);
  const live = results[id]?.value;
  // What was stored of a withheld value is only some of its keys.
  const whole = live === undefined && (path.length > 0 || !step.withheld) ? step.value : live;
  const value =
    whole === undefined ? undefined : fetches(step) ? ofQuery(whole, path, step) : follow(whole, path);
  if (value !== undefined) {
    return decode(value).kind === "large" ? { kind: "large", step } : { kind: "value", step, value };
  }
  const sample = fetches(step) && path.join() === "rows" ? walk(whole ?? null, ["sample"]) : undefined;
  if (Array.isArray(sample) && sample.length >= (firstCount(format) ?? Number.POSITIVE_INFINITY)) {
    return { kind: "value", step, value: sample, path: ["sample"] };
  }
  if (live === undefined && step.withheld) {
    const isWhole = displays(step) && path.length === 0;
    return { kind: "gone", noun: isWhole ? tools[step.tool]?.noun : undefined };
  }
  return path[0] === "rows" && whole !== undefined && walk(whole, ["sample"])
    ? broken(
        `step ${id} has ${counted(step.rows ?? 0, "row")}, and text can cite only a small result of up to ${MaxDirectRows}`,
      )
    : broken(`step ${id} has no such value`);
}

/** A result has `rows` or a `sample` by its size, which changes from run to run. Their first rows are the same. */
function ofQuery(whole: Tagged, path: Path, { rows }: Step): Tagged | undefined {
  const [key, ...rest] = path;
  const direct = follow(whole, path);
  if (direct !== undefined || (key !== "rows" && key !== "sample")) return direct;
  if (path.join() === "rows,length") return rows;
  const indexed = /^\d+$/.test(String(rest[0]));
  if (rows === 0 && indexed) return null;
  const other = walk(whole, [key === "rows" ? "sample" : "rows"]);
  if (!Array.isArray(other) || (key === "rows" && !indexed)) return undefined;
  return follow(other.slice(0, MaxSampleRows), rest);
}
