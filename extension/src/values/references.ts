import { isFormat } from "./formats";
import type { Path } from "./path";
import { selectorOf } from "./selectors";

/** One `{{s3.top[0].name|format}}`. Go reads these too; protocol/testdata/references.json holds both to one rule. */
export interface Reference {
  /** The offset of `text`, which includes the braces. */
  start: number;
  text: string;
  step: string;
  path: Path;
  format?: string;
  /** Why it is malformed. */
  error?: string;
}

/** The most characters in a reference, with its braces. Anything longer is text. */
const maxLength = 1000;
const quoted = String.raw`"(?:[^"\\\n]|\\[^\n]){0,${maxLength}}"`;
const body = String.raw`(?:${quoted}|[^{}"\n]){0,${maxLength}}`;
// Anything that opens like a reference is one, so that a mistake is reported and not printed.
const opening = /\{\{ *(s\d+)/g;
const closing = new RegExp(String.raw`^(${body})\}\}`, "u");
const unfinished = new RegExp(String.raw`\{(?:\{ *(?:s(?:\d${body}(?:"(?:[^"\\\n]|\\.)*\\?|\})?)?)?)?$`);
const periodWords = /\{\{ *(period|previous_period) *\}\}/g;
const segment = new RegExp(
  String.raw`\.([\p{L}\p{M}\p{N}_$]+)|\[(?:(\d{1,9})|(${quoted})|'([^'\\]*)')\]`,
  "guy",
);

export function findReferences(text: string): Reference[] {
  const found: Reference[] = [];
  let end = 0;
  for (const { 0: opened, 1: step = "", index: start } of text.matchAll(opening)) {
    if (start < end) continue;
    // A character may take two places in a string.
    const [closed, rest = ""] = closing.exec(text.slice(start + opened.length, start + 2 * maxLength)) ?? [];
    if (!closed || [...(opened + closed)].length > maxLength) continue;
    end = start + opened.length + closed.length;
    found.push({ start, text: opened + closed, step, ...parse(rest) });
  }
  return found;
}

/** A `{{period}}` or a `{{previous_period}}`, which names no step. */
export interface PeriodReference extends Pick<Reference, "start" | "text"> {
  words: "period" | "previous";
}

export type Blank = Reference | PeriodReference;

/** All that a text leaves to be filled, in order. */
export function findBlanks(text: string): Blank[] {
  const references = findReferences(text);
  const struck = references.map(({ text }) => "-".repeat(text.length));
  const periods = Array.from(
    replaceReferences(text, references, struck).matchAll(periodWords),
    ({ 0: text, 1: name, index: start }): PeriodReference => ({
      start,
      text,
      words: name === "period" ? name : "previous",
    }),
  );
  return [...references, ...periods].sort((a, b) => a.start - b.start);
}

/** Takes off tabs and spaces, such as the no-break ones of pasted text. */
function trim(text: string): string {
  return text.replace(/^[\t\p{Zs}]+|[\t\p{Zs}]+$/gu, "");
}

function parse(rest: string): Pick<Reference, "path" | "format" | "error"> {
  const path: Path = [];
  let read = 0;
  for (const [whole, name, index, doubleQuoted, singleQuoted = ""] of rest.matchAll(segment)) {
    try {
      path.push(index ? Number(index) : doubleQuoted ? JSON.parse(doubleQuoted) : (name ?? singleQuoted));
    } catch {
      return { path, error: `the key in ${whole} is not a JSON string` };
    }
    read += whole.length;
  }
  const tail = trim(rest.slice(read));
  if (tail === "") return { path };
  // Inside a Markdown table the bar may be escaped.
  const afterBar = /^\\?\|(.*)$/s.exec(tail)?.[1];
  if (afterBar === undefined) return { path, error: "a reference holds only a path and a format" };
  const format = trim(afterBar);
  return isFormat(format) || selectorOf(format)
    ? { path, format }
    : { path, error: `"${format}" is not a format` };
}

/** Puts text in the place of each reference. */
export function replaceReferences(
  text: string,
  references: Pick<Reference, "start" | "text">[],
  replacements: string[],
): string {
  let end = 0;
  const pieces = references.map((reference, at) => {
    const before = text.slice(end, reference.start);
    end = reference.start + reference.text.length;
    return before + replacements[at];
  });
  return pieces.join("") + text.slice(end);
}

/** Streamed text up to a reference that is still arriving, so that none is ever seen in half. */
export function withoutUnfinished(text: string): string {
  const last = findBlanks(text).at(-1);
  const settled = last ? last.start + last.text.length : 0;
  return (
    text.slice(0, settled) +
    text
      .slice(settled)
      .replace(unfinished, "")
      .replace(/\{\{ *(\w+)( *\}?)$/, (whole, name, end) =>
        ["period", "previous_period"].some((word) => (end ? word === name : word.startsWith(name)))
          ? ""
          : whole,
      )
  );
}
