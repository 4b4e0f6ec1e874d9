import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { liveThread } from "../offscreen/updates";
import { lookOf } from "../values/looks";
import { cardOf } from "./cards";
import { inRows } from "./document";
import { Filler } from "./filler";
import { reportDocument } from "./report";

const exact = ($decimal: string) => ({ $decimal });

test.each([
  [110, 100, "money", "higher", "€110.00 +10.0% better than €100.00"],
  [110, 100, "money", "lower", "€110.00 +10.0% worse than €100.00"],
  [90, 100, undefined, "lower", "90 -10.0% better than 100"],
  [90, 100, undefined, undefined, "90 -10.0% from 100"],
  [5, exact("5.00"), undefined, "higher", "5 No change"],
  // In doubles this is 0.04999…%, which rounds down.
  [1.0005, 1, "number:4", undefined, "1.0005 +0.1% from 1.0000"],
  [
    { $bigint: "9007199254740993" },
    { $bigint: "9007199254740992" },
    undefined,
    undefined,
    "9,007,199,254,740,993 up <0.1% from 9,007,199,254,740,992",
  ],
  [500, 0, "money", "higher", "€500.00 +€500.00 better than €0.00"],
  [-50, -100, undefined, "higher", "-50 +50.0% better than -100"],
  [50, -100, undefined, "higher", "50 +150.0% better than -100"],
  [7, null, undefined, "higher", "7 No earlier figure"],
  [null, 7, undefined, "higher", "(none) Was 7"],
  [0.3, 0.1, "percent", "lower", "30.0% +20.0 points worse than 10.0%"],
  [0.0125, 0, "percent:2", undefined, "1.25% +1.25 points from 0.00%"],
  [exact("801.6175229357798"), undefined, "number", undefined, "801.62"],
  [1 / 3000, undefined, undefined, undefined, "0.000333"],
  [1234.125, undefined, undefined, undefined, "1,234.125"],
  ["North", "South", undefined, "higher", "North Was South"],
])("a card of %j after %j, as %s", (value, previous, format, better, words) => {
  const look = lookOf({ column: "n", format, conventions: { currency: "EUR" } }, [value]);
  const { text, change, comparison } = cardOf(value, previous, look, better);
  expect([text, change?.text, comparison].filter(Boolean).join(" ")).toBe(words);
  expect(change?.tone).toBe(/better|worse/.exec(words)?.[0]);
});

test("a row has up to four blocks, and a hidden step that fails does not part it", () => {
  const failed = { id: "s1", tool: "run_js", title: "Hidden", args: {}, state: "ended", outcome: "failed" };
  const investigation = { id: "i", environment: "shop", created_at: "2025-03-31T22:30:00Z" };
  const link = { thread: signal(liveThread({ investigation, entries: [], steps: [failed] })) };
  const beside = (text: string) => ({ text, beside: true });
  const blocks = [beside("a"), { step: failed }, { reset: true }, ...[..."bcde"].map(beside), { text: "f" }];
  const doc = reportDocument({ recipe: { title: "Sales", blocks } }, new Filler(link));
  const names = inRows(doc.blocks).map((row) =>
    row.map((block) => block.title ?? block.nodes[0].children[0]),
  );
  expect(names).toEqual([["Hidden"], ["a", "b", "c", "d"], ["e"], ["f"]]);
});
