import { counted, formatCount, listed } from "../values/words";
import type { Environment, Step, TenantProgress } from "./protocol.gen";

const maxNamed = 10;

export function isPattern(key: string): boolean {
  return key.includes("*");
}

export function hasKeyChoice({ catalog, keys = [] }: Environment): boolean {
  return catalog && (keys.length > 1 || keys.some(isPattern));
}

export function defaultKey(environment?: Environment): string {
  if (!environment?.catalog) return "";
  return (hasKeyChoice(environment) ? undefined : environment.keys?.[0]) ?? environment.default_key ?? "";
}

/** Names keys, and counts those past the first few. */
export function someOf(keys: string[]): string {
  const more = keys.length - maxNamed;
  return listed(more > 0 ? [...keys.slice(0, maxNamed), `${formatCount(more)} more`] : keys);
}

/** The tenants that some steps went without. */
export function leftOutOf(steps: Step[]): string[] {
  return [...new Set(steps.flatMap(({ tenants }) => tenants?.left_out ?? []))];
}

export function progressText({ done, of }: TenantProgress): string {
  return `${formatCount(done)} of ${counted(of, "tenant")}`;
}
