import fc from "fast-check";
import { expect, test } from "vitest";
import { itemNumbers, tokensOf } from "./dialect";
import { parseMarkdown } from "./parse";

/** What a reader sees, with a tag around whatever is formatted. */
function outline(tokens) {
  return tokens
    .map((token) => {
      const parts = token.items ?? token.tokens ?? [token.header ?? [], ...(token.rows ?? [])].flat();
      const inner = parts.length > 0 ? outline(parts) : (token.text ?? token.raw);
      if (token.type === "br") return "\n";
      const plain = ["paragraph", "text", "escape", "space"].includes(token.type);
      return plain ? inner : `‹${token.type ?? "cell"} ${inner}›`;
    })
    .join("");
}

const shown = (text) => outline(parseMarkdown(text).tokens).replace(/\uFDD0\d+\uFDD1/g, "{{s1}}");

test.each([
  "3~5 days, and returns 7~10 days",
  "~5% here (~$3) and ~10% there~",
  "{{s1}}~{{s1}}일, {{s1}}~{{s1}}일, 3~~5 or 7~~10",
  "2*3*4, price*qty*rate, (a+b)*(c+d)*(e), 5%*2*x and a * b * c",
  "{{s1}}*{{s1}}*{{s1}}",
  "单价*数量*折扣，单价*数量*(1-折扣)",
  "2**8 and 2**16, (1+r)**n - x**2",
  "count(*) and sum(*), t.* and u.*, *.csv or *.tsv, *_iban, *-prod and eu-*",
  "Revenue* and margin* are estimates",
  "j***@a.com, k***@b.com, ****1234 and ****5678, ***-**-1234, ***12 and ***34",
  "order_line_items, __init__, _id_, _airbyte_raw_id and _rev, LIKE '_a_%', 订单_明细_表",
  "$5 to $10, $$ and US$3",
  "a<b and c>d, <5 days, <name@example.com>, List<string>, <!-- note -->",
  "> 90 days: 4",
  ">= 5 and\n>$100",
  "# of orders: 5",
  "#1 is Air",
  "2023. A slow year\n2025. A good one",
  "+ 12% on last year",
  "[1]: orders",
  "rates[0](net) and [sic]",
  String.raw`\\server\share, \d+\.\d+ and \( \frac{a}{b} \)`,
  "https://example.com/_a_/b*c*d?e=1~2~3",
])("%j shows as written", (text) => {
  expect(shown(text)).toBe(text);
});

test.each([
  [
    "**a** *b* ***c*** ~~d~~ _e f_ __g h__",
    "‹strong a› ‹em b› ‹em ‹strong c›› ‹del d› ‹em e f› ‹strong g h›",
  ],
  ["**a *b***, ***c** d* and *e **f** g*", "‹strong a ‹em b››, ‹em ‹strong c› d› and ‹em e ‹strong f› g›"],
  ["**合计：**100件，这是**“重点”**内容", "‹strong 合计：›100件，这是‹strong “重点”›内容"],
  ["売上は**{{s1}}（税込）**です。Q3**增长**了", "売上は‹strong {{s1}}（税込）›です。Q3‹strong 增长›了"],
  ["**12.5%**입니다, 这是*重点*。", "‹strong 12.5%›입니다, 这是‹em 重点›。"],
  ["و**الإجمالي** **5**th **-3%** *-3%*", "و‹strong الإجمالي› ‹strong 5›th ‹strong -3%› ‹em -3%›"],
  ["**Total:**5 and **Note: **late", "‹strong Total:›5 and ‹strong Note: ›late"],
  ["**2*3*4** *a*b is c* **3~5**", "‹strong 2*3*4› ‹em a*b is c› ‹strong 3~5›"],
  ["**`a**b` and count(*)**", "‹strong ‹codespan a**b› and count(*)›"],
  ["_From order_items, {{s1}}._", "‹em From order_items, {{s1}}.›"],
  ["www.example.com，**重要**", "www.example.com，‹strong 重要›"],
  ["<table> is **any** name", "<table> is ‹strong any› name"],
  [String.raw`\*a\* \$5 a\_b`, "*a* $5 a_b"],
  ["| a |\n|---|\n| 1 | 2 |", "‹table ‹cell a›‹cell 1 | 2››"],
  ["Title\n---", "‹heading Title›"],
  ["> A quote", "‹blockquote A quote›"],
  ["- > 90 days", "‹list ‹list_item > 90 days››"],
  ["|a|b|\n|-|-|\n|`c||d`|e<br>f|\n\ng", "‹table ‹cell a›‹cell b›‹cell ‹codespan c||d››‹cell e\nf››\n\ng"],
])("%j is formatted", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test("items keep their numbers, unless all have the same", () => {
  const numbers = (text) => itemNumbers(tokensOf(text)[0]);
  expect(numbers("3. a\n2. b\n2. c")).toEqual([3, 2, 2]);
  expect([numbers("1. a\n1. b"), numbers("- a\n- 2 b")]).toEqual([[], []]);
});

test("no sign between two figures is ever lost", () => {
  const sign = fc.constantFrom("*", "**", "~", "~~", "_", "__", "<", ">", "$", " * ", " and ", ", ");
  const term = fc.tuple(sign, fc.constantFrom("2", "10", "{{s1}}")).map((pair) => pair.join(""));
  fc.assert(
    fc.property(fc.array(term), (terms) => {
      const text = `Is 1${terms.join("")}`;
      expect(shown(text)).toBe(text);
    }),
    { seed: 7, numRuns: 500 },
  );
});
