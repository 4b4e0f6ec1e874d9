import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { atScale, call, ENGINES, expect, markersIn, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { imported, recipeOf } from "./support/headless";
import {
  addParameter,
  button,
  download,
  editBlock,
  finished,
  openEditor,
  runAgain,
  save,
} from "./support/report";

const ORDERS = "SELECT id, customer, note FROM orders ORDER BY id";
const SHIPPERS = "SELECT shipper, count(*) AS n FROM orders GROUP BY shipper";
const TOTALS = "({ in_all: exact.sum(shippers.map((s) => s.n)), shippers })";

/** A saved report on 60 orders, once it has run: their rows, a count, and a chart of another query. */
async function savedReport(start, chrome, options = {}) {
  const stack = await start({ orders: 60, provider: "none", ...options });
  const recipe = recipeOf(
    "Late orders",
    ["query", { sql: ORDERS, dataset: "orders" }],
    ["query", { sql: SHIPPERS, dataset: "shippers" }],
    ["run_js", { code: TOTALS }],
    ["render_chart", { dataset: "shippers", type: "bar", x: "shipper", y: ["n"] }],
  );
  const blocks = recipe.blocks.map(({ step }) => ({ step: { ...step, show: step.id !== "s2" } }));
  const page = await chrome.openReport(await imported(stack.connector, { ...recipe, blocks }));
  await finished(page);
  return { ...stack, page };
}

for (const engine of atScale(ENGINES.slice(0, 1), [...ENGINES])) {
  test(`on ${engine}, a report follows the rows with no model, and stores none of them`, async ({
    start,
    model,
    chrome,
  }) => {
    const { panel, database } = await start({ engine, orders: 300 });
    const within = (from, until) => `FROM orders WHERE placed_at >= '${from}' AND placed_at < '${until}'`;
    const lateIn = async (from, until) =>
      String(await database.number(`SELECT count(*) ${within(from, until)} AND settled_at > due_at`));
    model.script(
      query("SELECT note FROM orders LIMIT 2"),
      query(`SELECT * ${within("2025-03-01", "2025-04-01")}`, "orders"),
      runJS("late = orders.filter((o) => o.settled_at > o.due_at); late[0].note"),
      runJS("({ late: late.length, first: late[0].note })"),
      call("render_chart", { dataset: "late", type: "histogram", x: "total" }),
      (request) => `{{s4.late}} orders settled late.\n\nThe first was ${request.receipt("s4").value.first}.`,
    );
    await panel.send("How many orders settled late?");
    const asked = model.requests.length;

    const page = await openEditor(panel, chrome, "Late orders");
    await expect(page.getByRole("region", { name: "Typed, not cited" }).locator("mark")).toHaveText([
      /^marker-\d+-end$/,
    ]);
    await editBlock(page, "Text");
    await page.getByRole("textbox", { name: "Text" }).fill("{{s4.late}} orders settled late.");
    await button(page, "Let the dates move").click();
    await editBlock(page, "Query s2");
    await expect(page.getByLabel("SQL", { exact: true })).toHaveText(
      /placed_at >= :from AND placed_at < :until/,
    );
    await expectAccessible(page, "report-draft");
    await save(page);
    const figure = page.locator("[data-reference]");
    await expect(figure).toHaveText([await lateIn("2025-03-01", "2025-04-01")]);
    await expect(page.getByRole("img", { name: /^Histogram/ })).toBeVisible();

    const before = await figure.textContent();
    await database.sql("UPDATE orders SET settled_at = '2026-06-01' WHERE id % 2 = 0");
    await page.reload();
    await expect(figure).toHaveText([await lateIn("2025-03-01", "2025-04-01")]);
    expect(await figure.textContent()).not.toBe(before);

    await page.getByLabel("Period").selectOption("custom");
    await page.getByLabel("Last day").fill("2025-06-30");
    await runAgain(page);
    await expect(figure).toHaveText([await lateIn("2025-03-01", "2025-07-01")]);
    await expect(page.getByText(/Mar 1\s–\sJun 30, 2025 \(UTC\)/)).toBeVisible();
    expect(model.requests).toHaveLength(asked);

    const stored = readFileSync(await (await download(page, "Export recipe")).path(), "utf8");
    expect(JSON.parse(stored).blocks).toHaveLength(5);
    expect(markersIn(stored)).toEqual([]);
  });
}

test("a step that fails says so in its place, and can be mended", async ({ start, chrome }) => {
  const { page, database } = await savedReport(start, chrome);
  await database.sql("ALTER TABLE orders RENAME COLUMN note TO remark");
  await runAgain(page);
  await expect(page.locator('[data-step="s1"]')).toContainText("no such column: note");
  await expect(page.getByText("1 of 4 steps did not succeed")).toBeVisible();
  await expect(page.locator('[data-step="s3"] dd').first()).toHaveText("60");
  await expectAccessible(page, "report-failure");

  await button(page, "Edit").click();
  await editBlock(page, "Query s1");
  await page.getByLabel("SQL", { exact: true }).fill("SELECT id, remark FROM orders WHERE id <= :last");
  await addParameter(page, "last", "20");
  await button(page, "Add text").click();
  await page.getByRole("textbox", { name: "Text" }).fill("Of {{s9.in_all}}.");
  await button(page, "Save report").click();
  await expect(page.getByRole("alert").first()).toContainText("Block 5: {{s9.in_all}} cites a step");
  await expectAccessible(page, "report-editor");
  await page.getByRole("textbox", { name: "Text" }).fill("Of {{s3.in_all}}.");
  await save(page);
  await expect(page.locator('[data-step="s1"]')).toContainText("20 rows");
  await expect(page.locator('[data-step="s1"] tbody tr')).toHaveCount(20);
  await expect(page.getByText("Of 60.")).toBeVisible();

  await page.getByLabel("Last").fill("3");
  await runAgain(page);
  await expect(page.locator('[data-step="s1"] tbody tr')).toHaveCount(3);
});

test("figures keep to one line and every digit, and amounts have their thousands marked", async ({
  start,
  chrome,
}) => {
  const { panel } = await start({ provider: "none" });
  await panel.send("/js ({ revenue: 209549.875, rate: 1 / 3, year: 2025, order_id: 123456 })");
  const page = await openEditor(panel, chrome, "Late orders");
  await save(page);
  const figures = page.locator("dd [data-reference]");
  await expect(figures).toHaveText(["209,549.875", "0.3333333333333333", "2025", "123456"]);
  expect(await figures.evaluateAll((all) => all.map((one) => one.getClientRects().length))).toEqual([
    1, 1, 1, 1,
  ]);
});

test("rows that a snippet has filtered do not pass for their query's", async ({ start, chrome }) => {
  const { panel } = await start({ orders: 60, provider: "none" });
  await panel.send("/sql orders = SELECT id FROM orders ORDER BY id");
  const page = await openEditor(panel, chrome, "Late orders");
  await button(page, "Add calculation").click();
  await page.getByLabel("JavaScript").fill("orders = orders.filter((o) => o.id > 50); orders.length");
  await save(page);
  await expect(page.locator('[data-step="s2"] [data-reference]')).toHaveText("10");
  const rows = page.locator('[data-step="s1"]');
  await expect(rows.getByRole("cell")).toHaveCount(60);
  await expect(rows.getByRole("cell").first()).toHaveText("1");
});

test("a run that breaks off leaves no step working", async ({ start, chrome }) => {
  const { page } = await savedReport(start, chrome);
  await (await chrome.page("offscreen.html")).route("**/resume", (route) => route.abort(), { times: 3 });
  await runAgain(page);
  await expect(page.getByRole("alert")).toContainText("No Reckon connector answers");
  await expect(page.locator('[data-step="s4"]')).toContainText("The run broke off");
  await expect(page.getByText("Working…")).toHaveCount(0);

  await runAgain(page);
  await expect(page.locator('[data-step="s3"] dd').first()).toHaveText("60");
});

test("a chart with no rows is not called a failure, unless its query failed", async ({ start, chrome }) => {
  const { page, database } = await savedReport(start, chrome);
  await database.sql("DELETE FROM orders");
  await runAgain(page);
  await expect(page.locator('[data-step="s4"]')).toContainText("There are no rows to draw.");
  await expect(page.getByText("did not succeed")).toHaveCount(0);

  await database.sql("ALTER TABLE orders RENAME COLUMN shipper TO carrier");
  await runAgain(page);
  await expect(page.locator('[data-step="s4"]')).toContainText(
    "Not run, because s3 did not leave the datasets",
  );
  await expect(page.getByText("3 of 4 steps did not succeed")).toBeVisible();
});

test("an exported report can be imported, into another environment too", async ({ start, chrome }) => {
  const { page, panel } = await savedReport(start, chrome);
  const recipe = JSON.parse(readFileSync(await (await download(page, "Export recipe")).path(), "utf8"));
  await panel.button("Reports").click();
  const upload = (content) =>
    panel.page.locator("input[type=file]").setInputFiles({
      name: "r.json",
      mimeType: "application/json",
      buffer: Buffer.from(JSON.stringify(content)),
    });

  await expect(panel.page.getByText("1 report", { exact: true })).toBeVisible();
  await button(page, "Delete").click();
  await button(page, "Delete report").click();
  await expect(panel.page.getByText("0 reports")).toBeVisible();

  await upload({ ...recipe, blocks: [...recipe.blocks, {}] });
  await expect(panel.page.getByRole("alert").first()).toContainText(
    "Block 5: it must have either text or a step",
  );
  await upload({ ...recipe, environment: "elsewhere" });
  await panel.page.getByRole("dialog").getByRole("button", { name: "shop" }).click();
  const item = panel.page.getByRole("button", { name: /^Late orders/ });
  await expect(item).toBeVisible();
  await expectAccessible(panel.page, "report-list");
  await item.click();
  const opened = await chrome.page("report.html");
  await expect(opened.locator('[data-step="s3"] dd').first()).toHaveText("60");
});

test("the HTML download stands alone, has every row, and is audited", async ({ start, chrome, folder }) => {
  const { panel, connector, database } = await start({ orders: 60, provider: "none" });
  await panel.send(`/sql orders = ${ORDERS}`);
  await panel.send(`/sql shippers = ${SHIPPERS}`);
  await panel.send(`/js ${TOTALS}`);
  await panel.send("/chart shippers bar shipper n");
  const page = await openEditor(panel, chrome, "Late orders");
  await save(page);
  const markup = '<script>document.title = "ran"</script><img src="missing.png">';
  await database.sql(`UPDATE orders SET customer = '${markup}' WHERE id = 50`);
  await runAgain(page);
  const path = join(folder, "report.html");
  await (await download(page, "Download HTML")).saveAs(path);

  const saved = await chrome.context.newPage();
  const requests = [];
  saved.on("request", (request) => requests.push(request.url()));
  await saved.goto(pathToFileURL(path).href);
  await expect(saved).toHaveTitle("Late orders");
  await expect(saved.locator("script, button, a, form, link")).toHaveCount(0);
  await expect(saved.getByRole("cell", { name: markup })).toBeVisible();
  expect(
    await saved.getByRole("img", { name: /^Bar chart/ }).evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(0);
  expect(requests.filter((url) => !url.startsWith("data:"))).toEqual([pathToFileURL(path).href]);
  expect(markersIn(readFileSync(path, "utf8"))).toHaveLength(60);
  expect(await connector.audit()).toContainEqual(expect.objectContaining({ format: "html", rows: 63 }));
});

test("with exports off, the connector refuses the HTML and the page does not offer it", async ({
  start,
  chrome,
}) => {
  const { page, connector, database } = await savedReport(start, chrome);
  connector.configure({ environments: { shop: { connection: database.url, export: false } } });
  await connector.restart();
  await button(page, "Download HTML").click();
  await expect(page.getByRole("alert")).toContainText("Downloads are turned off");
  await page.reload();
  await finished(page);
  await expect(button(page, "Download HTML")).toHaveCount(0);
});

test("another user can run a report once it is shared, and cannot edit it", async ({ start, chrome }) => {
  const { page, connector } = await savedReport(start, chrome);
  const token = await connector.token("--user", "ben");
  const url = `${connector.address}/v1/reports/${new URL(page.url()).searchParams.get("id")}`;
  expect((await fetch(url, { headers: { Authorization: `Bearer ${token}` } })).status).toBe(404);

  await button(page, "Share").click();
  await expectAccessible(page, "report-sharing");
  await button(page, "Share report").click();
  await expect(button(page, "Shared")).toBeVisible();
  await page.evaluate((connection) => chrome.storage.local.set({ connection }), {
    address: connector.address,
    token,
  });
  await page.reload();
  await expect(page.getByText("Shared by")).toBeVisible();
  await expect(page.locator('[data-step="s3"] dd').first()).toHaveText("60");
  await expect(button(page, "Edit")).toHaveCount(0);
});

test("a report runs for another tenant, within the pairing", async ({ databases, serve, chrome }) => {
  const [acme, bolt] = await Promise.all([databases.create("postgres"), databases.create("mysql")]);
  await Promise.all([acme.seedOrders(12), bolt.seedOrders(34)]);
  const resolver = `return ${JSON.stringify({ "eu-acme": acme.url, "eu-bolt": bolt.url })}[resolveKey]`;
  const tenants = { connection: acme.url, resolver: "resolve.js", resolve_key: "eu-acme" };
  const connector = await serve({ environments: { tenants } }, { files: { "resolve.js": resolver } });
  const panel = await chrome.openPanel();
  await panel.pair(connector, "--key", "eu-*");
  await panel.send("/sql SELECT count(*) AS orders FROM orders");
  const page = await openEditor(panel, chrome, "Late orders");
  await save(page);
  await expect(page.getByRole("cell")).toHaveText("12");

  await page.getByLabel("Tenant key").fill("eu-bolt");
  await runAgain(page);
  await expect(page.getByRole("cell")).toHaveText("34");
  await page.getByLabel("Tenant key").fill("us-crane");
  await button(page, "Run again").click();
  await expect(page.getByRole("alert")).toContainText('does not allow the tenant key "us-crane"');
  await expect(page.getByText("tenants, tenant eu-bolt")).toBeVisible();
});

test("the panel's agent runs a saved report, cites it, and goes on from its datasets", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, database } = await savedReport(start, chrome, { provider: "openai" });
  await database.sql("DELETE FROM orders WHERE id > 45");
  const count = String(await database.number("SELECT count(*) FROM orders"));
  await panel.newInvestigation();
  model.script(
    call("list_reports"),
    (request) => call("run_report", { report: request.receipt("s1").reports[0].id }),
    runJS("orders.length"),
    "The report counts {{s5.in_all}} orders, and fetched {{s7}}.",
  );
  await panel.send("Run the late orders report");
  const figures = panel.page.locator(".answer [data-reference]");
  await expect(figures).toHaveText([count, count]);
  await expect(panel.chart("s6")).toBeVisible();

  await database.sql("DELETE FROM orders WHERE id > 30");
  const reopened = await chrome.reopen(panel);
  await reopened.recompute();
  const fewer = String(await database.number("SELECT count(*) FROM orders"));
  await expect(reopened.page.locator(".answer [data-reference]")).toHaveText([fewer, fewer]);
});
