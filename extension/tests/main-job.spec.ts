import { once } from "node:events";
import { get } from "node:http";
import {
  atScale,
  call,
  ENGINES,
  EXTENSION_ORIGIN,
  expect,
  lateness,
  markersIn,
  query,
  runJS,
  test,
  textUnder,
} from "./support";

const QUESTION = "How many of these 900 orders settled late, and what's the median delay?";
const COUNT =
  "late = orders.filter(o => o.settled_at > o.due_at); ({ late: late.length, total: orders.length })";
const MEDIAN = `({ hours: exact.median(late.map(o => exact.diff(o.settled_at, o.due_at, "hours"))) })`;
const GROUP = `shippers = [...Map.groupBy(late, o => o.shipper)].map(([name, rows]) => ({ name, late: rows.length }))`;

const MAIN_JOB = [
  query("SELECT * FROM orders ORDER BY id", "orders"),
  [runJS(COUNT), runJS(MEDIAN), runJS(GROUP)],
  call("render_chart", { dataset: "shippers", type: "bar", x: "name", y: "late" }),
  "{{s2.late}} of {{s2.total}} orders settled late, by a median of {{s3.hours}} hours.",
];

const PROVIDERS = ["openai", "anthropic"] as const;

for (const [at, engine] of ENGINES.entries()) {
  for (const provider of atScale([PROVIDERS[at % 2]], [...PROVIDERS])) {
    test(`the figures equal SQL's, on ${engine} with the ${provider} format`, async ({ start, model }) => {
      const { panel, database } = await start({ engine, provider, orders: 900 });
      model.script(...MAIN_JOB);
      await panel.send(QUESTION);

      const { late, total, medianHours } = await lateness(database);
      expect(model.last.receipt("s2").value).toEqual({ late, total });
      expect(model.last.receipt("s3").value).toEqual({ hours: medianHours });
      await expect(panel.log).toContainText(
        `${late} of 900 orders settled late, by a median of ${medianHours} hours.`,
      );
      await expect(panel.step("s1")).toContainText("900 rows");
      await expect(panel.chart("s5")).toBeVisible();
      const details = await panel.details("s2");
      await expect(details).toContainText(COUNT);
      await expect(details).toContainText(String(late));
    });
  }
}

test("five sample rows go to the model, and no other row is kept anywhere", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, connector } = await start({ orders: 900 });
  model.script(...MAIN_JOB);
  await panel.send(QUESTION);
  // The user looks at more rows than the model was given.
  await panel.button("Show rows").first().click();
  await expect(panel.page.getByText("marker-9-end")).toBeVisible();

  const sampled = markersIn(model.received);
  expect(sampled).toHaveLength(5);

  // Killed, so that the write-ahead log is still there to be read.
  await connector.kill();
  expect(markersIn(textUnder(connector.dataDir))).toEqual(sampled);
  expect(connector.logs).toContain("listening");
  expect(markersIn(connector.logs)).toEqual([]);

  // The scan of the profile must find what an extension does store.
  await chrome.control.evaluate(() => chrome.storage.local.set({ planted: "marker-0-end" }));
  await chrome.quit();
  expect(markersIn(textUnder(chrome.profile))).toEqual(["marker-0-end"]);
});

test("`reckon ask` answers from the summary, and says that no dataset was delivered", async ({
  databases,
  serve,
  model,
}) => {
  const database = await databases.create("postgres");
  await database.seedOrders(900);
  const connector = await serve({
    agent: model.agent(),
    environments: { shop: { connection: database.url } },
  });
  await connector.stop();
  model.script(
    query("SELECT * FROM orders WHERE settled_at > due_at", "late"),
    "{{s1.row_count}} settled late.",
  );

  const { code, stdout, stderr } = await connector.run("ask", QUESTION);

  expect(code, stderr).toBe(0);
  expect(stdout).toContain(`${(await lateness(database)).late} settled late.`);
  expect(stdout + stderr).toMatch(/no dataset was delivered/i);
  expect(model.last.receipt().notes.join()).toMatch(/no dataset was delivered/i);
  expect(markersIn(model.received)).toHaveLength(5);
  const offered = model.last.body.tools.map((tool) => tool.function.name);
  expect(offered.sort()).toEqual(["describe_table", "find_tables", "query"]);
});

test("each snippet is audited with its investigation, outcome, length and opening", async ({
  start,
  model,
}) => {
  const { panel, connector } = await start();
  const long = `"${"é".repeat(300)}".length`;
  model.script(runJS(long), runJS("missing.length"), "Done.");
  await panel.send("First");
  await panel.newInvestigation();
  await panel.send("/js for (;;);");

  const log = await connector.audit();
  const [first, second] = log
    .filter(({ event }) => event === "investigation.created")
    .map((e) => e.investigation);
  const snippets = (event) => log.filter((entry) => entry.event === event && entry.tool === "run_js");
  expect(snippets("step.start").map(({ investigation }) => investigation)).toEqual([first, first, second]);
  expect(snippets("step.end")).toMatchObject([
    { investigation: first, outcome: "ok", code_length: 309, code_opening: long.slice(0, 200) },
    { investigation: first, outcome: "failed", code_length: 14, code_opening: "missing.length" },
    { investigation: second, outcome: "killed", code_length: 9, code_opening: "for (;;);" },
  ]);
});

test("a request with no token, a wrong Origin or a wrong Host is refused", async ({ databases, serve }) => {
  const connector = await serve({
    environments: { shop: { connection: (await databases.create("sqlite")).url } },
  });
  const good = { authorization: `Bearer ${await connector.token()}`, origin: EXTENSION_ORIGIN };
  // fetch would not let a test set Host.
  const status = async (headers) => {
    const [response] = await once(get(`${connector.address}/v1/session`, { headers }), "response");
    return response.resume().statusCode;
  };

  expect(await status(good)).toBe(200);
  expect(await status({ origin: good.origin })).toBe(401);
  expect(await status({ ...good, authorization: "Bearer wrong" })).toBe(401);
  expect(await status({ ...good, origin: "https://shop.example" })).toBe(403);
  expect(await status({ ...good, origin: `chrome-extension://${"a".repeat(32)}` })).toBe(403);
  expect(await status({ ...good, host: `shop.example:${new URL(connector.address).port}` })).toBe(403);
});
