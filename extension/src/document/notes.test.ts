import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { liveThread } from "../offscreen/updates";
import { Filler } from "./filler";
import { reportDocument } from "./report";

const short = "The first week is counted only from Mar 1, 2025.";
const step = (id, tool) => ({ id, tool, title: id, state: "ended", outcome: "ok", args: { dataset: "w" } });
const steps = [{ ...step("s1", "measure"), notes: ["Revenue has changed."] }, step("s2", "render_chart")];
const results = {
  s1: { value: { rows: [{ n: 1 }] }, notes: [short], cut_short: [short] },
  s2: { chart: {} },
};

function warningsWith(...more) {
  const thread = signal({ ...liveThread({ investigation: { id: "i" }, entries: [], steps }), results });
  const blocks = [...steps.map((step) => ({ step })), ...more];
  return reportDocument({ recipe: { title: "Weeks", blocks } }, new Filler({ thread })).warnings.map(
    ({ text }) => text,
  );
}

test("a week that is cut short is left to its chart, unless a figure elsewhere rests on it", () => {
  expect(warningsWith()).toEqual(["Revenue has changed."]);
  expect(warningsWith({ text: "It began at {{s1.rows[0].n}}." })).toEqual([`Revenue has changed.\n${short}`]);
});
