import type { SnippetError } from "../../connector/protocol.gen";
import { Encoder } from "../values/encoder";
import { textOf } from "../values/text";

const maxMessageLength = 2000;

/** Describes what a snippet threw. `script` is the snippet's name in stack traces. */
export function snippetError(thrown: unknown, script: string): SnippetError {
  try {
    if (!(thrown instanceof Error)) {
      // Only text is quoted, so that throwing is no way round the check for a dataset's own rows.
      const isObject = typeof thrown === "object" && thrown !== null;
      return {
        name: "Error",
        message: (!isObject && textOf(thrown, maxMessageLength)) || new Encoder().shape(thrown),
      };
    }
    // The first frame in this snippet is the line to mend, even if a helper or a built-in threw.
    const frame = new RegExp(`\\b${script}:(\\d+):`).exec(String(thrown.stack));
    const parsed = (thrown as { loc?: { line: number } }).loc;
    return {
      name: shorten(String(thrown.name), 100),
      message: shorten(String(thrown.message), maxMessageLength),
      line: Number(parsed?.line ?? frame?.[1]) || 0,
    };
  } catch {
    return { name: "Error", message: "The snippet threw something that cannot be read." };
  }
}

function shorten(text: string, length: number): string {
  const mark = "… (shortened)";
  return text.length > length ? text.slice(0, length - mark.length) + mark : text;
}
