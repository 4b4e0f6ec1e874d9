// What a measure looks like to everyone: its mark, its totals, the picker and the editor. Figures are held to psql's.
import { readFile } from "node:fs/promises";
import { mergeTests } from "@playwright/test";
import { call, expect, query, runJS } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { define } from "./support/definitions";
import { test as withMailbox } from "./support/mailbox";
import { test as withAgent } from "./support/mcp";
import { psql } from "./support/psql";
import { button, download, editBlock, figures, openEditor, save } from "./support/report";
import { webhook } from "./support/webhook";
import { workbook } from "./support/workbook";

const test = mergeTests(withMailbox, withAgent);

const definitions = (buyers = "count(DISTINCT buyer)") => `
[tables.sales]
about = "Orders that count: paid, and not deleted"
sql   = "SELECT id, day, region, currency, buyer, total FROM sold WHERE NOT deleted"
key   = ["id"]
time  = "day"

[metrics.buyers]
about = "Customers who placed at least one order that counts, however many they placed"
table = "sales"
value = "${buyers}"

[metrics.order_count]
about = "Orders that count"
table = "sales"
value = "count(*)"

[metrics.revenue]
about  = "Order totals, with shipping and before refunds"
table  = "sales"
value  = "sum(total)"
format = "money"
per    = ["currency"]
`;

const MARCH = { from: "2025-03-01", to: "2025-03-31" };
const IN_MARCH = "FROM sold WHERE NOT deleted AND day BETWEEN '2025-03-01' AND '2025-03-31'";
const APPROVED = "Approved: follows the team's definition of buyers.";
const amount = "to_char(sum(total), 'FM999,999,990.00')";

async function shop(start, stack = {}) {
  const started = await start({ engine: "postgres", environment: { currency: "EUR" }, ...stack });
  await started.database.sql(`CREATE TABLE sold AS SELECT n AS id, date '2025-01-01' + n % 181 AS day,
    (ARRAY['North', 'South', 'West'])[1 + n % 7 % 3] AS region, CASE WHEN n % 5 = 0 THEN 'USD' ELSE 'EUR' END AS currency,
    'buyer ' || n % 601 AS buyer, (n * 37 % 9000 / 10.0)::numeric(8, 2) AS total, n % 11 = 0 AS deleted FROM generate_series(1, 3000) n`);
  await define(started.connector, definitions());
  await started.panel.page.setViewportSize({ width: 360, height: 800 });
  await reopen(started.panel);
  return { ...started, ask: (sql: string) => psql(started.database, "UTC", sql) };
}

async function reopen(panel) {
  await panel.page.reload();
  await expect(panel.message).toBeVisible();
}

const rowsIn = (part) =>
  part
    .locator("tr")
    .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));

test("a measure's figures are marked in every form, and no other figure is", async ({
  start,
  model,
  connect,
}) => {
  const { panel, connector, ask } = await shop(start);
  const [[buyers]] = await ask(`SELECT count(DISTINCT buyer) ${IN_MARCH}`);
  const byRegion = await ask(
    `SELECT region, count(DISTINCT buyer) ${IN_MARCH} GROUP BY 1 ORDER BY 2 DESC, 1`,
  );
  model.script([
    call("measure", { metrics: ["buyers"], by: ["region"], period: MARCH, dataset: "m" }),
    call("render_table", {
      dataset: "m",
      columns: [{ column: "region" }, { column: "buyers", total: "sum" }],
    }),
    call("answer", {
      text: "{{s1.totals[0].buyers}} customers bought in {{s1.row_count}} regions.\n\n{{s2}}",
    }),
  ]);
  await panel.send("How many bought in March?");
  const marks = panel.log.locator("[data-mark=approved]");
  await expect(marks).toHaveCount(2);
  await expect(panel.steps).toHaveCount(2);
  expect(await rowsIn(panel.log)).toEqual([["Region", "Buyers"], ...byRegion, ["Total", buyers]]);
  await expectAccessible(panel.page, "approved-answer");

  const sentence = `${buyers} ✓ customers bought in 3 regions.`;
  const { About } = (await workbook(panel.page)).sheets;
  const forms = [
    await copied(panel.button("Copy answer")),
    await copied(panel.button("Copy answer"), "text/html"),
    await readFile(await (await download(panel.page, "Download HTML")).path(), "utf8"),
    About.flat().join("\n"),
  ];
  for (const form of forms) {
    const text = form.replace(/<[^>]*>/g, "").replaceAll("&nbsp;", " ");
    expect(text).toContain(sentence);
    expect(text.split(`✓ ${APPROVED}`), "the table's line explains the sign too").toHaveLength(2);
  }

  const dialog = panel.page.getByRole("dialog");
  await marks.first().click();
  for (const words of [
    "version 1, still in use",
    "count(DISTINCT buyer)",
    "Orders that count: paid",
    "WHERE NOT deleted",
  ])
    await expect(dialog).toContainText(words);
  await expectAccessible(panel.page, "approved-definition");
  await panel.button("Close").click();
  await define(connector, definitions("count(buyer)"));
  await marks.last().click();
  await expect(dialog).toContainText(
    "changed this since the figure was computed. Below is today's, version 2.",
  );
  await panel.button("Close").click();
  await define(connector, definitions());

  await panel.newInvestigation();
  model.script(
    [
      call("measure", { metrics: ["buyers"], dataset: "m" }),
      call("answer", { text: "Skipped: {{s1.rows[5].buyers}}" }),
    ],
    [
      query("SELECT count(*) AS buyers FROM sales", "raw"),
      call("render_table", { dataset: "raw" }),
      runJS("m[0].buyers = 7; ({ rows: m, totals: m })"),
      call("render_table", { dataset: "m" }),
    ],
    "{{s3.rows[0].buyers}} {{s3.rows}} {{s4}} {{s5.rows[0].buyers}} {{s5.totals}} {{s6}}",
  );
  await panel.send("And by other means?");
  await expect(panel.references).toHaveCount(6);
  await expect(panel.steps).toHaveCount(5);
  await expect(panel.log).not.toContainText(/Approved|Skipped|failed|No figure/);
  await expect(marks).toHaveCount(0);
  await expect((await panel.details("s3")).getByText("The SQL that ran")).toBeVisible();

  model.script([
    call("measure", { metrics: ["buyers"], period: MARCH }),
    call("answer", { text: "{{s1.rows[0].buyers}} bought." }),
  ]);
  const asked = JSON.parse((await connector.run("ask", "--json", "How many bought?")).stdout);
  expect(asked).toMatchObject({
    answer: `${buyers} ✓ bought.\n\n✓ ${APPROVED}`,
    marks: [{ reference: "{{s1.rows[0].buyers}}", kind: "approved", text: APPROVED }],
    steps: [{ tool: "measure" }],
  });
  const agent = await connect(connector, { transport: "http" });
  expect(await agent.call("measure", { metrics: ["buyers"] })).toMatchObject({
    approved: { s1: ["buyers"] },
  });
  expect(await agent.call("query", { sql: "SELECT 1 AS buyers" })).not.toHaveProperty("approved");
});

test("a typed measure is completed and edited, and its groups are never added up", async ({ start }) => {
  const { panel, ask } = await shop(start, { provider: "none" });
  await panel.message.fill("/measure m = rev");
  await panel.page.getByRole("option", { name: /^revenue Order totals/ }).click();
  await expect(panel.message).toHaveValue("/measure m = revenue");
  await panel.send("/measure m = revenue by region in 2025-03-01..2025-03-31 where region != 'O''Neil'");
  await panel.send("/table m region, revenue sum");
  await expect(panel.step("s2")).toContainText("Measure m again with total");

  await (await panel.details("s1")).getByRole("button", { name: "Edit and run again" }).click();
  await expect(panel.message).toHaveValue(
    "/measure m = revenue by region in 2025-03-01..2025-03-31 where region != 'O''Neil'",
  );
  await panel.button("Add it as a new step").click();
  await panel.send("/measure m = revenue by region in 2025-03-01..2025-03-31 compare previous with total");
  await panel.send("/table m currency, region, revenue sum");
  const totals = await ask(
    `SELECT 'Total, ' || currency, '', ${amount} ${IN_MARCH} GROUP BY currency ORDER BY 1`,
  );
  expect(await rowsIn(panel.step("s4").locator("tfoot"))).toEqual(totals);
  expect(await rowsIn(panel.step("s3").locator("thead"))).toEqual([
    ["Currency", "Region", "Revenue", "Revenue, period before", "Revenue, change"],
  ]);
  await expectAccessible(panel.page, "measure-typed");
  await panel.send("/table m revenue sum pivot region by currency of revenue");
  await expect(panel.step("s5")).toContainText("a pivot of m has no totals");
  await panel.send("/measure revenue by region in 2001-01-01..2001-01-31 with total");
  await expect(panel.step("s6")).toContainText("There are no rows to measure.");
});

test("a picked metric gives a table and a chart with no model, and its report can be edited", async ({
  start,
  chrome,
  defer,
  mailbox,
}) => {
  test.slow();
  const { panel, connector, ask } = await shop(start, { provider: "none" });
  const list = panel.page.getByRole("list", { name: "Approved metrics" });
  await expect(list.getByRole("listitem")).toHaveCount(3);
  await panel.button(/^Buyers/).click();
  await expectAccessible(panel.page, "picker");
  await panel.field("Period").selectOption("custom");
  await panel.field("First day").fill("2025-02-01");
  await panel.field("Last day").fill("2025-06-30");
  await expectAccessible(panel.page, "picker-dates");
  await panel.turn(() => panel.button("Show").click());
  const days = "FROM sold WHERE NOT deleted AND day >= '2025-02-01'";
  const months = await ask(
    `SELECT to_char(min(day), 'Mon YYYY'), count(DISTINCT buyer) ${days} GROUP BY date_trunc('month', day) ORDER BY min(day)`,
  );
  expect(await rowsIn(panel.step("s1"))).toEqual([
    ["Month", "Buyers"],
    ...months,
    ...(await ask(`SELECT 'Total', count(DISTINCT buyer) ${days}`)),
  ]);
  await expect(panel.chart("s2")).toHaveAttribute("alt", /buyers by month/);
  await expect(panel.log.locator("[data-mark=approved]")).toHaveText([APPROVED, APPROVED]);
  await expectAccessible(panel.page, "picked");

  const page = await openEditor(panel, chrome);
  const block = await editBlock(page, "Measure s1");
  await block.getByLabel("Add a metric").selectOption("order_count");
  await button(block, "Add condition").click();
  await block.getByLabel("Only where").selectOption("region");
  await block.getByLabel("Test").selectOption("in");
  await block.getByLabel("Values").fill("North\nWest");
  await block.scrollIntoViewIfNeeded();
  await expectAccessible(page, "measure-editor");
  await page.setViewportSize({ width: 360, height: 900 });
  await block.scrollIntoViewIfNeeded();
  await expectAccessible(page, "measure-editor-narrow");
  await button(page, "Save report").click();
  await expect(page.getByText("Its figures differ from the answer's")).toBeVisible();
  await save(page);
  const total = await ask(
    `SELECT 'Total', count(DISTINCT buyer), count(*)::text ${days} AND region <> 'South'`,
  );
  expect(
    (await rowsIn(figures(page).locator("tfoot"))).map((row) => row.map((cell) => cell.replace(",", ""))),
  ).toEqual(total);
  await expect(page.locator("[data-mark=approved]")).toHaveCount(2);
  await expectAccessible(page, "measure-report");
  const id = new URL(page.url()).searchParams.get("id");
  const { text, marks } = JSON.parse((await connector.run("report", "run", id, "--json")).stdout);
  expect(text).toContain(
    "✓ Approved: follows the team's definitions of buyers and order_count, filtered by region.",
  );
  expect(marks.map(({ kind }) => kind)).toEqual(["approved", "approved"]);

  const hook = await webhook(defer);
  connector.configure({ mail: mailbox.config, webhooks: { finance: { url: hook.url } } });
  await connector.restart();
  const { mail } = await mailbox.deliver(
    connector,
    id,
    "--webhook",
    "finance",
    "--when",
    "s1.totals[0].buyers > 0",
  );
  for (const alert of [mail.html, mail.text, hook.texts[0]])
    expect(alert).toContain("✓ Approved: follows the team");

  const more = Array.from(
    { length: 197 },
    (_, n) =>
      `[metrics.orders_over_${n}]\nabout = "Orders of more than ${n}"\ntable = "sales"\nvalue = "count(CASE WHEN total > ${n} THEN 1 END)"`,
  );
  await define(connector, [definitions(), ...more].join("\n"));
  await panel.page.bringToFront();
  await panel.newInvestigation();
  await expect(panel.page.getByText("6 of 200 metrics")).toBeVisible();
  await expectAccessible(panel.page, "picker-many");
  await panel.page.setViewportSize({ width: 1100, height: 800 });
  await panel.field("Search metrics").fill("refunds");
  await list.getByRole("button").click();
  await panel.field("Period").selectOption("none");
  await panel.field("Break down by").selectOption("Region");
  await expectAccessible(panel.page, "picker-wide");
  await panel.turn(() => panel.button("Show").click());
  await expect(panel.chart("s2")).toHaveAttribute("alt", /revenue by region and currency/);
  await expectAccessible(panel.page, "picked-wide");
});
