import type { OutlineTable } from "../../connector/protocol.gen";
import { bare, type Schema } from "./schema";

const maxCompletions = 8;

const name = '(?:[\\p{L}_][\\p{L}\\d_$]*|"[^"\\n]+"|`[^`\\n]+`)';
/** A table after FROM, JOIN or a comma, and the word after it, which may be its alias. */
const source = new RegExp(
  `(?:\\bfrom\\s|\\bjoin\\s|,)\\s*(${name}(?:\\.${name})?)(?=(?:\\s+as)?\\s+(${name})|)`,
  "giu",
);
const literal = /'[^']*'|--[^\n]*\n|\/\*[\s\S]*?\*\//g;
const nameCharacter = /[\p{L}\d_$."`]/u;

export interface Completion {
  name: string;
  detail: string;
  /** Where the text that it replaces starts. That text ends at the caret. */
  from: number;
}

/** The names that the word before the caret could become. It glances at the SQL and does not parse it. */
export function completeSQL(sql: string, caret: number, schema: Schema): Completion[] {
  let start = caret;
  while (nameCharacter.test(sql.charAt(start - 1))) start--;
  const before = sql.slice(0, start).replace(literal, " ");
  if (/'|--|\/\*/.test(before) || nameCharacter.test(sql.charAt(caret))) return [];

  const word = sql.slice(start, caret);
  const dot = word.lastIndexOf(".") + 1;
  const prefix = bare(word.slice(dot));
  const tables = () =>
    schema.startingWith(bare(word)).map(({ name, kind }) => ({ name, detail: kind, from: start }));
  const columnsOf = ({ name: table, columns = [] }: OutlineTable) =>
    columns
      .filter(({ name }) => bare(name).startsWith(prefix))
      .map(({ name, type }) => ({ name, detail: `${table} · ${type}`, from: start + dot }));

  const previous = before.trimEnd().slice(-5);
  if (/\b(from|join)$/i.test(previous)) return best(tables(), word);
  if (!word || /\bas$/i.test(previous)) return [];
  const named = sourcesIn(sql, schema);
  if (dot > 0) {
    const qualifier = word.slice(0, dot - 1);
    const table = named.get(bare(qualifier)) ?? schema.table(qualifier);
    return table ? best(columnsOf(table), word.slice(dot)) : best(tables(), word);
  }
  const columns: Completion[] = [];
  for (const table of named.size > 0 ? named.values() : schema.tables) {
    // Names repeat from table to table, so this is only enough to choose from.
    if (columns.push(...columnsOf(table)) > 100 * maxCompletions) break;
  }
  return best([...columns, ...tables()], word);
}

/** The tables that a statement reads, by each name that it has for them. */
function sourcesIn(sql: string, schema: Schema): Map<string, OutlineTable> {
  const named = new Map<string, OutlineTable>();
  for (const [, written = "", alias = written] of sql.replace(literal, " ").matchAll(source)) {
    const table = schema.table(written);
    if (table) named.set(bare(written), table).set(bare(alias), table);
  }
  return named;
}

/** A word that is already a name needs no help. */
function best(completions: Completion[], word: string): Completion[] {
  const byName = new Map<string, Completion>();
  for (const completion of completions)
    if (!byName.has(completion.name)) byName.set(completion.name, completion);
  return byName.has(word) ? [] : [...byName.values()].slice(0, maxCompletions);
}
