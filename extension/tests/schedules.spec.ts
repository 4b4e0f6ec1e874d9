import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import {
  addParameter,
  button,
  editBlock,
  finished,
  openEditor,
  save,
  sql,
  withSales,
} from "./support/report";

/** A webhook that answers with `status`, and keeps what it accepts. */
async function webhook(defer) {
  const hook = { url: "", status: 200, texts: [] as string[] };
  const server = createServer(async (request, response) => {
    const { text } = (await json(request)) as { text: string };
    if (hook.status === 200) hook.texts.push(text);
    response.writeHead(hook.status).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  defer(() => server.close());
  hook.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return hook;
}

async function lateOrders(start, chrome) {
  const stack = await start({ orders: 60, provider: "none", environment: { timezone: "Asia/Tokyo" } });
  await stack.panel.send("/sql late = SELECT id FROM orders WHERE settled_at > due_at -- Late orders");
  await stack.panel.send("/js // Count them\n({ late: late.length })");
  await stack.panel.send("/sql sums = SELECT sum(total) AS worth FROM orders");
  await stack.panel.send("/cards sums worth money:USD as Order value");
  const page = await openEditor(stack.panel, chrome, "Late orders");
  await save(page);
  return { ...stack, page };
}

test("a user schedules an alert, sees its times and outcomes, and mends or removes it", async ({
  start,
  chrome,
  defer,
}) => {
  test.slow();
  const hook = await webhook(defer);
  const { page, panel, connector, database } = await lateOrders(start, chrome);
  const dialog = page.getByRole("dialog", { name: "Schedules" });
  await button(page, "Schedule").click();
  await expect(dialog).toContainText("nowhere to deliver");

  // Nothing is sent by email here. This only makes the form offer it.
  const mail = {
    url: hook.url.replace("http", "smtp"),
    from: "reckon@example.com",
    domains: ["example.com"],
  };
  connector.configure({ mail, webhooks: { finance: { url: hook.url } } });
  await connector.restart();
  await page.reload();
  await finished(page);
  await page.setViewportSize({ width: 360, height: 720 });
  await button(page, "Schedule").click();
  const times = dialog.getByRole("list", { name: "Next times" }).getByRole("listitem");
  await expect(times).toHaveText(Array(3).fill(/^Mon, .* 08:00$/));
  await expect(dialog).toContainText("Next, in Asia/Tokyo");
  await dialog.getByLabel("Repeat").selectOption("month");
  await dialog.getByLabel("At", { exact: true }).fill("17:30");
  await expect(times).toHaveText(Array(3).fill(/ 1, .*17:30$/));

  await dialog.getByLabel("Email to").fill("someone@other.test");
  await dialog.getByLabel("Post to finance").check();
  const send = dialog.getByLabel("Send", { exact: true });
  await expect(send.getByRole("option")).toContainText([
    "Every run",
    "Order value",
    "Late orders",
    "Late…",
    "typed",
  ]);
  await send.selectOption({ label: "Only if Order value…" });
  await dialog.getByLabel("Is", { exact: true }).selectOption("above");
  await dialog.getByLabel("Number").fill("1.000");
  await button(page, "Save schedule").click();
  await expect(dialog.getByRole("alert")).toContainText("“1.000” can be read in two ways");
  await dialog.getByLabel("Number").fill("$1,000");
  await dialog.getByLabel("Only when it starts to hold").check();
  await dialog.getByLabel("Keep each run").check();
  await button(page, "Save schedule").click();
  await expect(dialog.getByRole("alert")).toContainText("Use an address at example.com");
  await expect(dialog.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await expectAccessible(page, "schedule-form");
  await dialog.getByLabel("Email to").clear();
  await button(page, "Save schedule").click();
  await expect(dialog.getByRole("heading", { level: 3 })).toHaveText("On the 1st of every month at 17:30");

  const runs = dialog.getByRole("list", { name: "Past runs" }).getByRole("listitem");
  async function runNow(count: number, outcome: RegExp) {
    await button(page, "Run now").click();
    await expect(runs).toHaveCount(count);
    await expect(runs.first()).toHaveText(outcome, { timeout: 120_000 });
  }
  await runNow(1, /^Delivered .* by hand/);
  const late = await database.number("SELECT count(*) FROM orders WHERE settled_at > due_at");
  const worth = await database.number("SELECT sum(total) FROM orders");
  const shown = worth.toLocaleString("en-US", { style: "currency", currency: "USD" });
  expect(hook.texts).toEqual([expect.stringContaining(`Order value is above $1,000. It is ${shown}.`)]);
  await expect(dialog).toContainText("only if Order value is above $1,000, when that starts to hold");
  await expect(runs.getByRole("link", { name: "Open" })).toHaveCount(1);

  await button(dialog, "Edit").click();
  await expect(dialog.getByLabel("At", { exact: true })).toHaveValue("17:30");
  await expect(dialog.getByLabel("Number")).toHaveValue("$1,000");
  await send.selectOption("typed");
  await expect(dialog.getByLabel("Only if", { exact: true })).toHaveValue("s4[0].worth > 1000");
  await dialog.getByLabel("Only if", { exact: true }).fill(`s2.late > ${late}`);
  await button(page, "Save schedule").click();
  await runNow(2, /^Not sent: the condition did not hold/);
  expect(hook.texts).toHaveLength(1);

  hook.status = 404;
  await database.sql("ALTER TABLE orders RENAME TO moved");
  await runNow(3, /^Failed.*Step s1 \(Late orders\) failed.*finance: The webhook answered 404/);
  await expectAccessible(page, "schedule-runs");
  await button(dialog, "Close").click();
  await expect(button(page, "Schedule failed")).toBeVisible();

  await panel.button("Reports").click();
  const listed = panel.page.getByRole("region", { name: "Schedules" });
  await expect(listed).toContainText("Its last run failed. Step s1");
  await expectAccessible(panel.page, "schedule-list");
  const health = JSON.parse((await connector.run("health", "--json")).stdout);
  expect(health.checks).toContainEqual(expect.objectContaining({ code: "schedules.runs", status: "warn" }));

  await button(listed, "Remove").click();
  await panel.button("Remove schedule").click();
  await expect(listed).toBeHidden();
  await expect(button(page, "Schedule")).toBeVisible();
});

test("a schedule outlasts edits of its report, and says when one has broken it", async ({
  start,
  chrome,
  defer,
}) => {
  test.slow();
  const hook = await webhook(defer);
  const { panel, connector, database } = await withSales(start);
  await database.sql(`INSERT INTO sales VALUES (date('now', 'start of month', '-1 month'), 'a', 7),
    (date('now', 'start of month', '-1 month'), 'b', 11), (date('now', 'start of month'), 'b', 500)`);
  connector.configure({ webhooks: { finance: { url: hook.url } } });
  await connector.restart();
  await panel.send(
    "/sql SELECT sum(total) AS n FROM sales WHERE day >= '2025-03-01' AND day < '2025-04-01' -- Sales",
  );
  const page = await openEditor(panel, chrome, "Sales");
  await save(page);
  const dialog = page.getByRole("dialog", { name: "Schedules" });
  await button(page, "Schedule").click();
  await expect(dialog).toContainText("dates never move");
  await button(dialog, "Cancel").click();

  const within = "SELECT sum(total) AS n FROM sales WHERE day >= :from AND day < :until AND customer =";
  await button(page, "Edit").click();
  await button(page, "Let the dates move").click();
  await editBlock(page, "Query s1");
  await sql(page).fill(`${within} :who`);
  await addParameter(page, "who", "a");
  await save(page);
  await button(page, "Schedule").click();
  await expect(dialog).toContainText("Custom dates never move");
  await expectAccessible(page, "schedule-custom");
  await dialog.getByLabel("Period").selectOption("last_month");
  await expect(dialog).not.toContainText("never move");
  await dialog.getByLabel("Who").fill("b");
  await dialog.getByLabel("Post to finance").check();
  await dialog.getByLabel("Send", { exact: true }).selectOption("typed");
  await dialog.getByLabel("Only if", { exact: true }).fill("s1.rows[0].n > 0");
  await button(page, "Save schedule").click();
  await expect(dialog).toContainText("Last month · Who: b");
  await button(dialog, "Close").click();

  await button(page, "Edit").click();
  await page.getByLabel("Period").selectOption("this_month");
  await page.getByRole("button", { name: /^Settings/ }).click();
  await page.getByLabel("Parameter", { exact: true }).fill("buyer");
  await editBlock(page, "Query s1");
  await sql(page).fill(`${within} :buyer`);
  await button(page, "Add query").click();
  await sql(page).fill("SELECT 0 AS n");
  await button(page.getByRole("group", { name: "Query s2" }), "Move up").click();
  const breaks = page.getByRole("region", { name: "Broken schedules" });
  await expect(breaks).toContainText(/Saving this would break.*who/s);
  await expectAccessible(page, "report-breaks");
  await save(page);
  await expect(breaks).toContainText(/Saving has broken.*who/s);

  await button(page, "Schedule broken").click();
  await expect(dialog).toContainText("Its next run would be refused.");
  await expectAccessible(page, "schedule-broken");
  await button(dialog, "Edit").click();
  await expect(dialog).toContainText("This schedule set Who to “b”.");
  await expect(dialog.getByLabel("Period")).toHaveValue("last_month");
  await dialog.getByLabel("Buyer").fill("b");
  await button(page, "Save schedule").click();
  await expect(dialog).toContainText("Last month · Buyer: b");
  await expect(dialog).not.toContainText("would be refused");
  await expect(page.getByText("Saving has broken")).toHaveCount(0);
  await button(page, "Run now").click();
  await expect(dialog.getByRole("list", { name: "Past runs" })).toContainText("Delivered", {
    timeout: 120_000,
  });
  expect(hook.texts).toEqual([expect.stringMatching(/ is 11\b/)]);
});
