// Reports that move with their period, and the editor's ways of making one do so.
import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import {
  button,
  editBlock,
  figures,
  IN_MARCH,
  openEditor,
  proof,
  runAgain,
  runFor,
  save,
  sql,
  tied,
  unfold,
  withSales,
} from "./support/report";

const IN_PERIOD = "FROM sales WHERE day >= :from AND day < :until";
const MARCH = { from: "2025-03-01", to: "2025-03-31" };
const title = (page) => page.getByRole("heading", { level: 1 });

test("an answer that declared its period moves with no edit, and a query with its own can follow", async ({
  start,
  model,
  chrome,
}) => {
  const { panel } = await withSales(start);
  model.script(
    [
      call("query", { sql: `SELECT sum(total) AS n ${IN_PERIOD}`, period: MARCH }),
      call("query", {
        sql: "SELECT count(*) AS n, :days AS days FROM sales WHERE day >= :previous_from AND day < :previous_until",
        period: MARCH,
      }),
    ],
    "{{period}} brought in {{s1.rows[0].n}} in {{s2.rows[0].days}} days. {{previous_period}} had {{s2.rows[0].n}} sales.",
  );
  await panel.send("Revenue");
  let page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("3 of 3 figures match");
  await expect(page.getByRole("region", { name: "Dates" })).toHaveCount(0);
  await save(page);
  await runFor(page, "2025-04-01", "2025-04-30");
  await expect(page.getByText("April 2025 brought in 400 in 30 days. March 2025 had 2 sales.")).toBeVisible();
  await page.close();

  await panel.send(`/sql in 2025-04-01..2025-04-30 SELECT count(*) AS n ${IN_PERIOD} -- Later sales`);
  page = await openEditor(panel, chrome);
  await editBlock(page, "Query s3");
  await expect(page.getByText("It has a period of its own")).toBeVisible();
  await expectAccessible(page, "report-own-period");
  const follow = button(page, "Follow the report's period");
  await follow.click();
  await expect(proof(page)).toHaveAttribute("aria-busy", "false");
  await save(page);
  await runFor(page, "2025-03-01", "2025-04-30");
  await expect(figures(page).first()).toHaveText("430");
  await expect(page.getByRole("cell")).toHaveText("3");
});

test("a month is offered {{period}} unless it is part of a date, and a count of days is offered params.days", async ({
  start,
  model,
  chrome,
}) => {
  const { panel } = await withSales(start);
  model.script(
    [query(`SELECT total ${IN_MARCH}`, "o"), runJS('const days = 31; exact.sum(o, "total") + days')],
    "From March 1, March came to {{s2}}.",
  );
  await panel.send("Sales in March 2025");
  const page = await openEditor(panel, chrome);
  await button(page, "Let the dates move").click();
  await expect(tied(page).locator("mark")).toHaveText(["March 2025", "days = 31", "March"]);
  const suggestions = tied(page).getByRole("button", { name: /^Use / });
  await expect(suggestions).toHaveText(["Use {{period}}", "Use days = params.days"]);
  await editBlock(page, "Text");
  const text = page.getByRole("textbox", { name: "Text", exact: true });
  await text.fill("March came to {{s2}}, counting from March 1.");
  for (const left of [3, 2, 1]) {
    await expect(suggestions).toHaveCount(left);
    await suggestions.first().click();
  }
  await expect(text).toHaveValue("{{period}} came to {{s2}}, counting from March 1.");
  await expect(suggestions).toHaveCount(0);
  await expect(tied(page).locator("mark")).toHaveText(["March"]);
  await text.fill("{{period}} came to {{s2}}.");
  await editBlock(page, "Calculation s2");
  await expect(page.getByLabel("JavaScript")).toHaveText(/const days = params\.days;/);
  await save(page);
  await runFor(page, "2025-04-01", "2025-04-30");
  await expect(title(page)).toHaveText("Sales in April 2025");
  await expect(page.getByText("April 2025 came to 430.")).toBeVisible();
});

test("the model's rewrite can be accepted only when it gives the same figures", async ({
  start,
  model,
  chrome,
}) => {
  const { panel } = await withSales(start);
  model.script(
    query("SELECT sum(total) AS n FROM sales WHERE substr(day, 1, 7) = '2025-03'"),
    "March brought in {{s1.rows[0].n}}.",
  );
  await panel.send("Revenue in March");
  const page = await openEditor(panel, chrome);
  await expect(page.getByRole("region", { name: "Dates" })).toContainText(
    "sends the steps and text to the model",
  );
  const dialog = page.getByRole("dialog", { name: "Make it run for any period" });
  async function rewrite(reply) {
    model.script(reply);
    await button(page, "Make it run for any period").click();
  }
  const rewritten = (sql: string, cited = "{{s1.rows[0].n}}") =>
    JSON.stringify({
      title: "Revenue in {{period}}",
      period: MARCH,
      blocks: [
        { step: { id: "s1", tool: "query", title: "Revenue", args: { sql } } },
        { text: `{{period}} brought in ${cited}.` },
      ],
    });

  await rewrite("I would rather not.");
  await expect(dialog.getByRole("alert")).toContainText("The model's version cannot be used.");
  await button(dialog, "Cancel").click();

  await rewrite(rewritten("SELECT sum(total) AS n FROM sales WHERE day >= :from AND day < :to"));
  await expect(dialog).toContainText("s1.rows[0].n was 30, and is now 10.");
  await expect(button(dialog, "Accept")).toBeDisabled();
  await button(dialog, "Refuse").click();

  await rewrite(rewritten(`SELECT sum(total) AS other ${IN_PERIOD}`, "{{s1.rows[0].other}}"));
  await expect(dialog).toContainText("No figure could be compared");
  await expect(button(dialog, "Accept")).toBeDisabled();
  await button(dialog, "Refuse").click();
  await editBlock(page, "Query s1");
  await expect(sql(page)).toHaveText(/'2025-03'/);

  await rewrite(rewritten(`SELECT sum(total) AS n ${IN_PERIOD}`));
  await expect(dialog).toContainText("1 of 1 figure matches the answer");
  await expect(dialog.locator("del")).toContainText(["Revenue in March", "'2025-03'", "March brought in"]);
  await expect(dialog.locator("ins")).toContainText([
    "Revenue in {{period}}",
    IN_PERIOD,
    "{{period}} brought in",
  ]);
  await expectAccessible(page, "report-rewrite");
  await button(dialog, "Accept").click();
  await expect(button(page, "Make it run for any period")).toHaveCount(0);
  await save(page);
  await runFor(page, "2025-04-01", "2025-04-30");
  await expect(title(page)).toHaveText("Revenue in April 2025");
  await expect(page.getByText("April 2025 brought in 400.")).toBeVisible();
});

test("a snippet that threw and was not needed is left out in one press, and one that was needed stays", async ({
  start,
  model,
  chrome,
}) => {
  const { panel } = await withSales(start);
  model.script(
    call("query", { sql: `SELECT total ${IN_PERIOD}`, dataset: "o", period: MARCH }),
    runJS("o.push({ total: 1 }); oops()"),
    runJS("o[3].total"),
    runJS('({ sum: exact.sum(o, "total") })'),
    "It comes to {{s4.sum}}.",
  );
  await panel.send("Sales");
  const page = await openEditor(panel, chrome);
  await expect(page.getByRole("region", { name: "A smaller report" })).toContainText("1 step (s3) failed");
  await expectAccessible(page, "report-smaller");
  await button(page, "Leave it out").click();
  await unfold(page);
  await expect(page.getByRole("group", { name: /^Calculation/ })).toHaveCount(2);
  await save(page);
  // With a third row, the snippet that is gone would have run to its end, and s4 would have been skipped.
  await runFor(page, "2025-03-01", "2025-04-30");
  await expect(figures(page)).toHaveText(["431"]);
});

test("after a column is renamed, a snippet that is edited to use the new name runs", async ({
  start,
  chrome,
}) => {
  const { panel, database } = await withSales(start);
  await panel.send("/sql o = SELECT * FROM sales");
  await panel.send('/js exact.sum(o.filter(r => r.customer === "a"), "total")');
  const page = await openEditor(panel, chrome);
  await save(page);
  await database.sql("ALTER TABLE sales RENAME COLUMN total TO amount");
  await runAgain(page);
  await expect(page.getByRole("main")).toContainText("Its rows no longer have total.");

  await button(page, "Edit").click();
  await editBlock(page, "Calculation s2");
  await page.getByLabel("JavaScript").clear();
  await page.getByLabel("JavaScript").fill('exact.sum(o.filter(r => r.customer === "a"), "amount")');
  await editBlock(page, "Query s1");
  await expect(page.getByText("Later steps run only if its rows have customer.")).toBeVisible();
  await save(page);
  await expect(figures(page)).toHaveText(["410"]);
});

test("a tenant's key in a title is flagged, and refuses another tenant until it is {{key}}", async ({
  databases,
  serve,
  chrome,
}) => {
  const [acme, globex] = await Promise.all([databases.create("postgres"), databases.create("postgres")]);
  await Promise.all([acme.seedOrders(12), globex.seedOrders(34)]);
  const resolver = `return ${JSON.stringify({ acme: acme.url, globex: globex.url })}[resolveKey]`;
  const tenants = { connection: acme.url, resolver: "resolve.js", resolve_key: "acme" };
  const connector = await serve({ environments: { tenants } }, { files: { "resolve.js": resolver } });
  const panel = await chrome.openPanel();
  await panel.pair(connector, "--key", "*");
  await panel.send("/sql SELECT count(*) AS orders FROM orders");
  const page = await openEditor(panel, chrome, "Sales for acme");
  await expect(page.getByRole("region", { name: "Tied to one tenant" }).locator("mark")).toHaveText("acme");
  await save(page);
  await page.getByLabel("Tenant key").fill("globex");
  await button(page, "Run again").click();
  await expect(page.getByRole("alert")).toContainText("names another tenant");
  await expect(page.getByRole("cell")).toHaveText("12");

  await button(page, "Edit").click();
  await button(page, "Use {{key}}").click();
  await save(page);
  await page.getByLabel("Tenant key").fill("globex");
  await runAgain(page);
  await expect(title(page)).toHaveText("Sales for globex");
  await expect(page.getByRole("cell")).toHaveText("34");
});
