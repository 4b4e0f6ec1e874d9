import type { Environment } from "./protocol.gen";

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
