import type { TokenizerExtension } from "marked";

/** Scripts whose words are not parted by spaces, or take particles with none. */
const unspaced = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{scx=Thai}`;
/** What a phrase may start with. U+FDD0 starts a reference's marker, and U+FDD1 ends it. */
const first = String.raw`(?=[\p{L}\p{N}\p{Sc}\p{So}\p{Ps}\p{Pi}"'\x60¿¡\uFDD0]|[-+~<>≈][\d\p{Sc}\uFDD0]|\*\*[^\s*])`;
const wordStart = String.raw`(?<=^|[\s\p{Ps}\p{Pi}"'—–:${unspaced}，：；])`;
const wordEnd = String.raw`(?![\p{L}\p{N}\p{Sc}\p{Ps}\uFDD0])`;
/** An escape or a code span, in which no mark counts. */
const opaque = String.raw`\\[^]|\x60[^\x60]*\x60`;

/** A phrase ends before the next mark that could open one like it, so the search is linear. */
const phrase = (unit: string) => `(?<text>(?:${opaque}|(?!${opaque})(?:${unit}))+?)`;
const pattern = (...parts: string[]) => new RegExp(parts.join(""), "uy");

const kinds = [
  {
    type: "em",
    pattern: pattern(
      String.raw`${wordStart}\*${first}`,
      phrase(String.raw`\*\*|(?<=[\p{L}\p{N}\p{Pe}%\uFDD1])(?<![${unspaced}])\*(?!\*)|[^*]`),
      String.raw`(?<!\s)\*(?!\*)${wordEnd}`,
    ),
  },
  {
    type: "strong",
    pattern: pattern(
      // Not a power, as in 2**8, nor a masked value, as in ***-**-1234.
      String.raw`(?!(?<=[A-Za-z\d)\uFDD1])\*\*[!-~\uFDD0])(?<!\*)\*\*(?=[^\s*]|\*${first})`,
      phrase(String.raw`[^*]|\*(?!\*)|(?<![\s*])\*(?=\*\*(?!\*))`),
      String.raw`(?<=\S|[:：] )\*\*(?!\*)`,
    ),
  },
  // Around a single name, underscores are part of it: __init__, _id_.
  ...["__", "_"].map((mark) => ({
    type: mark === "_" ? "em" : "strong",
    pattern: pattern(
      String.raw`${wordStart}(?![\p{L}\p{N}_]{1,80}_${wordEnd})${mark}${first}`,
      phrase(String.raw`[^_]|(?<=[A-Za-z\d])_(?=[A-Za-z\d])`),
      String.raw`(?<!\s)${mark}(?!_)${wordEnd}`,
    ),
  })),
  {
    type: "del",
    pattern: pattern(String.raw`(?<![\d~\uFDD1])~~(?![\s~])`, phrase("[^~]|~(?!~)"), String.raw`(?<!\s)~~`),
  },
];

/**
 * Emphasis, in place of CommonMark's. That drops the signs from `2*3*4` and `3~5, 7~10`, which changes a figure,
 * and leaves them in `**合计：**100`. A mark that may mean something else stays in the text.
 */
export const emphasis: TokenizerExtension = {
  name: "emphasis",
  level: "inline",
  tokenizer(source, tokens) {
    if (!/^[*_~]/.test(source)) return undefined;
    const before = tokens.at(-1)?.raw.slice(-2) ?? "";
    for (const { type, pattern } of kinds) {
      pattern.lastIndex = before.length;
      const match = pattern.exec(before + source);
      const text = match?.groups?.text;
      if (match && text) return { type, raw: match[0], text, tokens: this.lexer.inlineTokens(text) };
    }
    return undefined;
  },
};
