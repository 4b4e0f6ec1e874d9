import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkdown } from "./parse";

const seeded = { seed: 7, numRuns: 300 };
const awkward = fc.string({
  unit: fc.constantFrom(...'ab_*|[]`"\\{} .<>!()#~&', "{{s1", "}}"),
  maxLength: 12,
});

test("nothing inside a reference is read as Markdown, even in a table", () => {
  fc.assert(
    fc.property(awkward, (key) => {
      const reference = `{{s1[${JSON.stringify(key)}]._a_|number:1}}`;
      const { tokens, pieces } = parseMarkdown(`| a | b |\n|---|---|\n| **${reference}** | ${reference} |`);
      const [bold, plain] = tokens[0].rows[0].map((cell) => cell.tokens);
      expect([bold.length, bold[0].type, plain.length]).toEqual([1, "strong", 1]);
      for (const { text } of [bold[0], plain[0]])
        expect(pieces(text)).toMatchObject(["", { text: reference }, ""]);
    }),
    seeded,
  );
});

test("text cannot pose as a reference's marker", () => {
  const { tokens, pieces } = parseMarkdown("\uFDD00\uFDD1 {{s1}}");
  expect(pieces(tokens[0].text).filter((piece) => typeof piece !== "string")).toHaveLength(1);
});

test.each([`${">".repeat(40_000)} {{s1}}`, `${"word ".repeat(20_000)}{{s1}}`])(
  "text that is too deep or too long keeps every character (%#)",
  (text) => {
    const { tokens, pieces } = parseMarkdown(text);
    expect(pieces(tokens[0].raw)).toMatchObject([text.replace("{{s1}}", ""), { step: "s1" }, ""]);
  },
);
