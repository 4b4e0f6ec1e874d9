import {
  type Environment,
  EveryTenant,
  type Investigation,
  type Source,
  type Step,
  tools,
} from "./protocol.gen";
import { someOf } from "./tenant";

/** All the databases of an investigation or a recipe. */
export function sourcesOf(whole: Source & { environments?: Source[] }): [Source, ...Source[]] {
  const { environment, key, conventions, tenants, environments = [] } = whole;
  return [{ environment, key, conventions, tenants }, ...environments];
}

/** The database that a step reads. One that runs in the sandbox has none. */
export function sourceOf(investigation: Investigation, { tool, args }: Step): Source | undefined {
  if (tools[tool]?.runs !== "connector") return undefined;
  const name = args.environment ?? investigation.environment;
  return sourcesOf(investigation).find(({ environment }) => environment === name);
}

/** A step's source in words, where there is more than one that it could be. */
export function creditOf(investigation: Investigation, step: Step): string | undefined {
  const source = investigation.environments && sourceOf(investigation, step);
  return source && spelledOut(source);
}

/** What the key `*` stands for, which depends on the pairing. */
export function everyTenant({ tenants }: Source): string {
  const patterns = tenants?.patterns ?? [];
  return patterns.length === 0 || patterns.includes("*")
    ? "every tenant"
    : `every tenant of ${someOf(patterns)}`;
}

export function spelledOut(source: Source): string {
  const { environment, key } = source;
  if (key === EveryTenant) return `${environment}, ${everyTenant(source)}`;
  return key ? `${environment}, tenant ${key}` : environment;
}

/** Sources in the fewest words, as in "shop + tenants · acme". */
export function placeOf(sources: Source[]): string {
  const keyOf = (key: string) => (key === EveryTenant ? "every tenant" : key);
  return sources
    .map(({ environment, key }) => (key ? `${environment} · ${keyOf(key)}` : environment))
    .join(" + ");
}

export function environmentOf(known: Environment[], source?: Source): Environment | undefined {
  return known.find(({ name }) => name === source?.environment);
}

/** A snippet can mix the rows of all sources, so each must allow it. */
export function allowExport(known: Environment[], sources: Source[]): boolean {
  return sources.every((source) => environmentOf(known, source)?.export);
}
