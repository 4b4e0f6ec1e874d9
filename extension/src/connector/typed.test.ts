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
