import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { typedForm } from "./typed";

const cases = JSON.parse(
  readFileSync(new URL("../../../protocol/testdata/measures.json", import.meta.url), "utf8"),
);

// The connector's parser reads each text back into the same arguments.
test.each(cases)("a measure is typed as $typed", ({ typed, args }) => {
  expect(typedForm({ tool: "measure", args })).toBe(typed);
});

test("a filter is typed with a sign, however the agent spelt it", () => {
  const where = [
    { column: "a", value: 1 },
    { column: "b", op: "GTE", value: 2 },
  ];
  expect(typedForm({ tool: "measure", args: { metrics: ["n"], where } })).toBe(
    "/measure n where a = 1 and b >= 2",
  );
});
