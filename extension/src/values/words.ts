/** Counts, sizes, times and names as the pages word them. */
import { amountText } from "./locale";

export function formatCount(count: number, locale?: string): string {
  return amountText(String(count), locale);
}

/** "1 row", "1,200 rows". */
export function counted(count: number, noun: string, locale?: string): string {
  return `${formatCount(count, locale)} ${noun}${count === 1 ? "" : "s"}`;
}

/** "a", "a and b", "a, b and c". */
export function listed(names: string[]): string {
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");
}

/** In thousands, as the configuration counts them. */
export function formatBytes(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  const [size, unit] = bytes < 999_950 ? [bytes / 1e3, "KB"] : [bytes / 1e6, "MB"];
  return `${Number(size.toFixed(1))} ${unit}`;
}

export function formatElapsed(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.floor(ms))} ms`;
  if (ms < 60_000) return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** A moment in the browser's zone and language, with the year unless it is this one. */
export function formatMoment(iso: string): string {
  const moment = new Date(iso);
  return moment.toLocaleString(undefined, {
    year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

/** "min_total" as "Min total". */
export function spoken(name: string): string {
  const words = name
    .replaceAll("_", " ")
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
