// Cards, blocks side by side and drop-downs. Figures are held to psql's.
import { readFile, writeFile } from "node:fs/promises";
import { call, expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { define } from "./support/definitions";
import { psql } from "./support/psql";
import { button, download, finished, openEditor, proof } from "./support/report";
import { workbook } from "./support/workbook";

const metric = (name: string, value: string, more = "") =>
  `[metrics.${name}]\nabout = "${name}"\ntable = "sales"\nvalue = "${value}"\n${more}\n`;
const definitions = `
[tables.sales]
about = "Orders"
sql   = "SELECT * FROM sold"
time  = "day"
[metrics.average_order]
about  = "Revenue for each order"
ratio  = ["revenue", "orders"]
format = "money"
${metric("revenue", "sum(total)", 'format = "money"')}
${metric("orders", "count(*)")}
${metric("buyers", "count(DISTINCT buyer)")}
${metric("refunds", "sum(CASE WHEN refunded THEN total END)", 'format = "money"')}
${metric("late_rate", "avg(late::int)", 'format = "percent"')}
${metric("charged", "sum(total)", 'format = "money"\nper = ["currency"]')}`;

const MARCH = { from: "2025-03-01", to: "2025-03-31" };
const inMonth = (month: number) => `FROM sold WHERE extract(month FROM day) = ${month}`;
const amount = (sql: string) => `to_char(${sql}, 'FM999,999,990.00')`;
const count = (sql: string) => `to_char(${sql}, 'FM999,999')`;

async function shop(start) {
  const started = await start({ engine: "postgres", environment: { currency: "EUR" } });
  await started.database.sql(`CREATE TABLE sold AS SELECT n AS id, date '2025-01-01' + (sqrt(n) * 1.9)::int % 181 AS day,
    (ARRAY['North', 'South', 'West', 'East'])[1 + n % 11 % 7 % 4] AS region, CASE WHEN n % 5 = 0 THEN 'USD' ELSE 'EUR' END AS currency,
    n * n % 601 AS buyer, (n * 37 % 9000 / 10.0)::numeric(8, 2) AS total, n % 13 = 0 AS refunded, n % 97 < 9 AS late
    FROM generate_series(1, 9000) n`);
  await define(started.connector, definitions);
  await started.panel.page.reload();
  await expect(started.panel.message).toBeVisible();
  return { ...started, ask: (sql: string) => psql(started.database, "UTC", sql) };
}

test("cards end an answer, and no total or sign outlives what it was true of", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, ask } = await shop(start);
  await panel.page.setViewportSize({ width: 360, height: 800 });
  model.script([
    call("measure", { metrics: ["charged"], period: MARCH, compare: "previous", dataset: "m" }),
    call("render_cards", {
      dataset: "m",
      columns: [{ column: "charged", format: "money", better: "higher" }],
    }),
    call("answer", { text: "Charged in {{period}}:\n\n{{s2}}" }),
  ]);
  await panel.send("What did we charge in March?");
  const charged = await ask(
    `SELECT 'Charged, ' || currency, ${amount("sum(total)")} ${inMonth(3)} GROUP BY currency ORDER BY 1`,
  );
  await expect(panel.log.locator(".cards dt")).toHaveText(charged.map(([label]) => label));
  await expect(panel.log.locator(".cards button.cited")).toHaveText(charged.map(([, figure]) => figure));
  await expect(panel.log.locator("[data-mark=approved]")).toHaveCount(1);
  await expectAccessible(panel.page, "cards-answer");
  const editor = await openEditor(panel, chrome);
  await expect(proof(editor)).toContainText("1 of 1 figure matches");
  await editor.close();

  await panel.newInvestigation();
  await panel.send("/measure r = buyers, orders, average_order by region with total");
  await panel.send("/cards r");
  await expect(panel.step("s2")).toContainText("Cards show one row, and r has 4 rows. Measure with no by");
  await panel.send(
    "/js r.reverse(); for (const row of r) row.twice = 2 * row.orders; var top = r.slice(0, 2)",
  );
  await panel.send("/table r region, buyers sum, average_order sum, twice sum");
  const [totals] = await ask(
    `SELECT 'Total', count(DISTINCT buyer), '€' || ${amount("avg(total)")}, ${count("2 * count(*)")} FROM sold`,
  );
  await expect(panel.step("s4").locator("tfoot td")).toHaveText(totals);
  await panel.send("/table top region, buyers sum");
  await expect(panel.step("s5")).toContainText("buyers is no plain sum or count");
  await panel.send("/table top region, orders sum");
  const [least] = await ask(
    `SELECT 'Total', ${count("sum(n)")} FROM (SELECT count(*) n, count(DISTINCT buyer) FROM sold GROUP BY region ORDER BY 2, region DESC LIMIT 2) t`,
  );
  await expect(panel.step("s6").locator("tfoot td")).toHaveText(least);

  await panel.send("/js var named = top.map((r) => ({ area: r.region, n: r.orders, people: r.buyers }))");
  await panel.send("/table named area, people sum");
  await expect(panel.step("s8")).toContainText("people may hold buyers");
  await panel.send("/chart named waterfall area people");
  await expect(panel.step("s9")).toContainText("people may hold buyers");
  await panel.send("/chart named pie area people");
  await expect(panel.step("s10")).toContainText("people may hold buyers");
  await panel.send("/table named area, n sum");
  await expect(panel.step("s11").locator("tfoot td")).toHaveText(least);
  await panel.send("/measure w = revenue every week in 2025-03-01..2025-03-31");
  await panel.send("/chart w bar period revenue");
  await expect(panel.step("s13").locator("figure img").first()).toHaveAttribute(
    "alt",
    /The first week is counted only from Mar 1, 2025\. The last week is counted only to Mar 31, 2025\.$/,
  );

  await panel.newInvestigation();
  await panel.send("/sql o = SELECT id, total, currency FROM sold WHERE id IN (4, 5) ORDER BY id");
  await panel.send("/table o id, total money");
  await expect(panel.step("s2").locator("td")).toHaveText(["4", "14.80", "5", "18.50"]);

  await panel.newInvestigation();
  const columns = [{ column: "fee", format: "money" }];
  model.script(
    [
      call("run_js", { code: '({ currency: "eur", fee: 4 })' }),
      call("run_js", { code: 'var made = [{ plan: "Gold", currency: "USD", fee: 5 }]; made.length' }),
      call("run_js", { code: "({ fee: made[0].fee })" }),
      call("render_cards", { dataset: "made", columns }),
      call("render_table", { dataset: "made", columns }),
      call("render_chart", { dataset: "made", type: "bar", x: "plan", y: ["fee"], format: "money" }),
    ],
    "It was {{s1.fee|money}} and is {{s3.fee|money}}.\n\n{{s4}}\n\n{{s5}}\n\n{{s6}}",
  );
  await panel.send("What is the fee?");
  const answer = panel.log.locator(".answer");
  await expect(answer).toContainText("It was €4.00 and is 5.00.");
  await expect(answer.locator(".cards button.cited")).toHaveText(["5.00"]);
  await expect(answer.locator("td")).toHaveText(["5.00"]);
  await expect(answer.locator("figure img").first()).toHaveAttribute("alt", /Gold: 5\.00/);
});

test("a dashboard follows its drop-downs, and leaves in every form", async ({ start, chrome }, info) => {
  const { connector, ask } = await shop(start);
  const where = [{ column: "region", param: "region" }];
  const step = (id: number, tool: string, title: string, args: object) => ({
    step: { id: `s${id}`, tool, title, args },
  });
  const better = {
    revenue: "higher",
    orders: "higher",
    average_order: undefined,
    buyers: "higher",
    refunds: "lower",
    late_rate: "lower",
  };
  const recipe = {
    reckon_report: 5,
    title: "Sales, {{period}}",
    environment: "shop",
    period: MARCH,
    parameters: [
      { name: "region", type: "text", optional: true, choices: { table: "sales", column: "region" } },
    ],
    blocks: [
      step(1, "measure", "Totals", {
        metrics: Object.keys(better),
        compare: "previous",
        where,
        dataset: "totals",
      }),
      step(2, "render_cards", "Key figures", {
        dataset: "totals",
        columns: Object.entries(better).map(([column, better]) => ({ column, better })),
      }),
      step(3, "measure", "Days", { metrics: ["revenue"], every: "day", where, dataset: "days" }),
      step(4, "render_chart", "Revenue by day", {
        dataset: "days",
        type: "line",
        x: "period",
        y: ["revenue"],
      }),
      step(5, "measure", "Regions", {
        metrics: ["revenue", "buyers"],
        by: ["region"],
        where,
        dataset: "regions",
      }),
      {
        ...step(6, "render_chart", "Revenue by region", {
          dataset: "regions",
          type: "bar",
          x: "region",
          y: ["revenue"],
        }),
        beside: true,
      },
      step(7, "run_js", "Name the region", { code: "({ region: params.region ?? 'every region' })" }),
      step(8, "render_table", "Regions", {
        dataset: "regions",
        columns: [
          { column: "region" },
          { column: "revenue", total: "sum" },
          { column: "buyers", total: "sum" },
        ],
      }),
      {
        text: "## Notes\n\nThese figures are for {{s7.region}}. A buyer in two regions counts once in the total.",
        beside: true,
      },
    ],
  };
  const path = info.outputPath("sales.reckon.json");
  await writeFile(path, JSON.stringify(recipe));
  const id = (await connector.run("report", "import", path)).stdout.trim();
  const page = await chrome.openReport(id);
  await page.setViewportSize({ width: 1366, height: 1150 });
  await finished(page);

  const figures = async (month: number, only = "") => {
    const [row] =
      await ask(`SELECT '€' || ${amount("sum(total)")}, ${count("count(*)")}, '€' || ${amount("avg(total)")}, count(DISTINCT buyer),
      '€' || ${amount("sum(total) FILTER (WHERE refunded)")}, round(avg(late::int) * 100, 1) || '%' ${inMonth(month)} ${only}`);
    return row;
  };
  const cards = page.locator(".cards .cited");
  await expect(cards).toHaveText(await figures(3));
  const [[rise]] = await ask(
    `SELECT round(100 * sum(total) / (SELECT sum(total) ${inMonth(2)}) - 100, 1) ${inMonth(3)}`,
  );
  const [before] = await figures(2);
  await expect(page.locator(".cards .change").first()).toHaveText(`▲ +${rise}% better than ${before}`);
  await expect(page.locator("tfoot td").last()).toHaveText((await figures(3))[3]);
  await expect(page.getByText("These figures are for every region.")).toBeVisible();
  const region = page.getByLabel("Region", { exact: true });
  await expect(region.locator("option")).toHaveText(["All", "East", "North", "South", "West"]);

  const tops = (on) =>
    on
      .locator(".chart-card")
      .evaluateAll((all) => new Set(all.map((one) => one.getBoundingClientRect().top)).size);
  expect(await tops(page)).toBe(1);
  await expectAccessible(page, "dashboard");
  await page.setViewportSize({ width: 390, height: 1400 });
  expect(await tops(page)).toBe(2);
  await expectAccessible(page, "dashboard-phone");

  // The second is picked while the first still runs.
  await region.selectOption("North");
  await region.selectOption("South");
  const south = await figures(3, "AND region = 'South'");
  await expect(cards).toHaveText(south);
  await finished(page);

  const text = await copied(button(page, "Copy answer"));
  expect(text).toContain(`Revenue: ${south[0]} (+`);
  expect(text).toContain("Region: South");
  const mail = await copied(button(page, "Copy answer"), "text/html");
  expect(mail).toMatch(
    new RegExp(`<td style[^>]*><div[^>]*>Revenue</div><div><span style="[^"]*22px[^"]*">${south[0]}<`),
  );
  const { sheets } = await workbook(page);
  expect(sheets["Key figures"][1][0]).toBe(Number(south[0].replace(/[€,]/g, "")));

  const file = info.outputPath("dashboard.html");
  await writeFile(file, await readFile(await (await download(page, "Download HTML")).path()));
  const handed = await page.context().newPage();
  await handed.goto(`file://${file}`);
  await expect(handed.locator(".cards .cited")).toHaveText(south);
  await expect(handed.locator(".byline")).toContainText("Region: South");
  await handed.setViewportSize({ width: 686, height: 1000 });
  await handed.emulateMedia({ media: "print" });
  expect(await tops(handed)).toBe(1);
  await expectAccessible(handed, "dashboard-paper");

  const refused = await connector.run("report", "run", id, "--param", "region=france");
  expect(refused.stderr).toContain('"france" is not one of the choices for Region.');
});
