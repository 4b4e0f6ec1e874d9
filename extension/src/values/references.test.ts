import fc from "fast-check";
import { describe, expect, test } from "vitest";
import cases from "../../../protocol/testdata/references.json?raw";
import { conventionsUnder } from "./conventions";
import { fill } from "./fill";
import { currencyPlaces, currencySymbols, formatFigure, formats } from "./formats";
import { cellText, lookOf } from "./looks";
import { follow } from "./path";
import { findReferences, withoutUnfinished } from "./references";
import { selectors } from "./selectors";
import { plainText } from "./text";

const { find, show } = JSON.parse(cases);
const seeded = { seed: 7, numRuns: 300 };

function shown(text, whole, conventions) {
  const [reference] = findReferences(text);
  const value = follow(whole, reference.path);
  const known = (column = "") => ({ column, conventions: conventionsUnder(column, conventions) });
  const name = reference.path.findLast((key) => typeof key === "string");
  const filling = value === undefined ? { error: true } : fill(reference, value, known(name));
  if (!filling.table) return filling.error ? { error: true } : filling;
  // A terminal's table words only its times of day.
  const { columns, rows } = filling.table;
  const looks = columns.map((column, at) =>
    lookOf(
      known(column),
      rows.map((row) => row[at]),
    ),
  );
  const textOf = (cell, at) =>
    /\d\d:\d\d/.test(plainText(cell)) ? cellText(cell, looks[at]) : plainText(cell);
  return { table: { columns, rows: rows.map((row) => row.map(textOf)) } };
}

describe("the cases shared with the connector", () => {
  test.each(find)("finds $text", ({ text, references }) => {
    const found = findReferences(text).map(({ start, error, ...rest }) => {
      expect(text.startsWith(rest.text, start)).toBe(true);
      return error ? { text: rest.text, invalid: true } : rest;
    });
    expect(found).toEqual(references);
  });

  test.each(show)("shows $reference of $value", ({ reference, value, conventions, ...expected }) => {
    expect(shown(reference, value, conventions)).toEqual(expected);
  });

  test("cover every format and currency", () => {
    const parts = show.flatMap(({ reference, error }) =>
      error ? [] : findReferences(reference)[0].format?.split(":"),
    );
    const known = [
      ...formats.keys(),
      ...selectors.keys(),
      ...Object.keys({ ...currencySymbols, ...currencyPlaces }),
    ];
    expect(known.filter((name) => !parts.includes(name))).toEqual([]);
  });
});

const awkward = fc.string({
  unit: fc.constantFrom(...'ab_*|[]`"\\{} .<>!()#~&', "{{s1", "}}"),
  maxLength: 12,
});

test("any key can be cited", () => {
  fc.assert(
    fc.property(awkward, (key) => {
      expect(shown(`{{s1[${JSON.stringify(key)}]}}`, { [key]: 7 })).toEqual({ text: "7" });
    }),
    seeded,
  );
});

test("no part of a reference shows while it streams", () => {
  fc.assert(
    fc.property(awkward, (key) => {
      const reference = `{{ s12[${JSON.stringify(key)}].a|percent }}`;
      fc.pre(!key.includes("{{s1"));
      for (let length = 0; length < reference.length; length++) {
        expect(withoutUnfinished(`{{s1}} of ${reference.slice(0, length)}`)).toBe("{{s1}} of ");
      }
      expect(withoutUnfinished(`of ${reference}`)).toBe(`of ${reference}`);
    }),
    seeded,
  );
});

test.each(["{{period}}", "{{ previous_period }}"])("no part of %s shows while it streams", (words) => {
  for (let length = 0; length < words.length; length++)
    expect(withoutUnfinished(`In ${words.slice(0, length)}`)).toBe("In ");
  expect(withoutUnfinished(`In ${words}`)).toBe(`In ${words}`);
});

test.each(["{{name", "{{periods", "{a", "{{s1.a\nmore", "a } b"])(
  "streams %j, which is no reference",
  (text) => {
    expect(withoutUnfinished(text)).toBe(text);
  },
);

test("the number format loses no digit", () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 1n }), fc.stringMatching(/^\d{0,40}[1-9]$/), (whole, fraction) => {
      const digits = `-${whole}.${fraction}`;
      expect(formatFigure({ $decimal: digits }, "number").replaceAll(",", "")).toBe(digits);
    }),
    seeded,
  );
});
