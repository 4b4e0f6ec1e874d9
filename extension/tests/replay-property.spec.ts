// Same steps, same figures, for random investigations in the real sandbox. `go tool task replays` tries 1,000.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { FIGURE, investigationOf, REOPEN } from "./replay/investigations";
import { expect, test } from "./support";

const { RECKON_REPLAY_SEEDS } = process.env;
// Between them, the usual four have a failed step, a killed one and a reopening.
const [FIRST, SEEDS] = RECKON_REPLAY_SEEDS ? [1, Number(RECKON_REPLAY_SEEDS)] : [7, 10];
const PER_TEST = 50;

for (let first = FIRST; first <= SEEDS; first += PER_TEST) {
  const last = Math.min(SEEDS, first + PER_TEST - 1);
  test(`seeds ${first} to ${last}: live figures, Recompute's and the report's are equal`, async ({
    start,
    chrome,
  }) => {
    test.slow();
    const { database } = await start({ provider: "none" });
    const rows = Array.from({ length: 12 }, (_, i) => `(${i + 1}, ${(i + 1) * 10})`);
    await database.sql(`CREATE TABLE t (id integer, total integer); INSERT INTO t VALUES ${rows}`);
    const entryPoints = [join(import.meta.dirname, "replay/driver.ts")];
    const { outputFiles } = buildSync({ entryPoints, bundle: true, write: false, globalName: "driver" });
    await chrome.control.evaluate(`${outputFiles[0].text}; globalThis.driver = driver; undefined`);

    const outcomes = new Set();
    for (let seed = first; seed <= last; seed++) {
      const messages = investigationOf(seed);
      const found = await chrome.control.evaluate(
        (args) => driver.figuresOf(...args),
        [messages, FIGURE, REOPEN],
      );
      const { live, recomputed, after, reported } = found;
      const story = `seed ${seed}\n${messages.join("\n")}`;
      expect(live, story).toEqual(
        messages.filter((text) => text === FIGURE).map(() => expect.stringMatching(/\/.*\/.*\//)),
      );
      expect({ recomputed, after, reported }, story).toEqual({
        recomputed: live,
        after: live.at(-1),
        reported: [...live, after],
      });
      for (const outcome of found.outcomes) outcomes.add(outcome);
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(["ok", "failed", "killed"]));
  });
}
