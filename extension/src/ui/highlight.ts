export type Language = "sql" | "js" | "text";

export interface Span {
  text: string;
  kind?: "comment" | "string" | "number" | "keyword";
}

const sqlKeywords = `all analyze and as asc between by case cast cross desc describe distinct else end except exists
  explain false fetch filter from full group having ilike in inner intersect interval is join lateral left like
  limit not null nulls offset on or order outer over partition recursive right select show table then true union
  using values when where window with`;

const jsKeywords = `async await break case catch class const continue default delete do else extends false finally
  for function if in instanceof let new null of return switch this throw true try typeof undefined var while yield`;

/** Every branch succeeds once it starts, even if unclosed, so that matching takes linear time. */
function grammar(lineComment: string, quoted: string, keywords: string, flags: string): RegExp {
  const branches = [
    String.raw`(?<comment>${lineComment}.*|/\*[^]*?(?:\*/|$))`,
    `(?<string>${quoted})`,
    String.raw`(?<number>\d[\w.]*)`,
    String.raw`(?<keyword>(?<![.:])(?:${keywords.split(/\s+/).join("|")})\b)`,
    String.raw`[\w$]+|[^]`,
  ];
  return new RegExp(branches.join("|"), flags);
}

const grammars = {
  sql: grammar("--", `'[^']*'?`, sqlKeywords, "gi"),
  js: grammar("//", /'(?:\\.|[^'\n])*'?|"(?:\\.|[^"\n])*"?|`(?:\\.|[^`])*`?/.source, jsKeywords, "g"),
};

const kinds = ["comment", "string", "number", "keyword"] as const;

/** Splits source into spans for colouring. Joined, they are the source again. */
export function highlight(language: Language, text: string): Span[] {
  if (language === "text") return [{ text }];
  const spans: Span[] = [];
  for (const match of text.matchAll(grammars[language])) {
    const kind = kinds.find((name) => match.groups?.[name] !== undefined);
    const last = spans.at(-1);
    if (last && last.kind === kind) last.text += match[0];
    else spans.push({ text: match[0], kind });
  }
  return spans;
}
