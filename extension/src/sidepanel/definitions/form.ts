import {
  type Definition,
  type DefinitionDraft,
  MaxDefinitionNameLength,
  type Source,
  type Step,
} from "../../connector/protocol.gen";

const blank = {
  name: "",
  text: "",
  sql: "",
  rowKey: "",
  time: "",
  replaces: "",
  table: "",
  value: "",
  numerator: "",
  denominator: "",
  format: "",
  per: "",
};

export type Fields = typeof blank;

/** A table or metric as it is typed. It holds the fields of every kind, so that changing the kind loses nothing. */
export interface Form extends Fields, Source {
  kind: "table" | "metric" | "ratio";
  /** The stored draft that saving replaces. */
  id?: string;
  /** It changes an approved one, whose name and kind must stay. */
  revises?: boolean;
  /** The answer's query that it began as. */
  query?: string;
  /** The user has typed in it. */
  touched?: boolean;
}

export function newForm(kind: Form["kind"], source: Source): Form {
  return { ...blank, ...source, kind };
}

export function formOf({ id, shared, name = "", text, table, metric }: Definition, source: Source): Form {
  const [numerator = "", denominator = ""] = metric?.ratio ?? [];
  return {
    ...newForm(table ? "table" : numerator ? "ratio" : "metric", source),
    ...(shared ? { revises: true } : { id }),
    name,
    text,
    sql: table?.sql ?? "",
    rowKey: table?.key?.join(", ") ?? "",
    time: table?.time ?? "",
    replaces: table?.replaces?.join(", ") ?? "",
    table: metric?.table ?? "",
    value: metric?.value ?? "",
    numerator,
    denominator,
    format: metric?.format ?? "",
    per: metric?.per?.join(", ") ?? "",
  };
}

export function draftOf(form: Form): DefinitionDraft {
  const { id, environment, key, kind, sql, table, value, numerator, denominator } = form;
  const about = { id, environment, key: key?.trim(), name: form.name.trim(), text: form.text };
  if (kind === "table")
    return {
      ...about,
      table: { sql, key: names(form.rowKey), time: form.time.trim(), replaces: names(form.replaces) },
    };
  const computed = kind === "ratio" ? { ratio: [numerator, denominator] } : { table, value };
  return { ...about, metric: { ...computed, format: form.format.trim() || undefined, per: names(form.per) } };
}

/** A stored table or metric, exactly as it was read. */
export function asRead({ id, environment, name = "", text, table, metric }: Definition): DefinitionDraft {
  return { id, environment, name, text, table, metric };
}

function names(list: string): string[] {
  return list.split(",").flatMap((name) => name.trim() || []);
}

const periodCondition =
  /\b(WHERE|AND)\s+((?:\w+\.)?(\w+))\s*>=\s*:from\s+AND\s+\2\s*<\s*:until\b(\s+AND\b)?/i;
const oneAggregate =
  /^SELECT\s+((?:sum|count|avg|min|max|round)\s*\(.*\))(?:\s+(?:AS\s+)?(\w+))?\s+FROM\s+(\w+)$/is;

/**
 * Fills a form from a step's query, for a person to read and correct. One figure over a whole approved table starts as a
 * metric, and anything else as a table. The usual condition on the period goes, since whoever uses a definition gives that.
 */
export function formOfQuery(
  { title, title_template, args, header, definitions }: Pick<Step, "title" | "args"> & Partial<Step>,
  source: Source,
): Form {
  const query = args.sql ?? "";
  const time = periodCondition.exec(query)?.[3] ?? "";
  const sql = query
    .replace(/^\s*--.*\n/, "")
    .replace(periodCondition, (_, before, _column, _name, after) => (after ? before : ""))
    .trim()
    .replace(/;$/, "")
    .trimEnd();
  const text = title_template?.replace(/,?\s*(\b(in|for)\s+)?\{\{.*?\}\}/g, "").trim() ?? title;
  const form = { ...newForm("table", source), query, sql, text, name: nameFrom(text) };
  const [, value = "", alias, table = ""] = oneAggregate.exec(sql) ?? [];
  return header?.columns.length === 1 && definitions?.some(({ name }) => name === table)
    ? { ...form, kind: "metric", name: nameFrom(alias ?? text), table, value }
    : { ...form, time: header?.columns.includes(time) ? time : "" };
}

function nameFrom(words: string): string {
  const plain = words.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [];
  return plain.join("_").slice(0, MaxDefinitionNameLength);
}
