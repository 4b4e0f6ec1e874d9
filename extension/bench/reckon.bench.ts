// `go tool task bench`. It fails on a wrong answer, never on a time: a missed target is a row of a table.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, runJS } from "../tests/support";
import { DBHub } from "./dbhub";
import { floor } from "./floor";
import { inRounds, median, ownMemory, peakMemory, sum, timed } from "./measure";
import { Profile } from "./profile";
import { count, ENGINE_NAMES, type Load, ms, Results, size, times } from "./results";
import { ALL_ORDERS, apiOf, test } from "./rig";

const MILLION = 1_000_000;
const results = new Results();

test.describe.configure({ mode: "serial" });
test.afterAll(() => console.log(`\n${results}\n`));

for (const engine of ["postgres", "mysql"] as const) {
  const name = ENGINE_NAMES[engine];

  for (const rows of [900, 35_000, 350_000, MILLION]) {
    test(`${name}: ${count(rows)} rows`, async ({ rig, folder }) => {
      const orders = await rig(engine, rows);
      const exporting = new Profile();
      let sandboxMemory = 0;
      const time = await inRounds({
        floor: () => exporting.record({}, () => floor(orders.database, ALL_ORDERS)),
        reckon: () =>
          orders.investigate(async (panel, sandbox) => {
            const time = await orders.load(panel, sandbox);
            sandboxMemory = Math.max(sandboxMemory, peakMemory(sandbox));
            return time;
          }),
      });
      if (rows === MILLION) results.profile(engine, exporting, orders.profile);
      results.loads.push({
        engine,
        rows,
        ...time,
        sandboxMemory,
        connectorMemory: peakMemory(orders.connector.pid),
        toModel: Buffer.byteLength(orders.model.last.results.join("")),
        wire: await orders.wireBytes(),
        dbhub: await measureDBHub(await DBHub.start(orders.database, folder), rows),
      });
    });
  }

  test(`${name}: targets`, () => {
    const loads = results.loads.filter((load) => load.engine === engine);
    const [, small, large, million] = loads;
    for (const { rows, reckon, floor } of [large, million]) {
      const ratio = reckon / floor;
      results.target(
        `${name}, ${count(rows)} rows into the sandbox`,
        "at most 2× the floor",
        times(ratio),
        ratio <= 2,
      );
    }
    for (const { rows, reckon, dbhub } of [small, large]) {
      const ratio = dbhub.time / reckon;
      results.target(
        `${name}, ${count(rows)} rows against DBHub`,
        "at least 2× faster",
        times(ratio),
        ratio >= 2,
      );
    }
    const growth = million.connectorMemory / small.connectorMemory;
    results.target(
      `${name}, connector's peak at a million rows against 35,000`,
      "within 1.5×, under 100 MB",
      `${times(growth)}, ${size(million.connectorMemory)}`,
      growth <= 1.5 && million.connectorMemory < 100e6,
    );
    const held = million.sandboxMemory / million.wire;
    results.target(
      `${name}, sandbox's peak at a million rows`,
      "at most 3× the wire",
      times(held),
      held <= 3,
    );
    tenfold(`${name}, 35,000 to 350,000 rows`, small.reckon, large.reckon);
  });
}

/** DBHub runs after the others and not among them, since it goes on collecting garbage between calls. */
async function measureDBHub(hub: DBHub, rows: number): Promise<Load["dbhub"]> {
  const samples = [];
  let toModel = 0;
  for (let round = 0; round <= 3; round++) {
    const answer = await hub.executeSQL(ALL_ORDERS);
    if (!answer) return undefined;
    expect(answer.text).toContain(`marker-${rows}-end`);
    samples.push(answer.ms);
    toModel = Buffer.byteLength(answer.text);
  }
  const memory = peakMemory(hub.process.pid);
  await hub.close();
  return { time: median(samples.slice(1)), memory, toModel };
}

function tenfold(measure: string, before: number, after: number) {
  const ratio = after / before;
  results.target(
    measure,
    "at most 12× the time",
    `${times(ratio)} (${ms(before)} to ${ms(after)})`,
    ratio <= 12,
  );
}

test("a million rows: computing, the panel and a slow browser", async ({ rig }) => {
  const orders = await rig("postgres", MILLION);
  const expected = await orders.database.sql(`
    SELECT shipper, sum(total), percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM settled_at - due_at))
    FROM orders WHERE settled_at > due_at GROUP BY shipper ORDER BY shipper`);

  await orders.investigate(async (panel, sandbox) => {
    const pauses = await panel.page.evaluateHandle(() => {
      const seen = { longest: 0, last: performance.now() };
      setInterval(() => {
        seen.longest = Math.max(seen.longest, performance.now() - seen.last);
        seen.last = performance.now();
      }, 10);
      return seen;
    });
    await orders.load(panel, sandbox);
    const longest = await pauses.evaluate((seen) => seen.longest);
    results.target(
      "longest pause of the panel while a million rows load",
      "under 100 ms",
      ms(longest),
      longest < 100,
    );

    // Time for V8 to give memory back, if it will.
    await sleep(30_000);
    const [atRest, wire] = [ownMemory(sandbox), await orders.wireBytes()];
    results.target(
      "sandbox's own memory with a million rows, at rest",
      "at most 3× the wire",
      `${times(atRest / wire)} (${size(atRest)})`,
      atRest <= 3 * wire,
    );

    await orders.ask(
      panel,
      runJS(`const late = Object.groupBy(orders.filter((o) => o.settled_at > o.due_at), (o) => o.shipper);
        Object.keys(late).sort().map((shipper) => [shipper, exact.sum(late[shipper], "total"),
          exact.median(late[shipper], (o) => exact.diff(o.settled_at, o.due_at))])`),
    );
    expect(orders.model.last.receipt().value).toEqual(
      expected.map(([shipper, ...figures]) => [shipper, ...figures.map(Number)]),
    );
    const time = await orders.lastStepTime();
    results.target(
      "filter, group, `exact.sum` and `exact.median` over a million rows",
      "under 5 s",
      ms(time),
      time < 5000,
    );
  });

  await orders.connector.restart();
  await orders.investigate(async (panel, sandbox) => {
    let loading = true;
    const load = orders.load(panel, sandbox).finally(() => {
      loading = false;
    });
    // The sandbox gets a tenth of the time, in pauses too short to be taken for a crash.
    for (; loading; await sleep(100)) {
      process.kill(sandbox, "SIGSTOP");
      await sleep(900);
      process.kill(sandbox, "SIGCONT");
    }
    const [time, peak] = [await load, peakMemory(orders.connector.pid)];
    results.target(
      "connector's peak with a sandbox slowed tenfold",
      "under 100 MB",
      `${size(peak)}, over ${ms(time)}`,
      peak < 100e6,
    );
  });
});

test("steps", async ({ rig }) => {
  const orders = await rig("postgres", 900);
  /** The time from each tool call to the next request, in one turn of trivial snippets. */
  const steps = (length: number) =>
    orders.investigate(async (panel) => {
      const asked: number[] = [];
      const reply = () => {
        asked.push(performance.now());
        return runJS("1 + 1");
      };
      await orders.ask(panel, ...Array(length + 1).fill(reply));
      expect(orders.model.last.receipt().value).toBe(2);
      return asked.slice(1).map((time, i) => time - asked[i]);
    });
  const time = await inRounds({
    floor: () => floor(orders.database, ALL_ORDERS),
    one: async () => median(await steps(10)),
    ten: async () => sum(await steps(10)),
    hundred: async () => sum(await steps(100)),
  });
  results.target(
    "a trivial `run_js`, from tool call to the next request",
    "at most PostgreSQL's floor for 900 rows",
    `${times(time.one / time.floor)} (${ms(time.one)})`,
    time.one <= time.floor,
  );
  tenfold("10 to 100 steps in a turn", time.ten, time.hundred);
});

test("stored investigations", async ({ databases, serve }) => {
  const database = await databases.create("sqlite");
  /** A connector with this many, and jobs that open and search its history. */
  const withStored = async (stored: number) => {
    const api = await apiOf(await serve({ environments: { shop: { connection: database.url } } }));
    for (let i = 0; i < stored; i++) {
      const { id } = await (await api("/v1/investigations", {})).json();
      const message = {
        driver: { id: "bench", sandbox: "" },
        id: "m",
        text: `/sql SELECT ${i} AS number_${i}_`,
      };
      await (await api(`/v1/investigations/${id}/messages`, message)).text();
    }
    const read = (path: string, length: number) => () =>
      timed(async () => assert.equal((await (await api(path)).json()).investigations.length, length));
    return [read("/v1/investigations", 50), read("/v1/investigations?search=number_0_", 1)];
  };
  const [openFew, searchFew] = await withStored(500);
  const [openMany, searchMany] = await withStored(5000);
  const open = await inRounds({ few: openFew, many: openMany }, 101);
  const search = await inRounds({ few: searchFew, many: searchMany }, 101);
  const ratio = open.many / open.few;
  results.target(
    "opening the history, 500 to 5,000 investigations",
    "no slower, to within a fifth",
    `${times(ratio)} (${ms(open.few)} to ${ms(open.many)})`,
    ratio <= 1.2,
  );
  tenfold("searching it for the oldest, 500 to 5,000", search.few, search.many);
});
