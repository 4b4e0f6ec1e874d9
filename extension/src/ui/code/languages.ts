import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { javascriptLanguage, localCompletionSource } from "@codemirror/lang-javascript";
import { MySQL, PostgreSQL, type SQLDialect, SQLite, StandardSQL } from "@codemirror/lang-sql";
import { Language, syntaxTree } from "@codemirror/language";
import { type Input, Parser } from "@lezer/common";
import type { createExact } from "../../sandbox/exact/exact";
import { completeSQL } from "./complete";
import type { Schema } from "./schema";

/** What is being written, and the names that it may use. */
export interface Names {
  language: "sql" | "js";
  schema?: Schema;
  datasets?: readonly string[];
}

const dialects: Record<string, SQLDialect> = { postgres: PostgreSQL, mysql: MySQL, sqlite: SQLite };

const exactCalls: Record<keyof ReturnType<typeof createExact>, string> = {
  sum: '(rows, "column")',
  mean: '(rows, "column")',
  median: '(rows, "column")',
  percentile: '(rows, "column", 0.95)',
  round: "(x, places)",
  decimal: "(x)",
  diff: '(later, earlier, "days")',
  bucket: '(time, "month")',
  instant: "(time)",
  wallClock: "(time)",
};

/** Reads a typed step's command as spaces. JavaScript would take /js for the start of a regular expression. */
class AfterCommand extends Parser {
  constructor(private readonly inner: Parser) {
    super();
  }

  createParse(input: Input) {
    const text = input.read(0, input.length);
    return this.inner.startParse(
      text.replace(/^\/(js|sql\S*)(?=\s)/, ({ length }: string) => " ".repeat(length)),
    );
  }
}

export function syntaxOf({ language, schema }: Names): Language {
  const { data, parser } =
    language === "js" ? javascriptLanguage : (dialects[schema?.engine ?? ""] ?? StandardSQL).language;
  return new Language(data, new AfterCommand(parser));
}

/** The names that the word before the caret could become. */
export function offersAt(
  at: CompletionContext,
  { language, schema, datasets = [] }: Names,
): CompletionResult | null {
  if (language === "js") return snippetOffers(at, datasets);
  const found = schema ? completeSQL(at.state.doc.toString(), at.pos, schema) : [];
  const options = found.map(({ name, detail }) => ({ label: name, detail }));
  return found[0] ? { from: found[0].from, options, filter: false } : null;
}

function snippetOffers(at: CompletionContext, datasets: readonly string[]): CompletionResult | null {
  if (/String|Comment|RegExp|Definition/.test(syntaxTree(at.state).resolveInner(at.pos, -1).name))
    return null;
  const path = at.matchBefore(/[\w$.]+/)?.text ?? "";
  const word = path.slice(path.lastIndexOf(".") + 1);
  const globals = () => [
    ...datasets.map((label) => ({ label, detail: "dataset" })),
    { label: "exact", detail: "sums with no rounding" },
    ...(localCompletionSource(at)?.options ?? []),
  ];
  const members = () => Object.entries(exactCalls).map(([label, detail]) => ({ label, detail }));
  const all = path === `exact.${word}` ? members() : path === word && (word || at.explicit) ? globals() : [];
  const options = all.filter(({ label }) => label.startsWith(word));
  // A word that is already a name needs no help.
  return options.some(({ label }) => label === word) ? null : { from: at.pos - word.length, options };
}
