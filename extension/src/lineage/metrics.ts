/** Which metrics a column may hold, whatever snippets have called it. In doubt it holds more, so this may only refuse a sum. */
import { whyNotAdded } from "../connector/measured";
import type { Step } from "../connector/protocol.gen";
import { isConverted } from "../sandbox/tables/currencies";
import { namesOf } from "./lineage";
import { anyKey } from "./names";

export interface Held {
  /** The measure's column. */
  metric: string;
  /** Why its groups do not add up, if they do not. */
  reason?: string;
  /** The columns that it is never added across. */
  per: string[];
}

/** Code that goes through a row's keys need spell none of them. */
const listsKeys = /\bObject\.(entries|values|keys|getOwn)|\bReflect\b|\bstringify\b|\bfor\s*\([\w\s]*\bin\b/;

export function metricsIn(column: string, lineage: Step[]): Held[] {
  const measures = lineage.filter(({ tool }) => tool === "measure");
  if (measures.length === 0) return [];
  const snippets = lineage.filter(({ tool }) => tool === "run_js");
  const writes = snippets.flatMap((step) => namesOf(step).writes);
  const known = new Set([
    ...lineage.flatMap(({ header }) => header?.columns ?? []),
    ...writes.map(([key]) => key),
  ]);
  const keys = new Set([column]);
  for (const key of keys) {
    if (!known.has(key)) keys.add(anyKey);
    for (const [to, from] of writes)
      if (to === key || to === anyKey) for (const other of from) keys.add(other);
  }
  // A change's name may be put together from its metric's.
  const mayBeRead = (metric: string) =>
    snippets.some(
      ({ args: { code = "" } }) =>
        listsKeys.test(code) || code.includes(metric.replace(/.*(?=_change$)/, "")),
    );
  return measures.flatMap((measure) => {
    const { metrics = {}, per = [] } = measure.measured ?? {};
    return Object.keys(metrics)
      .filter((metric) => keys.has(metric) || (keys.has(anyKey) && mayBeRead(metric)))
      .map((metric) => ({
        metric,
        reason: whyNotAdded(measure, metric),
        per: metric !== column && isConverted(column) ? [] : per,
      }));
  });
}
