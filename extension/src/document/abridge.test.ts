import fc from "fast-check";
import { expect, test } from "vitest";
import { lookOf } from "../values/looks";
import { abridged } from "./abridge";
import { tablesIn } from "./document";
import { textOf } from "./text";

const rest = "The rest is elsewhere.";
const range = (length) => Array.from({ length }, (_, at) => at);
const doubt = { kind: "doubtful", about: ["A join repeats rows."] };

function table(title, { height, width = 2, cell = "x", summed = false }, more = {}) {
  const columns = range(width).map((at) => `c${at}`);
  const rows = range(height).map(() => columns.map((_, at) => (at ? 7 : cell)));
  const looks = columns.map((column, at) => ({
    ...lookOf({ column, conventions: {} }, [at ? 7 : cell]),
    total: summed && at ? "sum" : undefined,
  }));
  const totals = summed ? [{ cells: columns.map((_, at) => (at ? 7 * height : null)) }] : undefined;
  const figure = { kind: "table", table: { title, columns, rows, total: height, looks, totals }, ...more };
  return { kind: "result", step: title, title, shows: { kind: "figure", figure } };
}

const cards = (count) => {
  const items = range(count).map((at) => ({ label: `Card ${at}`, text: "€5.00", value: 5 }));
  return table("Cards", { height: 1 }, { cards: { items }, marks: [doubt] });
};
const prose = (text) => ({ kind: "prose", nodes: [text], figures: [] });

const documentOf = (blocks) => ({
  ...{ title: "Sales", titleFrom: "recipe", at: "2025-03-31T22:30:00Z", investigation: {} },
  ...{ facts: [], warnings: [], steps: [], verdict: { faults: [] }, blocks },
});
const within = (length, blocks) => abridged(documentOf(blocks), (doc) => textOf(doc).length <= length, rest);

test("a long table loses rows, and keeps its total, while a short one and the cards stay whole", () => {
  const blocks = [table("Long", { height: 1000, summed: true }), table("Short", { height: 5 }), cards(20)];
  expect(within(100_000, blocks)).toEqual(documentOf(blocks));
  const doc = within(2000, blocks);
  expect(tablesIn(doc).slice(1)).toEqual(tablesIn(documentOf(blocks)).slice(1));
  expect(textOf(doc)).toMatch(/Total +7,000\n\nFirst \d+ of 1,000 rows; the total is of all\. The rest is/);
  expect(textOf(doc).length).toBeGreaterThan(1980);
});

test("a table too wide for its headings keeps its first totals, and a record its first cells", () => {
  const wide = table("Wide", { height: 9, width: 300, summed: true });
  const text = textOf(within(2000, [wide, table("Record", { height: 1, width: 300 }), cards(200)]));
  expect(text).toMatch(/Total 63 +63.*\n\n9 rows, not shown\. First \d+ of 299 totals\. The rest is/);
  expect(text).toMatch(/1 row\. First \d+ of 300 columns\. The rest is/);
  expect(text).toMatch(/First \d+ of 200 cards\. The rest is elsewhere\.\n\n⚠ Doubtful/);
});

test("blocks that cannot fit are counted, and take no figures with them", () => {
  const lists = range(50).map((at) => table(`List ${at}`, { height: 99 }));
  const text = textOf(within(1000, [prose("word ".repeat(900)), ...lists, cards(3), prose("The end.")]));
  expect(text).toMatch(/^Sales\n\nThis leaves out \d+ of the report's 53 parts\. The rest is elsewhere\./);
  expect(text).toMatch(/List 0.*Card 2: €5\.00.*Doubtful.*The end\./s);
});

test("any document fits, and says so if anything is missing", () => {
  const shape = fc.record({
    height: fc.nat(60),
    width: fc.integer({ min: 1, max: 40 }),
    cell: fc.constantFrom("", "x", "月🧮".repeat(20), "w".repeat(900)),
    summed: fc.boolean(),
  });
  const block = fc.oneof(
    shape.map((one) => table("Table", one)),
    fc.nat(40).map(cards),
    fc.nat(400).map((words) => prose("word ".repeat(words))),
  );
  fc.assert(
    fc.property(fc.array(block, { maxLength: 8 }), fc.integer({ min: 300, max: 8000 }), (blocks, length) => {
      const text = textOf(within(length, blocks));
      expect(text.length).toBeLessThanOrEqual(length);
      expect(text.includes(rest)).toBe(text !== textOf(documentOf(blocks)));
    }),
    { seed: 27, numRuns: 25 },
  );
});
