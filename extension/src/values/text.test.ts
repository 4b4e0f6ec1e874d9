import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, plainText, records, sourceText } from "./text";

const seeded = { seed: 11, numRuns: 300 };

test.each([
  [{ $bigint: "9007199254740993" }, "9007199254740993n"],
  ["1", '"1"'],
  [{ $decimal: "0.10" }, 'Decimal("0.10")'],
  [{ $number: "NaN" }, "NaN"],
  [{ $number: "-0" }, "-0"],
  [{ $undefined: true }, "undefined"],
  [{ $date: "2025-03-01T10:00:00.000Z" }, 'Date("2025-03-01T10:00:00.000Z")'],
  [{ $date: null }, "Invalid Date"],
  [{ $map: [[1, { $set: ["a"] }]] }, 'Map {1 => Set {"a"}}'],
  [{ "a b": { $cycle: "$" } }, '{"a b": [cycle: $]}'],
  [{ $object: { $bigint: "1" } }, '{$bigint: "1"}'],
  [{ $large: { type: "array", shape: "array of 9 objects" } }, "[array of 9 objects]"],
  [{ $map: [[1]] }, "{$map: [[1]]}"],
  [{ a: "x".repeat(50), b: [] }, `{\n  a: "${"x".repeat(50)}",\n  b: []\n}`],
])("writes %j faithfully", (value, text) => {
  expect(sourceText(value)).toBe(text);
});

test("the source of untagged JSON evaluates to the same value", () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      fc.pre(!/"\$|__proto__/.test(json));
      const value = JSON.parse(json);
      expect(new Function(`return (${sourceText(value)})`)()).toEqual(value);
    }),
    seeded,
  );
});

test("any content under any tag can be shown", () => {
  const tag = fc.constantFrom("$bigint", "$number", "$date", "$map", "$set", "$object", "$large", "$cycle");
  fc.assert(
    fc.property(tag, fc.jsonValue(), (name, content) => {
      const value = [{ [name]: content }];
      expect(plainText(value)).toMatch(/^\[.*\]$/s);
      expect(sourceText(value)).toMatch(/^\[.*\]$/s);
      expect(layOut(value)).toBeDefined();
    }),
    seeded,
  );
});

test("a preview counts every row and names every column", () => {
  expect(records([{ a: 1 }, { b: 2 }], 1)).toEqual({
    columns: ["a", "b"],
    rows: [[1, ""]],
    total: 2,
    later: [["b", 2]],
  });
});
