import { ExactDecimal } from "../exact/decimal";
import type { Snippet } from "../messages";

/** Gives a report's snippets `params`. The global inherits it, so a variable or dataset of that name hides it. */
export function provideParams({ params, numbers = [], nulls = [] }: Snippet): void {
  if (!params) return;
  const values = Object.entries(params).map(([name, text]) => [
    name,
    nulls.includes(name) ? null : numbers.includes(name) ? numberOf(text) : text,
  ]);
  const value = Object.freeze(Object.fromEntries(values));
  Object.defineProperty(Object.getPrototypeOf(globalThis), "params", {
    value,
    writable: true,
    configurable: true,
  });
}

/** As in a query's rows, a number that a double would change is an exact decimal. */
function numberOf(text: string): number | ExactDecimal {
  const [exact, double] = [new ExactDecimal(text), Number(text)];
  return Number.isFinite(double) && exact.eq(double) ? double : exact;
}
