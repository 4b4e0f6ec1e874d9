import { createHash } from "node:crypto";
import { atScale, expect, markersIn, type Panel } from "./support";
import { expectAccessible } from "./support/axe";
import { imported, recipeOf } from "./support/headless";
import { type Agent, test, type Way } from "./support/mcp";

const load = (agent: Agent, columns = "*") =>
  agent.call("query", { sql: `SELECT ${columns} FROM orders`, dataset: "orders", title: "Fetch the orders" });

async function openFromHistory(panel: Panel, title: string) {
  await panel.page.setViewportSize({ width: 360, height: 800 });
  await panel.button("History").click();
  const item = panel.page.getByRole("button", { name: new RegExp(`^${title}`) });
  await expect(item).toContainText("Outside agent");
  await item.click();
}

const ORDERS = atScale(3500, 350_000);

test(`each client, through each transport, gets the exact median of ${ORDERS} rows in 3 KB and a briefing`, async ({
  databases,
  serve,
  connect,
}) => {
  test.slow();
  const database = await databases.create("postgres");
  await database.seedOrders(ORDERS);
  const median = await database.number(
    "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders",
  );
  const connector = await serve({
    limits: { dataset: "50MB", run_js: "60s", query: "120s" },
    environments: { shop: { connection: database.url } },
  });
  const ways: Way[] = [false, true].flatMap((older) =>
    (["stdio", "http"] as const).map((transport) => ({ transport, older })),
  );
  for (const way of ways) {
    await test.step(JSON.stringify(way), async () => {
      const agent = await connect(connector, way);
      const loaded = await load(agent, "id, total, note");
      expect(loaded.result?.row_count).toBe(ORDERS);
      expect(loaded.briefing).toContain("exact.median");
      expect(loaded.briefing?.length).toBeLessThan(8500);
      if (way.transport === "stdio") agent.investigation = undefined;
      const { result, briefing } = await agent.call("run_js", {
        code: '({ median: exact.median(orders, "total") })',
      });
      expect(result?.value).toEqual({ median });
      expect(briefing).toBe(way.transport === "stdio" ? loaded.briefing : undefined);
      // A briefing is JSON text inside a JSON message.
      const asSent = JSON.stringify(JSON.stringify(loaded.briefing)).slice(3, -3);
      const bytes = Buffer.byteLength(agent.received.replaceAll(asSent, ""));
      test
        .info()
        .annotations.push({ type: "bytes received", description: `${JSON.stringify(way)}: ${bytes}` });
      expect(bytes).toBeLessThan(3000);
      expect(markersIn(agent.received), "the sample").toHaveLength(5);
      expect(agent.received).not.toContain("structuredContent");
      await agent.client.close();
    });
  }
});

for (const transport of atScale<Way["transport"][]>(["stdio"], ["stdio", "http"])) {
  test(`sealed, over ${transport}: the client gets no marker, and the user reads the figures in the panel`, async ({
    start,
    connect,
  }) => {
    const { connector, database, panel } = await start({
      provider: "none",
      orders: 900,
      environment: { privacy: "sealed" },
    });
    const agent = await connect(connector, { transport });
    await agent.call("find_tables");
    await agent.call("query", { sql: "SELECT note FROM orders LIMIT 3", rows: true });
    await load(agent);
    await agent.call("run_js", { code: "console.log(orders[0].note); throw new Error(orders[1].note)" });
    const code = `const shippers = ["Air", "Rail", "Road"].map((shipper) => ({ shipper, orders: orders.filter((o) => o.shipper === shipper).length }));
      ({ sum: exact.sum(orders, "total"), note: orders.find((o) => o.id === 7).note })`;
    await agent.call("run_js", { code, title: "Add up the totals" });
    const chart = await agent.call("render_chart", {
      dataset: "shippers",
      type: "bar",
      x: "shipper",
      y: ["orders"],
    });
    expect(chart).toMatchObject({ failed: false, pictures: [] });
    const broken = await agent.call("save_answer", { text: "They come to {{s9.sum}}." });
    expect(broken).toMatchObject({ failed: true, error: expect.stringContaining("no such step") });
    const text = "They come to {{s5.sum}}, and the seventh says {{s5.note}}.\n\n{{s6}}";
    expect(await agent.call("save_answer", { text, title: "What do orders come to?" })).toMatchObject({
      failed: false,
    });

    await openFromHistory(panel, "What do orders come to");
    await expect(panel.log.getByText("Outside agent: test-agent")).toHaveCount(1);
    await panel.recompute();
    const sum = await database.number("SELECT round(sum(total), 2) FROM orders");
    await expect(panel.references).toHaveText([String(sum), "marker-7-end", /Full size/]);
    await expect(panel.log.locator(".answer figure img").first()).toBeAttached();
    await expect(panel.references.first()).toBeInViewport();
    await expectAccessible(panel.page, `outside-sealed-${transport}`);

    // The panel's sandbox has taken the place of the agent's.
    const later = await agent.call("run_js", { code: "orders.length" });
    expect(later).toMatchObject({
      failed: true,
      notices: [expect.stringContaining("queried again: orders")],
    });
    expect(markersIn(agent.received + JSON.stringify(await connector.audit()))).toEqual([]);
    expect(agent.received).not.toContain(String(sum));
  });
}

test("past the budget calls are refused, until the user allows more in the panel", async ({
  start,
  connect,
  model,
}) => {
  const { connector, panel } = await start({ orders: 900, limits: { release: "2KB" } });
  const agent = await connect(connector, { transport: "http" });
  await load(agent, "id, note");
  await agent.call("run_js", { code: "({ count: orders.length })" });
  await agent.call("save_answer", { text: "There are {{s2.count}}.", title: "How many orders?" });
  await openFromHistory(panel, "How many orders");
  await expect(panel.references).toHaveText(["900"]);

  const held = await agent.call("run_js", { code: "({ notes: orders.slice(100, 220).map((o) => o.note) })" });
  expect(held).toMatchObject({ failed: true, error: expect.stringContaining("Allow more") });
  expect(await agent.call("run_js", { code: "1" })).toMatchObject({ failed: true });
  expect(markersIn(agent.received)).toHaveLength(5);

  // The panel was open all along.
  await expect(panel.button("Allow more")).toBeVisible();
  await expectAccessible(panel.page, "outside-paused");
  await panel.turn(() => panel.button("Allow more").click());
  const next = await agent.call("run_js", { code: "({ count: orders.length })" });
  expect(next.result, "its sandbox is as it was").toMatchObject({ step: "s4", value: { count: 900 } });
  expect(next.earlier_results?.[0]?.value?.notes).toHaveLength(120);

  await expect(panel.step("s4")).toBeVisible();
  model.script("It counted {{s4.count}}.");
  await panel.send("What did it find?");
  await expect(panel.references).toHaveText(["900", "900"]);
});

test("a chart's picture goes to the client under rows alone, and is audited", async ({
  databases,
  serve,
  connect,
}) => {
  const database = await databases.create("sqlite");
  await database.seedOrders(900);
  const connection = database.url;
  const connector = await serve({
    environments: { open: { connection, privacy: "rows" }, usual: { connection } },
  });
  const draw = async (search: string) => {
    const agent = await connect(connector, { transport: "http", search });
    await agent.call("query", {
      sql: "SELECT shipper, count(*) AS n FROM orders GROUP BY 1",
      dataset: "counts",
    });
    return agent.call("render_chart", { dataset: "counts", type: "bar", x: "shipper", y: ["n"] });
  };
  expect(await draw("?env=usual")).toMatchObject({ failed: false, pictures: [] });
  expect(await draw(""), "the strictest of the two").toMatchObject({ failed: false, pictures: [] });
  const [png = Buffer.alloc(0)] = (await draw("?env=open")).pictures;
  expect(png.subarray(1, 4).toString()).toBe("PNG");
  expect(JSON.stringify(await connector.audit())).toContain(createHash("sha256").update(png).digest("hex"));
});

test("a cancelled snippet, a second replica and a restart each tell the client what was lost", async ({
  databases,
  serve,
  connect,
}) => {
  const database = await databases.create("sqlite");
  await database.seedOrders(50);
  const config = { limits: { run_js: "120s" }, environments: { shop: { connection: database.url } } };
  const first = await serve(config);
  const second = await serve({ ...config, data_dir: first.dataDir });
  const [agent, other] = [
    await connect(first, { transport: "http" }),
    await connect(second, { transport: "http" }),
  ];
  const count = (by: Agent) => by.call("run_js", { code: "({ n: orders.length })" });
  const lost = { failed: true, notices: [expect.stringContaining("queried again: orders")] };

  await load(agent);
  const cancel = new AbortController();
  const endless = agent.call("run_js", { code: "for (;;);" }, cancel.signal).catch(() => "cancelled");
  const events = async () => (await first.audit()).map(({ event, step }) => `${event} ${step}`);
  await expect.poll(events, { timeout: 60_000 }).toContain("step.start s2");
  await expect.poll(() => agent.pulses, { message: "progress", timeout: 60_000 }).toBeGreaterThan(0);
  cancel.abort();
  expect(await endless).toBe("cancelled");
  expect((await count(agent)).earlier_results).toMatchObject([
    { step: "s2", error: expect.stringContaining("queried again: orders") },
  ]);

  await load(agent);
  other.investigation = agent.investigation;
  expect(await count(other)).toMatchObject(lost);
  await load(other);
  expect((await count(other)).result?.value).toEqual({ n: 50 });
  await second.restart();
  expect(await count(other)).toMatchObject(lost);
});

test("run_report gives a report's receipts, and leaves the report in History", async ({ start, connect }) => {
  const { connector, database, panel } = await start({ provider: "none", orders: 900 });
  const sql = "SELECT * FROM orders WHERE placed_at >= :from AND placed_at < :until AND total > :least";
  const recipe = {
    reckon_report: 1,
    title: "Large orders",
    environment: "shop",
    period: { name: "last_month" },
    parameters: [{ name: "least", type: "number", value: "0" }],
    blocks: [
      { step: { id: "s1", tool: "query", title: "Fetch", args: { sql, dataset: "orders" } } },
      { step: { id: "s2", tool: "run_js", title: "Count", args: { code: "({ n: orders.length })" } } },
      { text: "There were {{s2.n}} over {{params.least}}." },
    ],
  };
  const headers = { Authorization: `Bearer ${await connector.token()}` };
  await fetch(`${connector.address}/v1/reports`, { method: "POST", headers, body: JSON.stringify(recipe) });
  const agent = await connect(connector, { transport: "stdio", older: true });
  const [listed] = (await agent.call("list_reports")).result?.reports ?? [];
  expect(listed).toMatchObject({ title: "Large orders", period: { name: "last_month" } });

  const run = await agent.call("run_report", {
    report: listed?.id,
    from: "2025-03-01",
    to: "2025-03-31",
    params: { least: 250 },
  });
  const n = await database.number(
    "SELECT count(*) FROM orders WHERE placed_at LIKE '2025-03%' AND total > 250",
  );
  expect(run).toMatchObject({
    failed: false,
    text: "There were {{s2.n}} over 250.",
    results: [{ row_count: n }, { value: { n } }],
  });
  expect((await agent.call("run_js", { code: "({ n: orders.length })" })).result?.value).toEqual({ n });

  await openFromHistory(panel, "Large orders");
  await expect(panel.references).toHaveText([String(n)]);
  await panel.recompute();
  await expect(panel.log).toContainText("As recomputed");
  await expect(panel.references).toHaveText([String(n)]);
});

test("a sealed report gives neither figures nor prose, and one that cannot run says why", async ({
  databases,
  serve,
  connect,
}) => {
  const database = await databases.create("sqlite");
  await database.seedOrders(50);
  const connector = await serve({ environments: { shop: { connection: database.url, privacy: "sealed" } } });
  const headers = { Authorization: `Bearer ${await connector.token()}` };
  const save = async (sql: string) => {
    const blocks = [
      { step: { id: "s1", tool: "query", title: "Fetch", args: { sql, dataset: "orders" } } },
      { step: { id: "s2", tool: "run_js", title: "Pick", args: { code: "({ note: orders[0].note })" } } },
      { text: "It was marker-9-end, and is now {{s2.note}}." },
    ];
    const body = JSON.stringify({ reckon_report: 1, title: "Notes", environment: "shop", blocks });
    const saved = await fetch(`${connector.address}/v1/reports`, { method: "POST", headers, body });
    return (await saved.json()).summary.id;
  };
  const report = await save("SELECT * FROM orders");
  const agent = await connect(connector, { transport: "http", older: true });
  expect(await agent.call("run_report", { report })).toMatchObject({
    failed: false,
    results: [{ row_count: 50 }, { step: "s2" }],
  });
  expect(markersIn(agent.received)).toEqual([]);

  expect(await agent.call("run_report", { report: await save("SELECT * FROM gone") })).toMatchObject({
    failed: true,
  });
  expect((await agent.call("run_report", { report, period: "last_month" })).error).toContain(
    "reads a period",
  );
  expect((await agent.call("run_report", { report, params: { least: 1 } })).error).toContain("no parameter");
  const colleague = await connect(connector, { transport: "http", flags: ["--user", "second"] });
  expect((await colleague.call("run_report", { report })).error).toContain("no such report");
});

test("run_report has the run's verdict: a quiet month is no failure, and a table that has outgrown its text is", async ({
  databases,
  serve,
  connect,
}) => {
  const database = await databases.create("sqlite");
  await database.seedOrders(300);
  const connector = await serve({ environments: { shop: { connection: database.url } } });
  const sql = "SELECT id, total FROM orders WHERE placed_at >= :from AND placed_at < :until";
  const report = await imported(connector, {
    ...recipeOf(
      "Orders",
      ["query", { sql, dataset: "orders" }],
      ["render_chart", { dataset: "orders", type: "line", x: "id", y: ["total"] }],
      ["render_table", { dataset: "orders" }],
      "The first came to {{s1.rows[0].total}}.\n\n{{s1.rows}}",
    ),
    period: { name: "last_month" },
  });
  const agent = await connect(connector, { transport: "http" });

  const quiet = await agent.call("run_report", { report, from: "1999-02-01", to: "1999-02-28" });
  expect(quiet).toMatchObject({ failed: false, results: [{ row_count: 0 }, {}, {}] });
  expect(quiet.error).toBeUndefined();

  const busy = await agent.call("run_report", { report, from: "2020-01-01", to: "2029-12-31" });
  expect(busy).toMatchObject({ failed: true, results: [{ row_count: 300 }, {}, {}] });
  expect(busy.error).toContain("a figure that cites s1 could not be filled");
});
