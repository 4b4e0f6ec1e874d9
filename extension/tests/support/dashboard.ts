// A page of six cards and two charts, built in the editor with no SQL typed, and the PostgreSQL rows under it.
import { expect } from "@playwright/test";
import { define } from "./definitions";
import { addBlock, button, previewed, save } from "./report";

const metric = (name: string, table: string, value: string, format = "number") => `
[metrics.${name}]
about  = "The ${name.replace("_", " ")}"
table  = "${table}"
value  = "${value}"
format = "${format}"`;

const DEFINITIONS = `
[tables.sales]
about = "Orders that are not deleted"
sql   = "SELECT id, day, region, channel, buyer, total, refunded FROM sold WHERE NOT deleted"
key   = ["id"]
time  = "day"

[tables.tickets]
about = "Requests for support, which have no region"
sql   = "SELECT id, day FROM sold WHERE id % 13 = 0"
key   = ["id"]
time  = "day"
${metric("revenue", "sales", "sum(total)", "money")}
${metric("order_count", "sales", "count(*)")}
${metric("buyers", "sales", "count(DISTINCT buyer)")}
${metric("refunds", "sales", "sum(refunded)", "money")}
${metric("largest_order", "sales", "max(total)", "money")}
${metric("ticket_count", "tickets", "count(*)")}

[metrics.average_order]
about  = "Revenue for each order"
ratio  = ["revenue", "order_count"]
format = "money"
`;

/** Each card's metric, and its value over `sold`, of which the rows that are not `deleted` count. */
export const CARDS = {
  revenue: "sum(total)",
  order_count: "count(*)",
  average_order: "sum(total) / count(*)",
  buyers: "count(DISTINCT buyer)",
  refunds: "sum(refunded)",
  largest_order: "max(total)",
};

/** Sales on each of the last 900 days, in North, South and West, and their approved metrics. */
export async function seedDashboard({ database, connector }) {
  await database.sql(`CREATE TABLE sold AS SELECT n AS id, current_date - n % 900 AS day,
    (ARRAY['North', 'South', 'West'])[1 + n % 7 % 3] AS region, (ARRAY['Shop', 'Web', 'Phone'])[1 + n % 17 % 3] AS channel,
    'buyer ' || n % 601 AS buyer, (n * 37 % 9001 / 10.0)::numeric(8, 2) AS total,
    (CASE WHEN n % 19 = 0 THEN n % 300 ELSE 0 END)::numeric(8, 2) AS refunded, n % 11 = 0 AS deleted
    FROM generate_series(1, 27000) n`);
  await define(connector, DEFINITIONS);
}

/** Presses New in the panel's Reports, and builds the page in the editor's tab, which it returns unsaved. */
export async function buildDashboard(panel, chrome, title = "Sales in {{period}}") {
  await panel.button("Reports").click();
  const page = await chrome.opens("report.html", () => panel.button("New").click());
  await page.getByLabel("Report title").fill(title);

  const cards = await addBlock(page, "card");
  for (const name of Object.keys(CARDS)) await cards.getByLabel("Add a metric").selectOption(name);
  await cards.getByLabel("Better when").nth(0).selectOption("higher");
  await cards.getByLabel("Better when").nth(4).selectOption("lower");
  await page.getByLabel("Filter this page by").selectOption({ label: "Region" });

  // These come after the filter, and get it all the same.
  const line = await addBlock(page, "chart");
  await line.getByLabel("Add a metric").selectOption("revenue");
  await line.getByLabel("A row for every").selectOption("day");
  const bars = await addBlock(page, "chart");
  await bars.getByLabel("Add a metric").selectOption("revenue");
  await bars.getByLabel("Add a column").selectOption("channel");
  await button(bars, "Done").click();
  await button(page, "Beside the one before").last().click();
  await previewed(page);
  return page;
}

/** Saves the page that is being edited, shares it, and returns its ID. */
export async function saveAndShare(page) {
  await save(page);
  await button(page, "Share").click();
  await button(page, "Share report").click();
  await expect(button(page, "Shared")).toBeVisible();
  return new URL(page.url()).searchParams.get("id");
}
