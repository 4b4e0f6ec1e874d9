import { call, expect, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { button, editBlock, openEditor, runAgain, save } from "./support/report";

test("two databases are joined in the sandbox, and each step keeps its source", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const [app, billing] = await Promise.all([databases.create("postgres"), databases.create("mysql")]);
  await app.sql(`CREATE TABLE orders (id int, placed timestamptz);
    INSERT INTO orders VALUES (1, '2025-03-01 12:00Z'), (2, '2025-03-01 12:00Z'), (3, '2025-03-01 12:00Z')`);
  await billing.sql(`CREATE TABLE payments (order_id int, paid timestamp); SET time_zone = '+00:00';
    INSERT INTO payments VALUES (1, '2025-03-01 12:00'), (3, '2025-03-01 12:00')`);
  const environments = {
    app: { connection: app.url, timezone: "America/New_York" },
    billing: {
      connection: billing.url,
      timezone: "Asia/Tokyo",
      privacy: "sealed",
      resolver: "resolve.js",
      resolve_key: "eu",
    },
  };
  const panel = await chrome.openPanel();
  const files = { "resolve.js": `return ${JSON.stringify(billing.url)}` };
  await panel.pair(await serve({ agent: model.agent(), environments }, { files }), "--key", "*");

  await panel.button("Add an environment").click();
  await expect(panel.field("Environment 2")).toHaveValue("billing");
  await panel.field("Tenant key for billing").fill("acme");
  await panel.message.focus();
  await expect(panel.button("app + billing: sealed from model")).toBeVisible();
  await expect(panel.field("Tables in app").last()).toContainText("orders");
  await panel.page.locator("summary", { hasText: "payments" }).click();
  await panel.button("Query this table").click();
  await expect(panel.message).toHaveValue("/sql@billing SELECT * FROM payments LIMIT 20");
  await expectAccessible(panel.page, "several-environments");
  await panel.message.fill("/sql@billing SELECT * FROM pay");
  await expect(panel.page.getByRole("option", { name: "payments" })).toBeVisible();

  model.script(
    call("query", { sql: "SELECT * FROM orders", dataset: "orders" }),
    call("query", { sql: "SELECT * FROM payments", dataset: "payments", environment: "billing" }),
    runJS(`const paid = new Map(payments.map((one) => [one.order_id, one.paid]));
      ({ unpaid: orders.length - paid.size, both: orders.map((one) => ({ ...one, paid: paid.get(one.id) ?? null })) })`),
    "{{s3.unpaid}} unpaid.\n\n{{s3.both}}",
  );
  await panel.send("Does billing agree with the app?");
  await expect(panel.references.first()).toHaveText("1");
  // The same instant from both, in the one zone that the table names.
  await expect(panel.log.getByRole("row").nth(1)).toContainText(/07:00.*07:00/);
  await expect(panel.references.last()).toContainText("times in America/New_York");
  await expect(panel.step("s1")).toContainText("Done · app · 3 rows");
  await expect(panel.step("s2")).toContainText("Done · billing, tenant acme · 2 rows");

  await (await panel.details("s2")).getByRole("button", { name: "Edit and run again" }).click();
  await expect(panel.message).toHaveText("/sql@billing payments = SELECT * FROM payments");
  await panel.send("/sql@billing payments = SELECT * FROM payments WHERE order_id = 1");
  await expect(panel.references.filter({ hasText: /^2$/ }).first()).toBeVisible();
  await expectAccessible(panel.page, "several-environments-answer");

  const report = await openEditor(panel, chrome);
  await expect((await editBlock(report, "Query s1")).getByLabel("Runs on")).toHaveValue("app");
  await expect((await editBlock(report, "Query s2")).getByLabel("Runs on")).toHaveValue("billing");
  await expectAccessible(report, "several-environments-editor");
  await save(report);
  await expect(report.locator("[data-reference]").first()).toHaveText("2");
  await expect(report.locator(".byline")).toContainText("app · billing, tenant acme");
  await report.getByLabel("Tenant key for billing").fill("bolt");
  await runAgain(report);
  const text = await copied(button(report, "Copy answer"));
  expect(text).toContain("Database: app · Database: billing · Tenant: bolt");
  expect(text).toContain("3 rows · times in America/New_York");
});
