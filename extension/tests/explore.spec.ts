// From a figure to its rows, and changing what is shown. Figures are held to psql's.
import { call, expect, Panel, test } from "./support";
import { expectAccessible } from "./support/axe";
import { pressColour } from "./support/chart";
import { copied } from "./support/clipboard";
import { define } from "./support/definitions";
import { psql } from "./support/psql";
import { button, openEditor, save } from "./support/report";
import { workbook } from "./support/workbook";

const [BLUE, ORANGE] = ["#0072b2", "#e69f00"];
const MARCH = { from: "2025-03-01", to: "2025-03-31" };
const inMonth = (month: number) =>
  `FROM sold WHERE NOT deleted AND date_trunc('month', day) = '2025-0${month}-01'`;

const DEFINITIONS = `
[tables.sales]
about = "Orders that count"
sql   = "SELECT id, day, region, channel, buyer, total FROM sold WHERE NOT deleted"
time  = "day"

[metrics.revenue]
about  = "Order totals"
table  = "sales"
value  = "sum(total)"
format = "money"

[metrics.web_orders]
about = "Orders on the web"
table = "sales"
value = "count(*) FILTER (WHERE channel = 'web')"

[metrics.per_web_order]
about = "Revenue for each order on the web"
ratio = ["revenue", "web_orders"]
`;

async function shop(start) {
  const started = await start({
    engine: "postgres",
    environment: { currency: "EUR", private_columns: ["buyer"] },
  });
  await started.database.sql(`CREATE TABLE sold AS SELECT n AS id, date '2025-01-01' + n % 120 AS day,
    (ARRAY['North', 'O''Brien', NULL])[1 + n % 7 % 3] AS region, (ARRAY['shop', 'web'])[1 + n % 13 % 2] AS channel,
    'marker ' || n % 17 AS buyer, (n * 37 % 9000 / 10.0)::numeric(8, 2) AS total, n % 11 = 0 AS deleted FROM generate_series(1, 1500) n`);
  await define(started.connector, DEFINITIONS);
  await started.panel.page.setViewportSize({ width: 360, height: 800 });
  await started.panel.page.reload();
  return {
    ...started,
    ask: async (sql: string) => (await psql(started.database, "UTC", sql)).map((row) => row.map(plain)),
  };
}

/** A number without separators or the zeros that end its fraction. */
const plain = (text: string) => text.replaceAll(",", "").replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");

/** Holds the open dialog's count of rows, and the sum of one column, to a query's. */
async function expectRows(page, column: string, [[count, sum]]) {
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("status")).toHaveText(new RegExp(` of ${count}$`));
  await dialog.getByLabel("Sum of").selectOption(`Sum of ${column}`);
  await expect.poll(async () => plain(await dialog.locator(".grid-sum").textContent())).toBe(plain(sum));
}

async function rowsIn(part) {
  const rows = await part
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
  return rows.map((row) => row.map(plain));
}

test("a metric's bar or cell leads to the approved table's rows, and to a question", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, ask } = await shop(start);
  const { page } = panel;
  const dialog = page.getByRole("dialog");
  const revenue = (where: string) => ask(`SELECT count(*), sum(total) ${where}`);
  const metrics = ["revenue", "web_orders", "per_web_order"];
  model.script([
    call("measure", { metrics, by: ["region"], period: MARCH, compare: "previous", dataset: "regions" }),
    call("render_chart", {
      dataset: "regions",
      type: "waterfall",
      x: "region",
      y: ["revenue", "revenue_previous"],
    }),
    call("answer", { text: "It changed so.\n\n{{s2}}\n\n{{s1.rows}}" }),
  ]);
  await panel.send("Why did revenue change?");
  const picture = panel.log.locator(".answer figure img").first();
  const [[before, after]] = await ask(
    `SELECT ${[2, 3].map((month) => `(SELECT sum(total) ${inMonth(month)})`)}`,
  );
  const euros = new Intl.NumberFormat("en-US", { style: "currency", currency: "EUR" }).format;
  await expect(picture).toHaveAttribute(
    "alt",
    new RegExp(`Revenue previous: ${euros(before)}; .*; Revenue: ${euros(after)}\\.`),
  );
  await expectAccessible(page, "waterfall");

  // By keyboard: a metric with its own filter, and a ratio, in a null group and in the period before.
  const cells = panel.log.locator(".answer tbody tr", { has: page.locator(".null") }).getByRole("button");
  await cells.nth(3).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expectRows(
    page,
    "Adds to web orders",
    await ask(`SELECT count(*), count(*) ${inMonth(2)} AND region IS NULL AND channel = 'web'`),
  );
  await expectAccessible(page, "rows-behind");
  await page.keyboard.press("Escape");
  await cells.nth(6).click();
  await expectRows(page, "Adds to revenue", await revenue(`${inMonth(3)} AND region IS NULL`));
  await expectRows(
    page,
    "Adds to web orders",
    await ask(`SELECT count(*), count(*) FILTER (WHERE channel = 'web') ${inMonth(3)} AND region IS NULL`),
  );
  await dialog.getByLabel("Group by").selectOption("Group by Channel");
  await expect
    .poll(() => rowsIn(dialog))
    .toEqual(
      await ask(`SELECT channel, count(*), sum(total), sum(total), coalesce(nullif(count(*) FILTER (WHERE channel = 'web'), 0)::text, '–')
      ${inMonth(3)} AND region IS NULL GROUP BY 1 ORDER BY 1`),
    );
  await expectAccessible(page, "grouped");
  const { sheets } = await workbook(page, dialog);
  expect(Object.values(sheets)[0].map(([channel]) => channel)).toEqual(["Channel", "shop", "web"]);
  await page.keyboard.press("Escape");

  // A waterfall's change has both periods behind it.
  await panel.button("Rows").click();
  await expectRows(page, "Adds to revenue", await revenue(inMonth(2)));
  await dialog
    .getByLabel("Figure")
    .selectOption(await dialog.getByRole("option", { name: /^O'Brien/ }).getAttribute("value"));
  await button(dialog, "Show").click();
  await expectRows(page, "Adds to revenue", await revenue(`${inMonth(3)} AND region = 'O''Brien'`));
  await dialog.getByLabel("Rows of").selectOption("Sales, the period before");
  await expectRows(page, "Adds to revenue", await revenue(`${inMonth(2)} AND region = 'O''Brien'`));
  await button(dialog, "Ask about this").click();
  await expect(panel.message).toHaveValue(
    /^About revenue_previous and revenue in “.*” where region is O'Brien:$/,
  );
  await expect(panel.message).toBeFocused();

  // Groups of a ratio are neither drawn as a waterfall nor summed in the grid.
  await panel.send("/chart regions waterfall region per_web_order_previous,per_web_order");
  await expect(panel.step("s4")).toContainText("no plain sum or count");
  await panel.log.locator(".answer").getByRole("button", { name: "Show rows" }).click();
  await dialog.getByLabel("Group by").selectOption("Group by Region");
  await expect(dialog.getByRole("columnheader")).toHaveText([
    "Region",
    "Rows",
    /Revenue$/,
    /Revenue, period/,
    /Web orders$/,
    /Web orders, period/,
  ]);
  await page.keyboard.press("Escape");

  // A private column's value stays out of the question. Other has the rows of all that it joins.
  await panel.send("/measure buyers = revenue by buyer in 2025-03-01..2025-03-31");
  await panel.send("/chart buyers waterfall buyer revenue");
  await button(panel.step("s6"), "Rows").click();
  await button(dialog, "Ask about this").click();
  await expect(panel.message).toHaveValue("About revenue in “Revenue by buyer”, row 1 of buyers:");
  await button(panel.step("s6"), "Rows").click();
  await dialog.getByLabel("Figure").selectOption("11");
  await button(dialog, "Show").click();
  await expect(dialog.locator(".behind-figure")).toContainText("Other (6 rows)");
  const smallest = `SELECT buyer ${inMonth(3)} GROUP BY 1 ORDER BY sum(total) LIMIT 6`;
  await expectRows(page, "Adds to revenue", await revenue(`${inMonth(3)} AND buyer IN (${smallest})`));
  await page.keyboard.press("Escape");

  // A stacked month, in the viewer and on a report's page.
  await panel.send("/measure months = revenue by channel every month in 2025-03-01..2025-03-31");
  await panel.send("/chart months stacked_bar period revenue by channel");
  const [[second]] = await ask(`SELECT channel ${inMonth(3)} GROUP BY 1 ORDER BY sum(total) LIMIT 1`);
  const stacked = await revenue(`${inMonth(3)} AND channel = '${second}'`);
  await panel.send("/measure both = revenue by region, channel every month in 2025-03-01..2025-03-31");
  await panel.send("/table both revenue sum pivot region, channel by period of revenue");
  const north = await revenue(`${inMonth(3)} AND region = 'North'`);
  const subtotal = panel.step("s10").locator("tr.subtotal", { hasText: "North" }).getByRole("button").first();
  await expect(subtotal).toHaveText(euros(north[0][1]));
  await expect(panel.step("s10").locator("tfoot")).toContainText(euros(after));
  await subtotal.click();
  await expectRows(page, "Adds to revenue", north);
  await page.keyboard.press("Escape");
  const viewer = await chrome.opens("chart.html", () => button(panel.step("s8"), "Full size").click());
  await pressColour(viewer.locator("canvas"), ORANGE);
  await expectRows(viewer, "Adds to revenue", stacked);
  await viewer.close();
  const report = await openEditor(panel, chrome, "March");
  await save(report);
  await pressColour(report.getByRole("img", { name: /^Stacked bar/ }), ORANGE);
  await expectRows(report, "Adds to revenue", stacked);
  await expectAccessible(report, "report-rows-behind");
  await panel.close();
  const asked = new Panel(
    await chrome.opens("sidepanel.html", () => button(report, "Ask about this").click()),
  );
  await expect(asked.message).toHaveValue(
    /^About revenue in “Revenue by period” of “March”, row 2 of months:$/,
  );
  expect(model.requests).toHaveLength(1);
});

test("a chart is changed in its place with no query, and a pivot has subtotals in every form", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, ask } = await shop(start);
  const { page } = panel;
  const dialog = page.getByRole("dialog");
  model.script(
    [
      call("query", {
        dataset: "regions",
        sql: `SELECT region, count(*) AS orders, sum(total) AS total ${inMonth(3)} GROUP BY 1 ORDER BY 1`,
      }),
      call("render_chart", { dataset: "regions", type: "bar", x: "region", y: ["total"] }),
      call("query", {
        dataset: "orders",
        sql: "SELECT day, region, channel, total FROM sales ORDER BY 2, 3",
      }),
      call("render_table", {
        dataset: "orders",
        title: "Pivot",
        columns: [
          { column: "day", format: "month" },
          { column: "total", total: "sum" },
        ],
        pivot: { rows: "region", subrows: ["channel"], columns: "day", value: "total" },
      }),
    ],
    "There are {{s1.row_count}} regions.\n\n{{s2}}\n\n{{s4}}",
  );
  await panel.send("How are sales?");
  const answer = panel.log.locator(".answer");
  await pressColour(answer.getByRole("img", { name: /^Bar chart/ }), BLUE);
  await expect
    .poll(() => rowsIn(dialog))
    .toEqual(await ask(`SELECT 'North', count(*), sum(total) ${inMonth(3)} AND region = 'North'`));
  await page.keyboard.press("Escape");

  await panel.button("Change").click();
  await dialog.getByLabel("Type").selectOption("pie");
  await dialog.getByLabel("orders").check();
  await button(dialog, "Draw").click();
  await expect(dialog).toContainText("A pie shows one column of values.");
  await dialog.getByLabel("total").uncheck();
  await expectAccessible(page, "change-chart");
  await button(dialog, "Draw").click();
  const pie = { name: /^Pie chart of orders by region/ };
  await expect(answer.getByRole("img", pie)).toBeVisible();
  await expect(dialog).toBeHidden();
  await expect(panel.log.locator("figure")).toHaveCount(1);
  await expect(panel.steps).toHaveCount(4);
  expect(await copied(panel.button("Copy answer"), "text/html")).toContain("Pie chart of orders by region");

  const months = [1, 2, 3, 4].map((month) => `sum(total) FILTER (WHERE extract(month FROM day) = ${month})`);
  const expected =
    await ask(`SELECT coalesce(region, '–'), coalesce(channel, 'Subtotal'), ${months}, sum(total)
    FROM sold WHERE NOT deleted GROUP BY region, ROLLUP (channel) ORDER BY region, channel`);
  expect(await rowsIn(answer)).toEqual(expected);
  await expect(answer.locator("tr.subtotal")).toHaveCount(3);
  expect(await copied(panel.button("Copy answer"))).toMatch(/North +Subtotal/);
  const { sheets } = await workbook(page);
  expect(sheets.Pivot[3]).toEqual(["North", "Subtotal", ...expected[2].slice(2).map(Number)]);
  await expectAccessible(page, "subtotals");
  await answer.locator("tr.subtotal").first().getByRole("button").nth(1).click();
  await expectRows(
    page,
    "Total",
    await ask(`SELECT count(*), sum(total) ${inMonth(2)} AND region = 'North'`),
  );
  await page.keyboard.press("Escape");
  await button(answer, "Show rows").click();
  await expectRows(page, "Total", await ask("SELECT 9, sum(total) FROM sold WHERE NOT deleted"));
  await page.keyboard.press("Escape");

  const report = await openEditor(panel, chrome);
  await save(report);
  await expect(report.getByRole("img", pie)).toBeVisible();
  await report.close();
  const reopened = await chrome.reopen(panel);
  await reopened.recompute();
  await expect(reopened.log.locator(".answer").getByRole("img", pie)).toBeVisible();
  expect(model.requests).toHaveLength(2);
});
