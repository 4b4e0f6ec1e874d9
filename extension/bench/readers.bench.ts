// A readers' page against its own queries in psql, and a crowd of readers beside schedules.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, output, test } from "../tests/support";
import { headlessProcesses, procFile } from "../tests/support/headless";
import { ownerOf, sixFigures } from "../tests/support/six-figures";
import { webhook } from "../tests/support/webhook";
import { median, ratio, sampled, sum, timed } from "./measure";
import { settle } from "./rig";

const ROWS = Number(process.env.RECKON_BENCH_ROWS ?? 1_000_000);
const READERS = Number(process.env.RECKON_BENCH_READERS ?? 50);
const SCHEDULES = Math.ceil(READERS / 5);
const GAP_MS = 60_000 / 50;

/** A process that has just ended counts for nothing. */
const megabytes = (pids: number[]) =>
  Math.round(
    sum(pids.map((pid) => Number(/^RssAnon:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1] ?? 0))) / 1000,
  );

test("readers' pages", async ({ databases, serve, folder, defer }) => {
  const [database, hook] = [await databases.create("postgres"), await webhook(defer)];
  await database.seedOrders(ROWS);
  await settle(database, "orders");
  const connector = await serve(
    {
      environments: { shop: { connection: database.url, currency: "EUR" } },
      webhooks: { team: { url: hook.url } },
    },
    { env: { TMPDIR: folder } },
  );
  const owner = await ownerOf(connector);
  const id = await owner.share(await sixFigures(connector, { from: "2025-07-01", to: "2025-12-31" }));
  const tokens: string[] = [];
  while (tokens.length < READERS)
    tokens.push(await connector.token("--reader", "--user", `reader-${tokens.length}`));
  let opened = 0;
  const open = () =>
    timed(async () => {
      const headers = { Authorization: `Bearer ${tokens[opened++ % READERS]}` };
      const response = await fetch(`${connector.address}/r/${id}`, { headers });
      const page = await response.text();
      assert.equal(response.status, 200, page.slice(page.indexOf("<main")));
      assert.equal(page.match(/<picture/g)?.length, 2);
    });

  // The statements are those that the audit log has of one page, with their values written in.
  await open();
  const statements = (await connector.audit("--user", "reader-0"))
    .filter(({ event, sql }) => sql && event !== "step.end")
    .map(({ sql, params = {} }) =>
      sql.replace(/(?<!:):([a-z_]\w*)/g, (name, key) => (key in params ? `'${params[key]}'` : name)),
    );
  expect(statements).toHaveLength(4);
  const commands = ["\\timing", ...statements].flatMap((command) => ["--command", command]);
  const samples = await sampled({
    page: open,
    psql: async () => {
      const printed = await output("psql", [
        "--no-psqlrc",
        "--set=ON_ERROR_STOP=1",
        ...commands,
        database.url,
      ]);
      return sum([...printed.matchAll(/^Time: ([\d.]+) ms/gm)].map(([, ms]) => Number(ms)));
    },
  });
  const times = ratio(samples.page, samples.psql);
  console.log(
    `A warm page on ${ROWS} rows: ${median(samples.page).toFixed(0)} ms, and psql ${median(samples.psql).toFixed(0)} ms.`,
    `That is ${times.median.toFixed(2)}× (${times.low.toFixed(2)} to ${times.high.toFixed(2)}); the target is 1.5×.`,
  );

  const schedules: (() => Promise<unknown>)[] = [];
  while (schedules.length < SCHEDULES) {
    const { call } = await ownerOf(connector, `owner-${schedules.length}`);
    const schedule = await call("POST", "/v1/schedules", { report: id, cron: "@yearly", webhooks: ["team"] });
    schedules.push(() => call("POST", `/v1/schedules/${schedule.id}/runs`, {}));
  }
  const atRest = async () => {
    await sleep(3000);
    return `connector ${megabytes([connector.pid])} MB, browser ${megabytes(headlessProcesses(folder))} MB`;
  };
  console.log(`Before the crowd: ${await atRest()}.`);
  // Memory is flat if the second wave leaves what the first did.
  for (const wave of [1, 2]) {
    let peak = 0;
    const watch = setInterval(() => {
      peak = Math.max(peak, megabytes([connector.pid, ...headlessProcesses(folder)]));
    }, 500);
    defer(() => clearInterval(watch));
    const [waits] = await Promise.all([
      Promise.all(tokens.map((_, at) => sleep(at * GAP_MS).then(open))),
      ...schedules.map((run) => run()),
      expect.poll(() => hook.texts.length, { timeout: 10 * 60_000 }).toBe(wave * SCHEDULES),
    ]);
    clearInterval(watch);
    expect(hook.texts.filter((text) => text.includes("failed"))).toEqual([]);
    console.log(
      `Wave ${wave}, of ${READERS} readers and ${SCHEDULES} schedules: no error, a median page of ${median(waits).toFixed(0)} ms,`,
      `the slowest ${Math.max(...waits).toFixed(0)} ms, ${peak} MB at the peak, and then ${await atRest()}.`,
    );
  }
});
