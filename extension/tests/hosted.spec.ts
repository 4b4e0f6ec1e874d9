import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import {
  test as base,
  Child,
  call,
  expect,
  lateness,
  markersIn,
  query,
  reckonBinary,
  runJS,
} from "./support";

const TOKEN = "token-of-the-london-office";

const FETCH = query("SELECT * FROM orders", "orders");
const COMPUTE = runJS(`
  const late = orders.filter(o => o.settled_at > o.due_at);
  const delays = late.map(o => ({ hours: exact.diff(o.settled_at, o.due_at, "hours") }));
  ({ late: late.length, hours: exact.median(delays, "hours") })`);
const CHART = call("render_chart", { dataset: "delays", type: "histogram", x: "hours" });
const ANSWER = "Here it is: {{s2.late}} settled late, by a median of {{s2.hours}} hours.";

const test = base.extend({
  /** Starts a `reckon agent`. */
  replica: ({ model, folder, defer }, use) => {
    const path = join(folder, "agent.toml");
    const agent = Object.entries(model.agent("anthropic")).map(([key, value]) => `${key} = "${value}"`);
    const lines = [
      'listen = "127.0.0.1:0"',
      "[agent]",
      ...agent,
      "[connectors.london]",
      `token = "${TOKEN}"`,
    ];
    writeFileSync(path, lines.join("\n"), { mode: 0o600 });
    return use(async () => {
      const child = new Child(reckonBinary, ["agent", "--config", path]);
      defer(() => child.kill("SIGKILL"));
      const [, address] = await child.printed("stderr", /"msg":"listening","address":"(.+?)"/);
      return { child, address };
    });
  },

  /** Asks the question through a connector that has no model key, and checks the answer against SQL. */
  mainJob: ({ databases, serve, chrome }, use) =>
    use(async (url) => {
      const database = await databases.create("postgres");
      await database.seedOrders(900);
      const connector = await serve({
        agent: { url, token: TOKEN },
        environments: { shop: { connection: database.url } },
      });
      const panel = await chrome.openPanel();
      await panel.pair(connector);
      await panel.send("How many orders settled late, and by how much?");

      const { late, medianHours } = await lateness(database);
      await expect(panel.references).toHaveText([String(late), String(medianHours)]);
      await expect(panel.chart("s3")).toBeVisible();
      expect((await panel.log.innerText()).match(/Here it is/g)).toHaveLength(1);
      const started = (await connector.audit()).filter(({ event }) => event === "step.start");
      expect(started.map(({ tool }) => tool)).toEqual(["query", "run_js", "render_chart"]);
    }),
});

/** A load balancer at its worst: it takes the replicas in turn, and never learns that one is dead. */
async function balance(replicas, defer) {
  const balancer = { url: "", served: 0, failed: 0 };
  const server = createServer((incoming, outgoing) => {
    const { address } = replicas[(balancer.served + balancer.failed) % replicas.length];
    const forwarded = request(address + incoming.url, { method: incoming.method, headers: incoming.headers });
    forwarded.on("response", (response) => {
      balancer.served++;
      pipeline(response, outgoing.writeHead(response.statusCode, response.headers), () => {});
    });
    forwarded.on("error", () => {
      if (outgoing.headersSent) return;
      balancer.failed++;
      outgoing.writeHead(502).end("Bad Gateway");
    });
    incoming.pipe(forwarded);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  balancer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return balancer;
}

test("the main job passes with the agent in its own process", async ({ replica, mainJob, model }) => {
  const { child, address } = await replica();
  model.script(FETCH, COMPUTE, CHART, ANSWER);

  await mainJob(address);

  expect(markersIn(model.received)).toHaveLength(5);
  await child.kill("SIGTERM");
  expect(await child.exited).toBe(0);
  expect(child.stderr.match(/"connector":"london".*"outcome":"ok"/g)).toHaveLength(4);
  expect(child.stderr).not.toMatch(new RegExp(`marker|orders|scripted-key|${TOKEN}`));
});

test("the main job passes when one of two replicas is killed between steps", async ({
  replica,
  mainJob,
  model,
  defer,
}) => {
  const [first, second] = await Promise.all([replica(), replica()]);
  const balancer = await balance([first, second], defer);
  // The first replica asked for the query, and is idle while the second asks for the snippet.
  model.script(FETCH, () => first.child.kill("SIGKILL").then(() => COMPUTE), CHART, ANSWER);

  await mainJob(balancer.url);

  expect(balancer).toMatchObject({ served: 4, failed: 2 });
  expect(model.requests).toHaveLength(4);
});

test("a replica killed in the middle of the answer leaves no repeated text", async ({
  replica,
  mainJob,
  model,
  defer,
  chrome,
}) => {
  const [first, second] = await Promise.all([replica(), replica()]);
  const balancer = await balance([first, second], defer);
  const shown = () => Promise.all(chrome.context.pages().map((page) => page.getByText("Here it is").count()));
  const killedOnceShown = async () => {
    await expect.poll(shown).toContain(1);
    await second.child.kill("SIGKILL");
  };
  model.script(FETCH, COMPUTE, CHART, () => ({ text: "Here it is: ", hold: killedOnceShown() }), ANSWER);

  await mainJob(balancer.url);

  expect(model.requests).toHaveLength(5);
});
