import type { OutlineColumn, OutlineTable } from "../../connector/protocol.gen";
import { bare, type Schema } from "../../ui/code/schema";

const maxStarters = 3;

/** Guesses from names and types, which only suggest a question. */
const roles = {
  time: ({ name, type }) =>
    !/birth|updated|modified|deleted/.test(name) &&
    (/^(date|timestamp)/.test(type) || /(_at|_on|date)$/.test(name)),
  amount: ({ name, type }) =>
    /int|dec|num|money|real|double|float/.test(type) &&
    /(^|_)(total|amount|revenue|sales|freight)($|_)/.test(name),
  group: ({ name, type }) =>
    type === "enum" || /(^|_)(status|state|category|segment|type|plan|channel|region|country)$/.test(name),
} satisfies Record<string, (column: OutlineColumn) => boolean>;

/** A few questions that this database can answer, as far as its names tell. */
export function startersFor(schema: Schema): string[] {
  const described = schema.tables.map((table) => describe(table, schema)).sort((a, b) => b.weight - a.weight);
  const timed = described.find(({ time }) => time);
  const owned = described.find(({ parent }) => parent);
  const grouped = described.find(({ group }) => group);
  const first = described[0];
  return [
    timed &&
      (timed.amount
        ? `How has the ${timed.amount} of ${timed.things} changed month by month?`
        : `How many ${timed.things} were there each month?`),
    owned && `Which ${owned.parent} have the most ${owned.things}?`,
    grouped && `How many ${grouped.things} are there in each ${grouped.group}?`,
    first && `What can I learn from the ${first.things}?`,
  ]
    .filter((question) => question !== undefined)
    .slice(0, maxStarters);
}

function describe({ name, columns = [] }: OutlineTable, schema: Schema) {
  const plain = columns.map(({ name, type }) => ({ name: snake(name), type }));
  const [time, amount, group] = [roles.time, roles.amount, roles.group].map((role) => {
    const found = plain.find(role);
    return found && words(found.name);
  });
  const parents = plain.flatMap((column) => {
    if (!column.name.endsWith("_id")) return [];
    const stem = column.name.slice(0, -3);
    const table = [`${stem}s`, `${stem}es`, `${stem.slice(0, -1)}ies`, stem]
      .map((one) => schema.table(one))
      .find(Boolean);
    return table && table.name !== name ? [things(table.name)] : [];
  });
  const weight = (time ? 2 : 0) + (amount ? 3 : 0) + Math.min(parents.length, 2);
  return { things: things(name), time, amount, group, parent: parents[0], weight };
}

function snake(name: string): string {
  return bare(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, "_"));
}

function words(name: string): string {
  return name.replaceAll("_", " ");
}

/** A table's rows, as in "order lines" or "invoice records". */
function things(table: string): string {
  const noun = words(snake(table.slice(table.lastIndexOf(".") + 1)));
  return noun.endsWith("s") ? noun : `${noun} records`;
}
