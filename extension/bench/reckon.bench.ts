// `go tool task bench`. It fails on a wrong answer, never on a time: a missed target is a row of a table.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { call, EXTENSION_ORIGIN, expect, runJS } from "../tests/support";
import { define } from "../tests/support/definitions";
import { recipeOf } from "../tests/support/headless";
import { finished } from "../tests/support/report";
import { Amounts } from "./amounts";
import { floor, ownFigure } from "./floor";
import { measureLoad } from "./loads";
import {
  inRounds,
  median,
  ownMemory,
  peakMemory,
  ROUNDS,
  ratio,
  sampled,
  spread,
  sum,
  timed,
} from "./measure";
import { byHand, SALES, SIX_METRICS, TWO_HUNDRED } from "./metrics";
import { Relay } from "./relay";
import { count, ENGINE_NAMES, ms, Results, size, spreadOut, times } from "./results";
import { ALL_ORDERS, apiOf, test } from "./rig";
import { WarmRuns } from "./warm";

const MILLION = 1_000_000;
const DELAY_MS = 20;
/** For a job that is slow, and far from its target. */
const FEW_ROUNDS = Math.min(ROUNDS, 3);
const results = new Results();

test.describe.configure({ mode: "serial" });
test.afterAll(() => console.log(`\n${results}\n`));

for (const engine of ["postgres", "mysql"] as const) {
  const name = ENGINE_NAMES[engine];

  for (const rows of [900, 35_000, 350_000, MILLION]) {
    test(`${name}: ${count(rows)} rows`, async ({ rig, folder }) => {
      results.loads.push(await measureLoad(await rig(engine, rows), rows, folder));
    });
  }

  test(`${name}: targets`, () => {
    const [tiny, small, large, million] = results.loads.filter((load) => load.engine === engine);
    const empty = median(tiny.sandboxMemory.batches);
    results.atMost(
      `${name}, sandbox's peak at a million rows, less its peak at 900`,
      2.5,
      "the JSON wire",
      spread(million.sandboxMemory.batches.map((peak) => (peak - empty) / million.wire.lines)),
    );
    results.atMost(
      `${name}, 900 rows with no browser`,
      1.2,
      "DBHub",
      ratio(tiny.time.noBrowser, tiny.time.dbhub),
    );
    for (const { rows, time } of [small, large]) {
      const lead = median(time.dbhub) / median(time.batches);
      results.target(
        `${name}, ${count(rows)} rows against DBHub`,
        "at least 2× faster",
        times(lead),
        lead >= 2,
      );
    }
    const growth = million.connectorMemory / small.connectorMemory;
    results.target(
      `${name}, connector's peak at a million rows against 35,000`,
      "within 1.5×, under 100 MB",
      `${times(growth)}, ${size(million.connectorMemory)}`,
      growth <= 1.5 && million.connectorMemory < 100e6,
    );
    tenfold(`${name}, 35,000 to 350,000 rows`, median(small.time.batches), median(large.time.batches));
  });

  test(`${name}: a distant database`, async ({ databases, rigOn, defer }) => {
    const { database } = await databases.createAlone(engine, "--tls");
    await database.seedOrders(900);
    const relay = new Relay(new URL(database.url));
    defer(() => relay.close());
    const url = await relay.listen();
    url.searchParams.set("sslmode", "require");
    const rig = await rigOn(database, url.href);
    const time = await rig.investigate((place) => {
      const delayedBy = (delayMS: number) => async () => {
        relay.delayMS = delayMS;
        // With the reply's own wait, time enough to log a spare connection in.
        await sleep(10 * delayMS);
        return rig.load(place, 1, { sql: `${ALL_ORDERS} WHERE id = 7` });
      };
      return sampled({ near: delayedBy(0), far: delayedBy(DELAY_MS) });
    });
    const trips = spread(time.far.map((far, round) => (far - time.near[round]) / DELAY_MS));
    results.target(
      `${name}, a one-row query with ${DELAY_MS} ms added to each round trip, TLS on`,
      "at most 4 round trips",
      `${spreadOut(trips, (n) => n.toFixed(1))}: ${ms(median(time.far))} against ${ms(median(time.near))}`,
      Math.round(trips.median) <= 4,
    );
  });

  test(`${name}: ten million amounts`, async ({ databases, rigOn }) => {
    const database = await databases.create(engine);
    const [one, ten] = await Promise.all([MILLION, 10 * MILLION].map((rows) => Amounts.seed(database, rows)));
    const rig = await rigOn(database);
    const time = await sampled({ one: () => one.measure(rig), ten: () => ten.measure(rig) }, FEW_ROUNDS);
    results.atMost(
      `${name}, 10,000,000 rows of two numeric columns, then \`exact.sum\` and \`exact.median\`, both right`,
      12,
      "a million's time",
      ratio(time.ten, time.one),
      `: ${ms(median(time.ten))}, of which the snippet at most ${ms(ten.computing)}; peak ${size(ten.memory)}`,
    );
  });
}

function tenfold(measure: string, before: number, after: number) {
  const growth = after / before;
  results.target(
    measure,
    "at most 12× the time",
    `${times(growth)} (${ms(before)} to ${ms(after)})`,
    growth <= 12,
  );
}

test("a million rows: computing, the panel and a slow browser", async ({ rig }) => {
  const orders = await rig("postgres", MILLION);
  const expected = await orders.database.sql(`
    SELECT shipper, sum(total), percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM settled_at - due_at))
    FROM orders WHERE settled_at > due_at GROUP BY shipper ORDER BY shipper`);

  await orders.investigate(async (place) => {
    const { panel, sandbox } = place;
    const pauses = await panel.page.evaluateHandle(() => {
      const seen = { longest: 0, last: performance.now() };
      setInterval(() => {
        seen.longest = Math.max(seen.longest, performance.now() - seen.last);
        seen.last = performance.now();
      }, 10);
      return seen;
    });
    await orders.load(place, MILLION);
    const longest = await pauses.evaluate((seen) => seen.longest);
    results.target(
      "longest pause of the panel while a million rows load",
      "under 100 ms",
      ms(longest),
      longest < 100,
    );

    // Time for V8 to give memory back, if it will.
    await sleep(30_000);
    const [atRest, wire] = [ownMemory(sandbox), await orders.wireBytes("lines")];
    results.target(
      "sandbox's own memory with a million rows, at rest",
      "at most 3× the JSON wire",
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
  await orders.investigate(async (place) => {
    let loading = true;
    const load = orders.load(place, MILLION).finally(() => {
      loading = false;
    });
    // The sandbox gets a tenth of the time, in pauses too short to be taken for a crash.
    for (; loading; await sleep(100)) {
      process.kill(place.sandbox, "SIGSTOP");
      await sleep(900);
      process.kill(place.sandbox, "SIGCONT");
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
    orders.investigate(async ({ panel }) => {
      const asked: number[] = [];
      const reply = () => {
        asked.push(performance.now());
        return runJS(`1 + 1 // ${asked.length}`);
      };
      await orders.ask(panel, ...Array(length + 1).fill(reply));
      expect(orders.model.last.receipt().value).toBe(2);
      return asked.slice(1).map((time, i) => time - asked[i]);
    });
  const time = await inRounds(
    {
      floor: () => floor(orders.database, ALL_ORDERS),
      one: async () => median(await steps(10)),
      ten: async () => sum(await steps(10)),
      hundred: async () => sum(await steps(100)),
    },
    FEW_ROUNDS,
  );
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
  const growth = open.many / open.few;
  results.target(
    "opening the history, 500 to 5,000 investigations",
    "no slower, to within a fifth",
    `${times(growth)} (${ms(open.few)} to ${ms(open.many)})`,
    growth <= 1.2,
  );
  tenfold("searching it for the oldest, 500 to 5,000", search.few, search.many);
});

const LATE_ORDERS = recipeOf(
  "Late orders",
  ["query", { sql: ALL_ORDERS, dataset: "orders" }],
  [
    "run_js",
    {
      code: `const late = orders.filter((o) => o.settled_at > o.due_at);
        const shippers = [...Map.groupBy(late, (o) => o.shipper)].map(([shipper, rows]) => ({ shipper, total: exact.sum(rows, "total") }));
        late.length`,
    },
  ],
  "{{s2}} were late.",
  ["render_chart", { dataset: "shippers", type: "bar", x: "shipper", y: ["total"] }],
  ["render_table", { dataset: "shippers" }],
);

/** Runs in a report's page: presses Run again, and gives the time until the new run is all there. */
async function timeRunAgain() {
  const runAt = () => document.querySelector("time").dateTime;
  const [before, start] = [runAt(), performance.now()];
  [...document.querySelectorAll("button")]
    .find((button) => button.textContent.trim() === "Run again")
    .click();
  while (runAt() === before || document.querySelector("[aria-busy=true]"))
    await new Promise((resolve) => setTimeout(resolve, 5));
  return performance.now() - start;
}

for (const rows of [900, 35_000]) {
  test(`a headless report of ${count(rows)} rows`, async ({ rig, chrome, defer }) => {
    const { connector, database } = await rig("postgres", rows);
    const { summary } = await (await (await apiOf(connector))("/v1/reports", LATE_ORDERS)).json();
    const late = await database.number("SELECT count(*) FROM orders WHERE settled_at > due_at");
    const warm = await WarmRuns.start(connector, summary.owner);
    defer(() => warm.close());
    const page = await chrome.context.newPage();
    await page.goto(`${EXTENSION_ORIGIN}/report.html?id=${summary.id}`);
    await finished(page);

    const headless = async () => {
      const { ms, text } = await warm.run(summary.id);
      assert(text.includes(`${late} were late.`), text);
      return ms;
    };
    const time = await inRounds({ panel: () => page.evaluate(timeRunAgain), headless });
    await expect(page.getByRole("main")).toContainText(`${late} were late.`);
    await page.close();
    const slower = time.headless / time.panel;
    results.target(
      `a report of ${count(rows)} rows on a warm headless browser`,
      "at most 1.5× the panel's time",
      `${times(slower)} (${ms(time.headless)} against ${ms(time.panel)})`,
      slower <= 1.5,
    );
    if (rows < 35_000) return;

    const memory = [];
    while (memory.length < 100) {
      await headless();
      memory.push(warm.memory());
    }
    const [first, last] = [median(memory.slice(0, 20)), median(memory.slice(-20))];
    results.target(
      "memory of the connector and its browser over 100 such runs, last 20 against first 20",
      "no more, to within a fifth",
      `${times(last / first)} (${size(first)} to ${size(last)})`,
      last <= 1.2 * first,
    );
  });
}

test("metrics: six by month, on a million rows", async ({ rig }) => {
  const bench = await rig("postgres", MILLION);
  const { connector, database, model } = bench;
  await define(connector, SALES);
  const [[from, to, until]] =
    await database.sql(`SELECT date_trunc('month', min(placed_at))::date::text, (next - 1)::text, next::text
    FROM orders, (SELECT (date_trunc('month', max(placed_at)) + interval '1 month')::date AS next FROM orders) last GROUP BY next`);
  const measure = call("measure", {
    metrics: SIX_METRICS,
    every: "month",
    period: { from, to },
    compare: "previous",
  });
  await bench.investigate(async ({ panel }) => {
    const time = await sampled({
      psql: () => floor(database, byHand(from, until)),
      async reckon() {
        await bench.ask(panel, () => sleep(200, measure));
        return bench.lastStepTime();
      },
    });
    const { rows, sample = rows, row_count } = model.last.receipt();
    const own = (await ownFigure(database, byHand(from, until))).split("\n").map((line) => line.split("|"));
    expect([row_count, sample[1].revenue, sample[1].revenue_previous]).toEqual([
      own.length,
      Number(own[1][4]),
      Number(own[1][5]),
    ]);
    results.atMost(
      "six metrics of one table, by month, against the period before, on a million rows",
      1.2,
      "the same SQL by hand in psql",
      ratio(time.reckon, time.psql),
      `: ${ms(median(time.reckon))} against ${ms(median(time.psql))}`,
    );
  });
});

test("metrics: one question, among 200 definitions", async ({ rig, chrome }) => {
  const { connector, database, model } = await rig("postgres", 900);
  await define(connector, TWO_HUNDRED);
  const panel = await chrome.openPanelInTab();
  // The scripted model answers in words if it is asked again, so that a second request is counted and is no fault.
  model.always("Asked again.");
  model.script([
    call("measure", { metrics: ["order_count_7_0"] }),
    call("answer", { text: "{{s1.rows[0].order_count_7_0}} orders." }),
  ]);
  await panel.send("How many orders were over 7?");
  const { length } = model.requests;
  if (length === 1)
    await expect(panel.references).toHaveText([
      await ownFigure(database, "SELECT count(*) FROM orders WHERE total > 7"),
    ]);
  results.target("a question that a metric answers", "one model request", `${length}`, length === 1);
  const bytes = Buffer.byteLength(model.requests[0].raw);
  results.target("the first request, with 200 definitions", "under 40 KB", size(bytes), bytes < 40_000);
});
