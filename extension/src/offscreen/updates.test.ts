import { expect, test } from "vitest";
import { applyUpdate, liveThread, updatesOf } from "./updates";

test("a page that joins late gets the whole thread, and no message grows with its results", () => {
  const value = "x".repeat(1000);
  const results = Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`s${n + 1}`, { value }]));
  const thread = { ...liveThread({ investigation: { id: "one" }, entries: [], steps: [] }), results };
  const messages = updatesOf(thread).map((update) => JSON.stringify(update));

  expect(messages.map((message) => JSON.parse(message)).reduce(applyUpdate, {})).toEqual(thread);
  expect(Math.max(...messages.map(({ length }) => length))).toBeLessThan(2 * value.length);
});
