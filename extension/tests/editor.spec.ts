// Making a page with no SQL: on the page itself, by asking, and from an answer. Figures are held to psql's.
import { call, expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { buildDashboard, CARDS, saveAndShare, seedDashboard } from "./support/dashboard";
import { euros, psql } from "./support/psql";
import { addBlock, block, button, editBlock, finished, openMore, previewed, save } from "./support/report";

const LAST_MONTH = "date_trunc('month', day) = date_trunc('month', current_date - interval '1 month')";

test("a page of six cards and two charts is built with no SQL, changed by the model and added to", async ({
  start,
  model,
  chrome,
}) => {
  test.slow();
  const stack = await start({ engine: "postgres", environment: { currency: "EUR" } });
  const { panel, database } = stack;
  await seedDashboard(stack);
  const ask = (select: string, rest = "") =>
    psql(database, "UTC", `SELECT ${select} FROM sold WHERE NOT deleted AND ${LAST_MONTH} ${rest}`);
  async function expectFigures(page, where = "") {
    const cards = Object.values(CARDS).map((value) =>
      value.startsWith("count") ? `to_char(${value}, 'FM999,990')` : euros(value),
    );
    await expect(page.locator(".cards .value")).toHaveText((await ask(cards.join(), where))[0]);
    const bars = await page
      .getByRole("img", { name: /^Bar chart of revenue by channel/ })
      .getAttribute("alt");
    for (const [channel, amount] of await ask(`channel, ${euros("sum(total)")}`, `${where} GROUP BY 1`))
      expect(bars).toContain(`${channel}: ${amount}`);
    const [[best]] = await ask(euros("sum(total)"), `${where} GROUP BY day ORDER BY sum(total) DESC`);
    expect(await page.getByRole("img", { name: /^Line chart/ }).getAttribute("alt")).toContain(best);
  }

  const page = await buildDashboard(panel, chrome);
  await page.setViewportSize({ width: 1360, height: 1000 });
  await expectFigures(page);
  const titles = page.getByRole("region", { name: "Preview" }).getByRole("heading");
  await expect(titles).toHaveText(["Key figures", "Revenue by day", "Revenue by channel"]);
  const [left, right] = await Promise.all(
    ["Chart s4", "Chart s6"].map((name) => block(page, name).boundingBox()),
  );
  expect(left.y).toBe(right.y);
  await expectAccessible(page, "editor-wide");

  await test.step("text and layout run no query, and SQL waits until it is written", async () => {
    let runs = 0;
    page.on("request", (request) => request.url().endsWith("/trials") && runs++);
    const text = await addBlock(page, "text");
    await text.getByLabel("Text").fill("In {{period}} there were ");
    await text.getByLabel("Insert a figure").selectOption({ label: "Order count (s1)" });
    await expect(block(page, "Text")).toContainText(
      new RegExp(`In \\w+ \\d{4} there were ${(await ask("count(*)"))[0]}`),
    );
    await button(block(page, "Chart s6"), "Move up").click();
    await expect(titles).toHaveText(["Key figures", "Revenue by channel", "Revenue by day"]);
    await button(block(page, "Text"), "Remove").click();
    await (await addBlock(page, "query")).getByLabel("SQL", { exact: true }).fill("SELECT 1");
    await previewed(page);
    await button(block(page, "Query s7"), "Remove").click();
    await previewed(page);
    expect(runs).toBe(0);
  });

  await test.step("a filter names what it cannot apply to", async () => {
    await (await addBlock(page, "table")).getByLabel("Add a metric").selectOption("ticket_count");
    await expect(page.getByText("Region does not apply to “Ticket count”.")).toBeVisible();
    await previewed(page);
    await expect(page.getByRole("cell")).toHaveCount(1);
    await button(page.getByRole("group", { name: /^Table/ }), "Remove").click();
    await expect(page.getByText("3 steps behind the page")).toBeVisible();
    const sheet = await editBlock(page, "Chart s6");
    await expectAccessible(page, "editor-sheet");
    await page.setViewportSize({ width: 360, height: 800 });
    await expectAccessible(page, "editor-sheet-narrow");
    await sheet.press("Escape");
    await expect(button(block(page, "Chart s6"), "Edit")).toBeFocused();
    await expectAccessible(page, "editor-narrow");
    await page.setViewportSize({ width: 1360, height: 1000 });
  });

  await test.step("the model's change is previewed, refused, and then accepted", async () => {
    await page.getByLabel("Region", { exact: true }).selectOption({ label: "South" });
    await page.getByLabel("Or ask for a change").fill("Add refunds by month");
    const dialog = page.getByRole("dialog", { name: "Add refunds by month" });
    const [[refunds]] = await ask(euros("sum(refunded)"), "AND region = 'South'");
    for (const decision of ["Refuse", "Accept"]) {
      await expect(titles).toHaveCount(3);
      model.script((request) => {
        const { blocks } = JSON.parse(request.question.trim().split("\n").at(-1));
        const args = { metrics: ["refunds"], every: "month" };
        const step = { id: "s90", tool: "measure", title: "Refunds by month", show: true, args };
        return JSON.stringify({ blocks: [...blocks, { step }] });
      });
      await button(page, "Ask").click();
      await expect(dialog.locator("ins")).toContainText(["Metrics: refunds"]);
      await expect(dialog.getByRole("cell").last()).toHaveText(refunds);
      if (decision === "Refuse") await expectAccessible(page, "editor-proposal");
      await button(dialog, decision).click();
    }
    expect(model.last.raw).not.toContain("South");
    await expect(titles.last()).toHaveText("Refunds by month");
    await page.getByLabel("Region", { exact: true }).selectOption({ label: "All" });
  });

  await saveAndShare(page);
  await expectFigures(page);
  await page.getByLabel("Region", { exact: true }).selectOption("North");
  await expect(page.locator(".byline")).toContainText("Region: North");
  await finished(page);
  await expectFigures(page, "AND region = 'North'");

  await test.step("an answer's table joins it, and takes its period and filter", async () => {
    await panel.page.getByLabel("Search reports").fill("sales nothing");
    await expect(panel.page.getByText("No report matches")).toBeVisible();
    await panel.page.getByLabel("Search reports").fill("SALES");
    await expect(panel.page.getByRole("button", { name: /^Sales in/ })).toBeVisible();
    await expectAccessible(panel.page, "reports-search");
    await panel.button("Back").click();
    model.script(
      [
        call("measure", { metrics: ["buyers"], by: ["channel"], period: "last_year", dataset: "s1_rows" }),
        call("render_table", { title: "Buyers in {{period}}", dataset: "s1_rows" }),
      ],
      "Here they are.",
    );
    await panel.send("Buyers by channel last year");
    await openMore(panel.page);
    await panel.button("Add to report").click();
    await expect(panel.page.getByRole("button", { name: /^Sales in/ })).toBeVisible();
    await expectAccessible(panel.page, "add-to-report");
    const editor = await chrome.opens("report.html", () =>
      panel.page.getByRole("button", { name: /^Sales in/ }).click(),
    );
    await expect(editor.getByText("It follows this report's period.")).toBeVisible();
    await editor.getByLabel("Region", { exact: true }).selectOption({ label: "West" });
    await save(editor);
    await expectFigures(editor, "AND region = 'West'");
    const buyers = await ask(
      "channel, count(DISTINCT buyer)",
      "AND region = 'West' GROUP BY 1 ORDER BY 2 DESC, 1",
    );
    await expect(editor.getByRole("table").last().getByRole("cell")).toHaveText(buyers.flat());
  });
});
