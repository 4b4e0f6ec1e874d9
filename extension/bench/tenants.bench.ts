// One small query on 100 tenants and on 1,000, and the connections that it holds.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "../tests/support";
import { addTenants, catalogOf, TENANT_SCRIPTS } from "../tests/support/tenants";
import { median, ratio, sampled, timed } from "./measure";
import { ms, spreadOut } from "./results";

const MANY = Number(process.env.RECKON_BENCH_TENANTS ?? 1000);
const FEW = MANY / 10;
const QUERIES = 4;

test("every tenant", async ({ databases, serve }) => {
  const database = await databases.create("postgres");
  await addTenants(
    database,
    Array.from({ length: MANY }, (_, at) => `${at < FEW ? "few" : "more"}-${at}`),
  );
  const connector = await serve(
    { limits: { queries: QUERIES }, environments: { tenants: catalogOf(database) } },
    { files: TENANT_SCRIPTS },
  );

  async function job(pattern: string, count: number) {
    const headers = { Authorization: `Bearer ${await connector.token("--key", pattern)}` };
    const post = (path: string, body: object) =>
      fetch(`${connector.address}/v1/investigations${path}`, {
        method: "POST",
        headers,
        body: JSON.stringify(body),
      });
    return async () => {
      // No tenant is remembered then, so each is looked up, as for a day's first question.
      await connector.restart();
      return timed(async () => {
        const { id } = await (await post("", { key: "*" })).json();
        const message = {
          id: "m",
          driver: { id: "bench" },
          text: "/sql SELECT count(*) FROM orders WHERE late",
        };
        const events = await (await post(`/${id}/messages`, message)).text();
        assert(events.includes(`"rows":${count},`), events.slice(-2000));
      });
    };
  }
  const jobs = { few: await job("few-*", FEW), many: await job("*", MANY) };
  const samples = await sampled(jobs, 3);
  console.log(
    `${FEW} tenants: ${ms(median(samples.few))}. ${MANY} tenants: ${ms(median(samples.many))}.`,
    `That is ${spreadOut(ratio(samples.many, samples.few))}; the target is 12×.`,
  );

  // Watching costs time, so it has a run of its own.
  const peak = { open: 0, working: 0 };
  let running = true;
  const run = jobs.many().finally(() => {
    running = false;
  });
  while (running) {
    const [[open, working]] = await database.sql(`
      SELECT count(*), count(xact_start) FROM pg_stat_activity
      WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`);
    peak.open = Math.max(peak.open, Number(open));
    peak.working = Math.max(peak.working, Number(working));
    await sleep(20);
  }
  await run;
  console.log(
    `At most ${peak.working} connections at work, with limits.queries = ${QUERIES}, and ${peak.open} open with the spares.`,
  );
});
