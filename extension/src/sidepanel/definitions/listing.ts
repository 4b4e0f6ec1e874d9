import type { Definition, DefinitionTrial } from "../../connector/protocol.gen";
import { counted, formatCount } from "../../values/words";

export function kindOf({ table, metric }: Definition): "table" | "metric" | "word" {
  return table ? "table" : metric ? "metric" : "word";
}

export function isDraft({ name, shared }: Definition): boolean {
  return Boolean(name) && !shared;
}

export function approvedAs(name: string | undefined, all: Definition[]): Definition | undefined {
  return name ? all.find((other) => other.shared && other.name === name) : undefined;
}

/** What waits for a curator, in an order in which it can be approved: tables, metrics, ratios, words. */
export function waiting(all: Definition[]): Definition[] {
  const rank = ({ table, metric }: Definition) => (table ? 0 : !metric ? 3 : metric.ratio ? 2 : 1);
  return all.filter((one) => isDraft(one) || (one.proposed && !one.shared)).sort((a, b) => rank(a) - rank(b));
}

/** A draft that a metric rests on, and that must be approved before it. */
export function awaited({ metric }: Definition, all: Definition[]): Definition | undefined {
  const needs = metric?.ratio ?? [metric?.table];
  return all.find((other) => isDraft(other) && needs.includes(other.name) && !approvedAs(other.name, all));
}

/** Those that have every word of a search. An underscore counts as a space. */
export function matching(search: string, all: Definition[]): Definition[] {
  const plain = (text: string) => text.toLowerCase().replaceAll("_", " ");
  const words = plain(search).split(/\s+/);
  return all.filter(({ name, text, table, metric }) => {
    const whole = plain([name, text, table?.sql, metric?.table, metric?.value, metric?.ratio].join(" "));
    return words.every((word) => whole.includes(word));
  });
}

/** Where it stands, and whose it is. */
export function standingOf(definition: Definition, all: Definition[], user: string): string {
  const { name, shared, proposed, owner, version, by_model } = definition;
  const who = owner === user ? "you" : owner;
  if (!name) return shared ? `Shared by ${who}` : proposed ? `Proposed by ${who}` : "Only for you";
  if (shared) return `Approved, version ${version}`;
  const what = approvedAs(name, all) ? `Change to a ${kindOf(definition)}` : `Draft ${kindOf(definition)}`;
  return by_model ? `${what}, written by the model` : who ? `${what}, by ${who}` : what;
}

/** What running a table proved, a sentence at a time. */
export function findings(key: string[] | undefined, { rows, replaced = [] }: DefinitionTrial): string[] {
  const all = counted(rows, "row");
  return [
    key?.length
      ? `Its key (${key.join(", ")}) was proved unique over ${all}.`
      : `It has ${all}. With no key, nothing proves that no row is repeated.`,
    ...replaced.map(({ name, rows, left_out }) => {
      const whole = `the ${counted(rows, "row")} of ${name}`;
      return left_out < 0
        ? `It has ${formatCount(-left_out)} more than ${whole}. Check that no join repeats a row.`
        : `It leaves out ${left_out ? formatCount(left_out) : "none"} of ${whole}.`;
    }),
  ];
}
