import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { recipeOf } from "./support/headless";
import { button, download, editBlock, finished, runAgain } from "./support/report";
import { workbook } from "./support/workbook";

test.use({ zone: "America/Los_Angeles" });

test("a run has one verdict, in the same words in every form", async ({ start, chrome, folder }) => {
  const { database, connector } = await start({ provider: "none" });
  await database.sql("CREATE TABLE t (id int, total int)");
  const path = join(folder, "sales.reckon.json");
  const recipe = recipeOf(
    "Sales",
    ["query", { sql: "SELECT * FROM t ORDER BY id" }],
    ["query", { sql: "SELECT * FROM t ORDER BY id", dataset: "t" }],
    ["run_js", { code: "({ top: t[0], late: t.flatMap((row) => Array(1000).fill({ ...row })) })" }],
    ["render_chart", { dataset: "t", type: "line", x: "id", y: ["total"] }],
    ["render_table", { dataset: "t" }],
    "First {{s1.rows[0].total}}, top {{s3.top.total|money}}, late {{s3.late.length}}.\n\n{{s1.rows}}",
  );
  await writeFile(path, JSON.stringify(recipe));
  const id = (await connector.run("report", "import", path)).stdout.trim();
  const page = await chrome.openReport(id);
  await finished(page);
  const main = page.getByRole("main");

  await test.step("a period with no rows is no failure", async () => {
    const run = await connector.run("report", "run", id);
    expect(run.code, run.stderr).toBe(0);
    for (const text of [await main.innerText(), run.stdout]) {
      expect(text).toContain("First (none), top (none), late 0.");
      expect(text.match(/There are no rows to draw\./g)).toHaveLength(2);
      expect(text).not.toContain("failed");
    }
    await expect(page.locator('[data-step="s4"]')).toHaveAttribute("data-outcome", "ok");
  });

  await test.step("a cited table that outgrows 200 rows is one", async () => {
    await database.sql(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
      INSERT INTO t SELECT i, i + 6 FROM n`);
    await runAgain(page);
    await expect(main).toContainText("late 300000");
    await expectAccessible(page, "report-unfilled");
    const forms = [
      await main.innerText(),
      await copied(button(page, "Copy answer")),
      (await readFile(await (await download(page, "Download HTML")).path(), "utf8")).replace(/<[^>]*>/g, ""),
      (await workbook(page)).sheets.About.flat().join("\n"),
    ];
    const run = await connector.run("report", "run", id);
    for (const text of [...forms, run.stdout]) {
      expect(text).toContain("This run failed. 1 figure could not be filled.");
      expect(text).toContain("First 7, top 7.00, late 300000.");
    }
    expect(run.code).toBe(1);
  });

  await test.step("an old tab exports the recipe as it is stored now", async () => {
    const other = await chrome.context.newPage();
    await other.goto(page.url());
    await button(other, "Edit").click();
    await other.getByLabel("Report title").fill("Takings");
    await editBlock(other, "Text");
    await other.getByRole("textbox", { name: "Text" }).fill("First {{s1.rows[0].total}}.");
    await button(other, "Save report").click();
    await expect(other.getByRole("heading", { level: 1 })).toHaveText("Takings");
    const file = await download(page, "Export recipe");
    expect(JSON.parse(await readFile(await file.path(), "utf8")).title).toBe("Takings");
  });
});

test("a wall clock stays as it is written, whatever is fetched later", async ({ start, model }) => {
  const environment = { timezone: "America/New_York" };
  const { panel } = await start({ engine: "postgres", environment });
  model.script(
    [
      query("SELECT timestamp '2025-03-01 02:00' AS opened", "shifts"),
      runJS("({ first: shifts[0].opened, all: shifts.map(({ opened }) => ({ start: opened })) })"),
    ],
    "{{s2.first|datetime}} or {{s2.first}}\n\n{{s2.all}}",
    [
      query("SELECT timestamptz '2025-03-01 02:00Z' AS paid", "payments"),
      runJS("({ opened: shifts[0].opened, latest: payments[0].paid })"),
    ],
    "{{s4.opened}} and {{s4.latest}}",
  );
  const written = ["Mar 1, 2025 02:00", "Mar 1, 2025 02:00", /Mar 1, 2025 02:00/];
  await panel.send("When did we open?");
  await expect(panel.references).toHaveText(written);
  await panel.send("And when were we paid?");
  await expect(panel.references).toHaveText([
    ...written,
    "Mar 1, 2025 02:00",
    "Feb 28, 2025 21:00 (America/New_York)",
  ]);
  expect(await copied(panel.button("Copy answer").first())).not.toContain("Feb 28");
});

test("a sum of dollars never takes the sign of another environment's column", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const [us, eu] = await Promise.all([databases.create("sqlite"), databases.create("sqlite")]);
  const environments = {
    us: { connection: us.url, currency: "USD" },
    eu: { connection: eu.url, currency: "EUR" },
  };
  const panel = await chrome.openPanel();
  await panel.pair(await serve({ agent: model.agent(), environments }));
  await panel.field("Environment").selectOption("us");
  await panel.button("Add an environment").click();
  const sum = () => runJS('({ total: exact.sum(sales, "amount") })');
  model.script(
    [
      query("SELECT 1200 AS amount", "sales"),
      sum(),
      call("query", { sql: "SELECT 5 AS total", dataset: "fees", environment: "eu" }),
      sum(),
    ],
    "{{s2.total|money}}, {{s4.total|money}} and {{s3.rows[0].total|money}}",
  );
  await panel.send("What did we take?");
  await expect(panel.references).toHaveText(["$1,200.00", "1,200.00", "€5.00"]);
});

test("an answer from SQL alone has its period, the business's time and Recompute", async ({
  start,
  model,
  chrome,
}) => {
  const environment = { timezone: "Pacific/Kiritimati" };
  const { panel: first, database, connector } = await start({ engine: "postgres", environment });
  await database.sql("CREATE TABLE t (at timestamptz); INSERT INTO t VALUES ('2025-03-31 10:00Z')");
  const sql =
    "SELECT date_trunc('month', at) AS month, count(*) AS n FROM t WHERE at >= :from AND at < :until GROUP BY 1";
  const asked = call("query", { sql, rows: true, period: { from: "2025-04-01", to: "2025-04-30" } });
  const sentence = "In {{period}}, after {{previous_period}}: {{s1.rows[0].n}} in {{s1.rows[0].month}}.";
  const filled = "In April 2025, after March 2025: 1 in Apr 2025.";
  model.script(asked, `${sentence}\n\n{{s1.rows|choices}}`, asked, sentence);
  await first.send("How many in April?");
  await expect(first.log).toContainText(filled);
  await expect(first.page.getByRole("group", { name: "Choose month" }).locator(".choice-value")).toHaveText(
    "Apr 2025",
  );
  await expect(first.button("Recompute")).toHaveCount(0);
  expect((await connector.run("ask", "How many in April?")).stdout.trim()).toBe(filled);

  const panel = await chrome.reopen(first);
  const time = panel.log.locator("time");
  const at = new Date(await time.getAttribute("datetime"));
  const clock = at.toLocaleString("en-US", {
    dateStyle: "medium",
    timeStyle: "medium",
    timeZone: environment.timezone,
  });
  const stamp = `${clock.replace("\u202f", " ")} Pacific/Kiritimati`;
  await expect(time).toHaveText(stamp);
  expect(await copied(panel.button("Copy answer"))).toContain(
    `Figures as of ${stamp} · Database: shop · Period: April 2025`,
  );
  const day = at.toLocaleDateString("sv", { timeZone: environment.timezone });
  expect((await download(panel.page, "Download HTML")).suggestedFilename()).toBe(
    `How many in April ${day}.html`,
  );
  await expectAccessible(panel.page, "reopened-sql");

  await database.sql("INSERT INTO t VALUES ('2025-04-10 10:00Z')");
  await panel.recompute();
  await expect(panel.log).toContainText("In April 2025, after March 2025: 2 in Apr 2025.");
  await expect(panel.button("Recompute")).toHaveCount(0);
});

test("reckon ask cites a first row of many, and fails on a figure that it cannot fill", async ({
  start,
  model,
}) => {
  const { connector } = await start({ orders: 300 });
  const all = () => query("SELECT id FROM orders ORDER BY id");
  model.script(all(), "The first is {{s1.rows[0].id}}.");
  expect(await connector.run("ask", "Which is first?")).toMatchObject({
    code: 0,
    stdout: "The first is 1.\n",
  });
  for (const flags of [[], ["--browser"]]) {
    model.script(all(), "{{s1.rows}}", "{{s1.rows}}");
    const { code, stdout } = await connector.run("ask", ...flags, "List them");
    expect(stdout).toContain("This run failed. 1 figure could not be filled.");
    expect(code).toBe(1);
  }
});
