import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import shared from "../../../protocol/testdata/citations.json?raw";
import { Filler } from "./filler";

const { excerpts, sources, broken } = JSON.parse(shared);
const steps = [{ id: "s1", tool: "search_code", state: "ended", outcome: "ok", args: {}, excerpts }];
const figureOf = (text) => new Filler({ thread: signal({ steps, results: {} }) }).figuresIn(text, {})[0];

test("code is a source only where it was read", () => {
  for (const [written, text] of Object.entries(sources))
    expect(figureOf(written), written).toMatchObject({ kind: "text", text, marks: undefined });
  for (const written of broken) expect(figureOf(written).kind, written).toBe("broken");
  expect(figureOf('{{s1["app/order.rb:15"]}}').code).toEqual({ excerpt: excerpts[0], first: 15, last: 15 });
});
