// Every screen of the side panel, at its usual width, in light and dark.
import { once } from "node:events";
import { createServer } from "node:http";
import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";

const LATE = `const late = orders.filter((o) => o.settled_at > o.due_at);
// Worst first
const shippers = [...Map.groupBy(late, (o) => o.shipper)]
  .map(([shipper, own]) => ({ shipper, late: own.length, value: exact.sum(own.map((o) => o.total)) }))
  .sort((a, b) => b.late - a.late);
({ late: late.length, total: orders.length, rate: late.length / orders.length, shippers })`;

/** Narrows the panel, and returns a function that checks whatever it shows. */
async function inspector({ page }) {
  await page.setViewportSize({ width: 360, height: 760 });
  return (screen) => expectAccessible(page, screen);
}

test("an answer, with its steps and rows", async ({ start, model }) => {
  const { panel } = await start({ orders: 900 });
  const inspect = await inspector(panel);
  await inspect("empty");

  model.script(
    [call("find_tables"), call("describe_table", { table: "orders" })],
    call("query", {
      sql: "SELECT id, customer, shipper, total, due_at, settled_at\nFROM orders",
      dataset: "orders",
      title: "Fetch every order with its dates",
    }),
    call("run_js", { code: LATE, title: "Count the late orders by shipper" }),
    call("render_chart", {
      dataset: "shippers",
      type: "bar",
      x: "shipper",
      y: "late",
      title: "Late orders by shipper",
    }),
    "**{{s4.late}}** of {{s4.total}} orders settled late, which is {{s4.rate|percent}}. {{s4.shippers[0].shipper}} has the most:\n\n{{s4.shippers}}\n\n- Unsettled orders are not counted.\n- Late means after `due_at`.",
  );
  await panel.keepFolded();
  await panel.send("How many orders settled late, and with which shipper?");
  await expect(panel.references).toHaveCount(5);
  await inspect("answer");
  await panel.page.setViewportSize({ width: 1100, height: 1000 });
  await inspect("answer-wide");
  await inspector(panel);
  await panel.more();
  await inspect("more");
  await panel.page.keyboard.press("Escape");
  await panel.button("Computed in 5 steps").click();
  await panel.log.getByText("How many orders").scrollIntoViewIfNeeded();
  await expect(panel.button("Jump to the end")).toBeVisible();
  await inspect("steps");

  await panel.references.first().click();
  await expect(panel.step("s4").locator("[data-receipt]")).toBeVisible();
  await inspect("details");

  await panel.step("s3").getByRole("button", { name: "Show rows" }).click();
  await panel.button("Total").click();
  await expect(panel.page.locator("[aria-sort]")).toBeVisible();
  await inspect("grid");
  await panel.page.keyboard.press("Escape");

  await panel.button("shop: model sees samples").click();
  await inspect("privacy");
});

test("typed steps, history, reports and status", async ({ start, model }) => {
  const { panel } = await start({ orders: 900 });
  const inspect = await inspector(panel);
  model.always("OK");
  await panel.send("Which customers ordered less this quarter than last?");
  await panel.newInvestigation();
  await panel.message.fill("/");
  await inspect("commands");
  await panel.send("/sql orders = SELECT * FROM orders");
  await panel.send(`/js ${LATE}`);
  await inspect("typed");
  await panel.send("/sql SELECT nothing FROM orders");
  await panel.submit("/chart orders");
  await expect(panel.page.getByRole("alert")).toBeVisible();
  await inspect("refused");

  await panel.button("History").click();
  await expect(panel.button("Rename")).toHaveCount(2);
  await inspect("history");
  for (const action of ["Rename", "Delete"]) {
    await panel.button(action).last().click();
    await inspect(action.toLowerCase());
    await panel.button("Cancel").click();
  }
  await panel.button("Reports").click();
  await expect(panel.page.getByText("0 reports")).toBeVisible();
  await inspect("reports");
  await panel.button("Status").click();
  await expect(panel.field("Health checks")).toBeVisible();
  await inspect("status");
});

test("a turn that streams, stops, fails and pauses", async ({ start, model }) => {
  const { panel } = await start({ orders: 900, limits: { release: "4KB" } });
  const inspect = await inspector(panel);
  model.script(query("SELECT count(*) AS n FROM orders"), {
    text: "There are {{s1.rows[0].n}} orders, of which",
    hold: new Promise(() => {}),
  });
  await panel.submit("How many orders are there?");
  await expect(panel.log).toContainText("of which");
  await inspect("streaming");
  await panel.button("Stop").click();
  await panel.idle();

  model.script({ status: 401, text: "Incorrect API key" });
  await panel.send("Carry on");
  await inspect("failure");

  model.always(runJS('"x".repeat(3000)'));
  await panel.send("Read everything");
  await expect(panel.button("Allow more")).toBeVisible();
  await inspect("paused");
});

test("the worked example, offered and run", async ({ start }) => {
  const { panel } = await start({ orders: 900, provider: "none" });
  const example = {
    question: "How many of these 900 orders settled late, and with which shipper?",
    steps: [
      "/sql orders = SELECT id, shipper, total, due_at, settled_at FROM orders -- Fetch the orders",
      `/js // Count the late ones\n${LATE}`,
      "/chart shippers bar shipper late # Late orders by shipper",
    ],
  };
  // Only `reckon demo` offers an example, and it brings a browser of its own.
  await panel.page.route("**/v1/session", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), example } });
  });
  await panel.page.reload();
  const inspect = await inspector(panel);
  await expect(panel.button("Run the example")).toBeVisible();
  await inspect("example");

  await panel.turn(() => panel.button("Run the example").click());
  await expect(panel.page.locator('[data-outcome="ok"]')).toHaveCount(3);
  await expect(panel.page.getByRole("heading", { level: 1 })).toHaveText(example.question);
  await inspect("example-run");
});

test("a sealed investigation, reopened", async ({ start, model, chrome }) => {
  const first = await start({ orders: 900, environment: { privacy: "sealed" } });
  const answer = "{{s2.late}} orders were late, and {{s9.early}} early.";
  const chart = call("render_chart", { dataset: "shippers", type: "pie", x: "shipper", y: "late" });
  model.script(query("SELECT * FROM orders", "orders"), runJS(LATE), chart, answer, answer);
  await first.panel.send("How many were late?");
  await first.panel.close();

  const panel = await chrome.openPanel();
  const inspect = await inspector(panel);
  await panel.button("How many were late?").click();
  await expect(panel.button("Recompute")).toHaveCount(1);
  await inspect("reopened");
});

test("pairing, and a connector that cannot be used", async ({ databases, serve, chrome, defer }) => {
  const { url } = await databases.create("sqlite");
  const tenants = { connection: url, resolver: "resolve.js", resolve_key: "acme" };
  const connector = await serve(
    { environments: { shop: { connection: url }, tenants } },
    { files: { "resolve.js": "return null" } },
  );
  const panel = await chrome.openPanel();
  const inspect = await inspector(panel);
  await expect(panel.button("Pair")).toBeVisible();
  await inspect("pairing");

  await panel.pair(connector, "--key", "acme", "--key", "eu-*");
  await panel.field("Environment").selectOption("tenants");
  await expect(panel.field("Tenant key")).toHaveValue("acme");
  await inspect("no-model");

  await connector.stop();
  await panel.page.reload();
  await expect(panel.page.getByRole("heading")).toHaveText("The connector is not answering");
  await inspect("down");

  const newer = createServer((_, response) => response.writeHead(400, { "Reckon-Protocol": "999" }).end());
  await once(newer.listen(Number(new URL(connector.address).port), "127.0.0.1"), "listening");
  defer(() => newer.close().closeAllConnections());
  await expect(panel.page.getByRole("heading")).toHaveText("An update is needed");
  await expect(panel.page.getByRole("alert")).toContainText("Update the extension");
  await inspect("mismatch");
});
