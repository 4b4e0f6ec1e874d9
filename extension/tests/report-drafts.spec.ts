import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import {
  addParameter,
  button,
  editBlock,
  figures,
  finished,
  IN_MARCH,
  openEditor,
  proof,
  runAgain,
  runFor,
  save,
  sql,
  tied,
  withSales,
} from "./support/report";

async function savedReport(start, chrome) {
  const stack = await withSales(start);
  await stack.panel.send("/sql SELECT count(*) AS n FROM sales -- Sales");
  const page = await openEditor(stack.panel, chrome);
  await save(page);
  return { ...stack, page };
}

test("a run for other days is refused while any query, title or sentence would be left behind", async ({
  start,
  model,
  chrome,
}) => {
  const { panel } = await withSales(start);
  model.script(
    [
      query(`SELECT sum(total) AS n ${IN_MARCH}`),
      query("SELECT amount FROM targets WHERE year = 2025 AND month = 3"),
    ],
    "March brought in {{s1.rows[0].n}} against {{s2.rows[0].amount}}.",
  );
  await panel.send("Revenue in March");
  const page = await openEditor(panel, chrome);
  await expect(page.locator("del")).toContainText("'2025-03-01'");
  await expect(page.locator("ins").last()).toContainText("day >= :from AND day < :until");
  await editBlock(page, "Query s1");
  await expect(sql(page)).toHaveText(`SELECT sum(total) AS n ${IN_MARCH}`);
  await button(page, "Let the dates move").click();
  await expect(tied(page).locator("mark")).toHaveText(["March", "2025", "month = 3", "March"]);
  await expect(proof(page)).toContainText("2 of 2 figures match");
  await expectAccessible(page, "report-period");
  await save(page);
  await expect(figures(page)).toHaveText(["30", "35"]);
  await expect(page.getByText(/It was written for Mar 1\s–\s31, 2025 and says “March”/)).toBeVisible();
  await page.getByLabel("Period").selectOption("last_week");
  await button(page, "Run again").click();
  await expect(page.getByRole("alert")).toContainText("March");
  await expect(figures(page)).toHaveText(["30", "35"]);

  await button(page, "Edit").click();
  await editBlock(page, "Query s2");
  await sql(page).fill("SELECT amount FROM targets WHERE printf('%d-%02d-%02d', year, month, 1) = :from");
  await expect(tied(page).locator("mark")).toHaveText(["March", "March"]);
  await button(page, "Use {{period}}").first().click();
  await expect(tied(page).locator("mark")).toHaveCount(1);
  await button(page, "Use {{period}}").click();
  await expect(tied(page)).toHaveCount(0);
  await button(page, "Check the figures").click();
  await expect(proof(page)).toContainText("2 of 2 figures match the saved report");
  await save(page);
  await runFor(page, "2025-04-01", "2025-04-30");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Revenue in April 2025");
  await expect(page.getByText("April 2025 brought in 400 against 450.")).toBeVisible();
});

test("a snippet reads the period and parameters, unless it has a params of its own", async ({
  start,
  chrome,
}) => {
  const { panel } = await withSales(start);
  await panel.send(`/sql o = SELECT * ${IN_MARCH}`);
  await panel.send('/js o.filter(r => r.day >= "2025-03-01").length');
  const page = await openEditor(panel, chrome);
  await button(page, "Let the dates move").click();
  await button(page, "Use params.from").click();
  await addParameter(page, "extra", "0.5", "number");
  for (const code of [
    '[params.to, params.extra + 1].join(" ")',
    "const params = { to: 7 }; params.to",
    "params.to",
  ]) {
    await button(page, "Add calculation").click();
    await page.getByLabel("JavaScript").fill(code);
  }
  await save(page);
  await runFor(page, "2025-04-01", "2025-04-30");
  await expect(figures(page)).toHaveText(["1", "2025-04-30 1.5", "7", "7"]);
});

test("the suggested dates can be taken back alone, and a report that reads no period is offered none", async ({
  start,
  chrome,
}) => {
  const { panel } = await withSales(start);
  await panel.send(`/sql SELECT sum(total) AS n ${IN_MARCH}`);
  const page = await openEditor(panel, chrome);
  await button(page, "Let the dates move").click();
  await expect(page.getByLabel("Period")).toBeVisible();
  await editBlock(page, "Query s1");
  await sql(page).fill(`${await sql(page).innerText()} AND customer = :who`);
  await page.getByLabel("Report title").fill("One customer");
  await addParameter(page, "who", "b");
  await button(page, "Keep the dates as they were").click();
  await editBlock(page, "Query s1");
  await expect(sql(page)).toHaveText(`SELECT sum(total) AS n ${IN_MARCH} AND customer = :who`);
  await expect(page.getByLabel("Period")).toHaveCount(0);
  await expect(proof(page)).toContainText("0 of 1 figure matches");
  await save(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("One customer");
  await expect(page.getByRole("cell")).toHaveText("20");
  await expect(page.getByLabel("Period")).toHaveCount(0);
  await expect(page.locator(".byline")).toHaveText(/· shop · Who: b$/);
});

test("a report reads like its answer, and asks about what was typed before it is shared", async ({
  start,
  model,
  chrome,
}) => {
  const { panel } = await withSales(start);
  const chart = (title: string, type: string) =>
    call("render_chart", { title, dataset: "o", type, x: "day", y: ["total"] });
  model.script(
    [
      query("SELECT * FROM sales", "o"),
      runJS('({ sum: exact.sum(o, "total"), top: o.slice(0, 2) })'),
      chart("By day", "bar"),
      chart("Shares", "pie"),
    ],
    "## Best customers\n\nThe top 10 bought {{s2.sum}}, in USD.\n\n{{s2.top}}\n\nAll of them:\n\n{{s1.rows}}",
  );
  await panel.send("Who are our top 10 customers?");
  const answer = await panel.log.locator(".markdown").innerText();
  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("5 of 5 figures match");
  await save(page);
  await expect(page.getByRole("heading")).toHaveText([
    "Who are our top 10 customers?",
    "By day",
    "Shares",
    "Best customers",
  ]);
  expect(await page.locator(".markdown").innerText()).toBe(answer.replace(/ · \s*from step s\d/g, ""));
  await expect(page.getByRole("table")).toHaveCount(2);
  await expect(page.locator("dl")).toHaveCount(0);
  await expectAccessible(page, "report-like-answer");

  await button(page, "Share").click();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText(["10", "10"]);
  await expectAccessible(page, "report-share-typed");
  await button(page, "Edit them first").click();
  await button(page, "Keep").first().click();
  await expect(page.locator("mark")).toHaveCount(1);
  await button(page, "Undo").click();
  await expect(page.locator("mark")).toHaveCount(2);
  for (const left of [1, 0]) {
    await button(page, "Keep").first().click();
    await expect(page.locator("mark")).toHaveCount(left);
  }
  await save(page);
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).not.toContainText("were typed");

  await button(page.getByRole("dialog"), "Cancel").click();
  await button(page, "Edit").click();
  await button(page, "Ask again").click();
  await expect(page.locator("mark")).toHaveText(["10", "10"]);
});

test("a difference that saving finds is shown first, with the row count", async ({ start, chrome }) => {
  const { panel, database } = await withSales(start);
  await panel.send("/sql o = SELECT * FROM sales");
  await panel.send("/js o.length");
  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("1 of 1 figure matches");
  await database.sql("DELETE FROM sales WHERE total = 400");
  await editBlock(page, "Query s1");
  await sql(page).fill("SELECT total FROM sales");
  await button(page, "Save report").click();
  await expect(proof(page)).toContainText("Calculate from o was 3, and is now 2.");
  await expect(proof(page)).toContainText("“Fetch o” had 3 rows, and now has 2.");
  await page.setViewportSize({ width: 360, height: 640 });
  await button(page, "Add text").scrollIntoViewIfNeeded();
  const refusal = page.getByRole("alert");
  await expect(refusal).toContainText("Its figures differ");
  await expect(refusal).toBeInViewport({ ratio: 1 });
  const [bar, above, below] = await Promise.all(
    [page.getByRole("banner"), refusal, proof(page)].map((part) => part.boundingBox()),
  );
  expect(bar.y + bar.height).toBeLessThanOrEqual(above.y);
  expect(above.y + above.height).toBeLessThanOrEqual(below.y);
  await expectAccessible(page, "report-refused");
  await save(page);
  await expect(page.getByText("Checked on saving: 0 of 1 figure matches.")).toBeVisible();
});

test("an empty period says that the query found no rows", async ({ start, model, chrome }) => {
  const { panel } = await withSales(start);
  model.script(
    [
      query(`SELECT sum(total) AS n ${IN_MARCH}`),
      query(`SELECT * ${IN_MARCH}`, "o"),
      runJS("({ first: o[0].total })"),
    ],
    "Sales were worth {{s1.rows[0].n}}, and the first {{s3.first}}.",
  );
  await panel.send("Sales");
  const page = await openEditor(panel, chrome);
  await button(page, "Let the dates move").click();
  await save(page);
  await runFor(page, "2025-06-01", "2025-06-30");
  const main = page.getByRole("main");
  await expect(main).toContainText("The query “Sum from sales” found no rows, or none with a value.");
  await expect(main).toContainText("The query “Fetch o” found no rows.");
  await expect(figures(page).first()).toHaveText("(none)");
  expect(await main.innerText()).not.toMatch(/null|TypeError|database has changed/);
  await expectAccessible(page, "report-empty");
});

test("a second tab cannot erase the first one's edit, and Cancel asks", async ({ start, chrome }) => {
  const { page, panel } = await savedReport(start, chrome);
  const second = await chrome.context.newPage();
  await second.goto(page.url());
  for (const [tab, title] of [
    [page, "First"],
    [second, "Second"],
  ]) {
    await button(tab, "Edit").click();
    await tab.getByLabel("Report title").fill(title);
  }
  await save(page);
  await button(second, "Save report").click();
  await expect(second.getByRole("alert")).toContainText("saved from somewhere else");
  await button(second, "Cancel").click();
  await second
    .getByRole("dialog", { name: "Discard your changes?" })
    .getByRole("button", { name: "Cancel" })
    .click();
  await button(second, "Save as a copy").click();
  await finished(second);
  await panel.button("Reports").click();
  await expect(panel.page.locator(".report-list li b")).toHaveText(["First", "Second"]);

  await button(page, "Edit").click();
  await page.getByLabel("Report title").fill("Third");
  await button(page, "Cancel").click();
  await button(page, "Discard").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("First");
  await runAgain(page);
  await panel.button("History").click();
  await expect(panel.field("Investigations").getByRole("listitem")).toHaveCount(1);
});

test("a reader whose pairing lacks the report's tenant chooses their own", async ({
  databases,
  serve,
  chrome,
}) => {
  const [acme, bolt] = await Promise.all([databases.create("postgres"), databases.create("postgres")]);
  await Promise.all([acme.seedOrders(12), bolt.seedOrders(34)]);
  const resolver = `return ${JSON.stringify({ "eu-acme": acme.url, "us-bolt": bolt.url })}[resolveKey]`;
  const tenants = { connection: acme.url, resolver: "resolve.js", resolve_key: "eu-acme" };
  const connector = await serve({ environments: { tenants } }, { files: { "resolve.js": resolver } });
  const panel = await chrome.openPanel();
  await panel.pair(connector);
  await panel.send("/sql SELECT count(*) AS orders FROM orders");
  const page = await openEditor(panel, chrome);
  await save(page);
  async function openWith(key: string) {
    const connection = { address: connector.address, token: await connector.token("--key", key) };
    await page.evaluate((connection) => chrome.storage.local.set({ connection }), connection);
    await page.reload();
  }

  await openWith("us-*");
  await expect(page.getByText("Choose a tenant to run this report for.")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByLabel("Tenant key").fill("us-bolt");
  await button(page, "Run").click();
  await expect(page.getByRole("cell")).toHaveText("34");

  await openWith("us-bolt");
  await expect(page.getByText("tenants, tenant us-bolt")).toBeVisible();
  await button(page, "Edit").click();
  await save(page);
  await openWith("*");
  await expect(page.getByRole("cell")).toHaveText("12");
});

test("an imported parameter may be a number, with every digit", async ({ start, chrome }) => {
  const { panel } = await start({ provider: "none" });
  const step = {
    id: "s1",
    tool: "run_js",
    title: "Least",
    show: true,
    args: { code: "String(params.least)" },
  };
  const text = `{"reckon_report": 1, "title": "Wide", "environment": "shop", "blocks": [${JSON.stringify({ step })}],
    "parameters": [{"name": "least", "type": "number", "value": 9007199254740993}]}`;
  await panel.button("Reports").click();
  await panel.page
    .locator("input[type=file]")
    .setInputFiles({ name: "r.json", mimeType: "application/json", buffer: Buffer.from(text) });
  const page = await chrome.opens("report.html", () =>
    panel.page.getByRole("button", { name: /^Wide/ }).click(),
  );
  await expect(figures(page)).toHaveText("9007199254740993");
});
