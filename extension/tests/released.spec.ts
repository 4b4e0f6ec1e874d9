// What a release stored must open whole in every later one. Reckon itself wrote the files in released/, at the commit
// or in the format that they name. One store of each release is put to use, and the others must read as that one does.
import { expect, test } from "./support";
import { EXTENSION_ORIGIN } from "./support/chrome";
import { euros, psql } from "./support/psql";
import {
  engineOf,
  expectAudit,
  holdings,
  holdStill,
  load,
  read,
  released,
  type Source,
} from "./support/released";
import { figures, finished, runFor } from "./support/report";
import { catalogOf, TENANT_SCRIPTS } from "./support/tenants";
import { webhook } from "./support/webhook";

/** All that the user "first" has, but for what differs by chance between the stores of a release: IDs and times of writing. */
async function comparable(connector) {
  const ids: string[] = [];
  const numbered = (id: string) => `id${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`;
  const text = JSON.stringify(await holdings(connector, await connector.token("--user", "first")));
  return JSON.parse(text.replace(/\b[a-z2-7]{16}\b/g, numbered).replace(/2026-12-\d\dT[\d:.]+Z/g, "written"));
}

async function expectSales(page) {
  await finished(page);
  await expect(page.getByText("The 2 orders came to $30.00.")).toBeVisible();
  await expect(page.getByRole("img", { name: /^Bar chart/ })).toBeVisible();
  await runFor(page, "2025-03-15", "2025-04-30");
  await expect(page.getByText("The 2 orders came to $50.00.")).toBeVisible();
}

test("the stores and a recipe from c1ef5c9 open whole and give the same figures", async ({
  databases,
  configure,
  chrome,
}) => {
  const shop = await databases.create("sqlite");
  await shop.sql(read("shop.sql"));
  const upgraded = async (source: Source) => {
    const connector = await configure({ environments: { shop: { connection: shop.url } } });
    await load(connector, databases, "c1ef5c9", source);
    await connector.start();
    expect(await expectAudit(connector, "c1ef5c9", source)).toEqual([]);
    return connector;
  };
  const connector = await upgraded("postgres");
  expect(await comparable(await upgraded("sqlite"))).toEqual(await comparable(connector));

  const panel = await chrome.openPanel();
  await panel.pair(connector, "--user", "first");
  await panel.button("History").click();
  // The report's run was listed here too.
  await expect(panel.page.locator(".history-title")).toHaveText(["What did we sell?", "Paid in all"]);
  await panel.page.getByRole("button", { name: /^What did we sell/ }).click();
  await expect(panel.references).toHaveText(["2", "$30.00"]);
  await panel.recompute();
  await expect(panel.log).toContainText("The 2 orders came to $30.00.As recomputed");

  await panel.button("History").click();
  await panel.page
    .getByRole("button", { name: /^Paid in all/ })
    .first()
    .click();
  await expect(panel.step("s3").locator(".step-value")).toHaveText("40");
  await panel.recompute();
  await expect(panel.step("s8").locator(".step-value")).toHaveText("40");

  await panel.button("Reports").click();
  await panel.page.locator("input[type=file]").setInputFiles(released("c1ef5c9.reckon.json"));
  const reports = panel.page.getByRole("button", { name: /^Sales/ });
  await expect(reports).toHaveCount(2);
  for (const report of await reports.all())
    await expectSales(await chrome.opens("report.html", () => report.click()));
});

const BERLIN = "Europe/Berlin";

/** The titles of the recipes of versions 2, 3 and 4, and what b3fd1b8 printed for each. */
const RECIPES = [
  ["With a reset", "Sales came to €30.75. Left over: nothing."],
  ["With a formatted chart", "Sales came to €30.75."],
  ["With two environments", "Sales came to €30.75. Large bills: 2."],
];

async function shopOf(release: string, databases) {
  const shop = await databases.create("postgres");
  await shop.sql(read(`${release}.shop.sql`));
  return shop;
}

/** A running connector that has upgraded all that b3fd1b8 stored. */
async function upgraded(source: Source, shop, { databases, configure, defer }) {
  const hook = await webhook(defer);
  const connector = await configure({
    webhooks: { finance: { url: hook.url } },
    environments: {
      shop: { connection: shop.url, timezone: BERLIN, currency: "EUR" },
      billing: { connection: shop.url },
    },
  });
  await holdStill(await load(connector, databases, "b3fd1b8", source));
  await connector.start();
  return { hook, connector };
}

test("both stores and the backup from b3fd1b8 read alike, and their answer, definition, share and reports open whole", async ({
  databases,
  configure,
  defer,
  chrome,
}) => {
  const shop = await shopOf("b3fd1b8", databases);
  const opened = async (source: Source) => {
    const { connector } = await upgraded(source, shop, { databases, configure, defer });
    await expectAudit(connector, "b3fd1b8", source);
    expect((await connector.run("definitions", "list")).stdout).toMatch(
      /shop +first +false +A sale counts on the day that it is paid/,
    );
    return { connector, held: await comparable(connector) };
  };
  const { connector, held } = await opened("sqlite");
  expect(held.schedules.schedules).toHaveLength(5);
  for (const source of ["postgres", "backup"] as const)
    expect((await opened(source)).held, source).toEqual(held);

  const panel = await chrome.openPanel();
  await panel.pair(connector, "--user", "first");
  await panel.button("History").click();
  await expect(panel.page.locator(".history-title")).toHaveText(["Is that all?", "What did we sell?"]);
  await panel.page.getByRole("button", { name: /^What did we sell/ }).click();
  // The snippet could read both kinds of time, so the instant names its zone.
  const answer =
    "The 2 sales came to €30.75. The first was opened on Mar 1, 2025 02:00 and paid on Mar 1, 2025 00:30 (Europe/Berlin).";
  for (const text of [answer, "The sandbox started afresh", "Recomputed", "There are 2."])
    await expect(panel.log).toContainText(text);
  await expect(panel.steps).toHaveCount(9);
  await expect(panel.button("Shared with 1")).toBeVisible();
  await panel.recompute();
  await expect(panel.log.locator(".answer").first().getByRole("row")).toHaveText([
    "TotalRegionOpenedPaid",
    "10.25NorthMar 1, 2025 02:00Mar 1, 2025 00:30",
    "20.50SouthMar 20, 2025 23:30Mar 31, 2025 23:30",
  ]);
  await expect(panel.log).toContainText(answer);
  await expect(panel.log.getByRole("img", { name: /North: 10\.25; South: 20\.5/ }).first()).toBeAttached();

  await panel.button("Reports").click();
  for (const [title, text] of RECIPES) {
    const open = () => panel.page.getByRole("button", { name: new RegExp(`^${title}`) }).click();
    const page = await chrome.opens("report.html", open);
    await finished(page);
    await expect(page.getByRole("main")).toContainText(text);
    await page.close();
  }
});

test("each schedule from b3fd1b8 sends the right month, or says why it sends nothing", async ({
  databases,
  configure,
  defer,
}) => {
  const shop = await shopOf("b3fd1b8", databases);
  const { connector, hook } = await upgraded("postgres", shop, { databases, configure, defer });
  await connector.stop();
  await shop.sql(`SET timezone = '${BERLIN}';
    INSERT INTO sales (total, paid) SELECT 100 + n, date_trunc('month', now()) + n * interval '1 day' FROM generate_series(-40, 0) n`);
  const [[month, total, large]] = await psql(
    shop,
    BERLIN,
    `SELECT to_char(min(paid), 'FMMonth YYYY'), ${euros("sum(total)")}, (SELECT count(*) FROM sales WHERE total > 30)
     FROM sales WHERE date_trunc('month', paid) = date_trunc('month', now()) - interval '1 month'`,
  );
  const listed = async () => {
    const { stdout } = await connector.run("schedule", "list", "--json");
    return Object.fromEntries(JSON.parse(stdout).map((schedule) => [schedule.title, schedule]));
  };
  const schedules = await listed();
  const run = async (title: string) => {
    const { code, stdout, stderr } = await connector.run("schedule", "run", schedules[title].id);
    return { code, said: stdout + stderr, sent: hook.texts.splice(0) };
  };
  const delivered = (text: string) => ({ code: 0, sent: [expect.stringContaining(text)] });
  expect(Object.values(schedules).map(({ runs }) => runs.length)).toEqual([1, 1, 1, 1, 1]);

  // Neither has a period of its own, and b3fd1b8 held the second to March for its word "today".
  expect(await run("Monthly sales")).toMatchObject(delivered(`${month} came to ${total}.`));
  expect(await run("For review")).toMatchObject(
    delivered(`${month} came to ${total}. Send corrections today.`),
  );
  expect(await run("Large sales")).toMatchObject(delivered(`Large sales: ${large}.`));
  for (const title of ["Monthly sales", "For review"])
    expect(schedules[title].choices.period).toEqual({ name: "last_month" });
  for (const title of ["Monthly sales", "For review", "Large sales"])
    expect(schedules[title].broken ?? schedules[title].stopped).toBeUndefined();

  // Its text says "In March".
  expect(schedules["Last month"].broken).toContain("March");
  const held = await run("Last month");
  expect(held).toMatchObject({ code: 1, sent: [expect.stringContaining("failed")] });
  expect(held.sent[0]).not.toContain("€");
  expect((await listed())["Last month"].runs[0]).toMatchObject({
    outcome: "failed",
    reason: schedules["Last month"].broken,
  });

  // Its condition was written for Refunds, of which there are none. An edit gave that step's number to Large sales.
  expect(schedules.Refunds.stopped).toMatch(/s1.*Refunds/);
  expect(await run("Refunds")).toEqual({ code: 1, said: expect.stringContaining("stopped"), sent: [] });
});

test("recipes of versions 2, 3 and 4 give b3fd1b8's figures, and run for another month", async ({
  databases,
  configure,
}) => {
  const shop = await shopOf("b3fd1b8", databases);
  const connector = await configure({
    environments: {
      shop: { connection: shop.url, timezone: BERLIN, currency: "EUR" },
      billing: { connection: shop.url },
    },
  });
  for (const [at, [, text]] of RECIPES.entries()) {
    const run = (...flags: string[]) =>
      connector.run("report", "run", released(`b3fd1b8.v${at + 2}.reckon.json`), ...flags);
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining(text) });
    expect(await run("--from", "2025-04-01", "--to", "2025-04-30")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(text.replace("30.75", "40.00")),
    });
  }
});

/** A running connector with a store of format 14. */
async function store14(source: Source, shop, { databases, configure, defer }) {
  const connector = await configure(
    {
      webhooks: { finance: { url: (await webhook(defer)).url } },
      environments: {
        shop: { connection: shop.url, timezone: BERLIN, currency: "EUR" },
        tenants: catalogOf(shop),
      },
    },
    { files: TENANT_SCRIPTS },
  );
  await holdStill(await load(connector, databases, "store14", source));
  await connector.start();
  // The tokens of the store's own pairings, and what the connector that wrote the store answered to each.
  return { connector, ...JSON.parse(read(`store14.${engineOf(source)}.json`)) };
}

test("both stores and the backup of format 14 read as they were written", async ({
  databases,
  configure,
  defer,
}) => {
  const shop = await shopOf("store14", databases);
  for (const source of ["sqlite", "postgres", "backup"] as const) {
    const { connector, tokens, analyst, curator } = await store14(source, shop, {
      databases,
      configure,
      defer,
    });
    await expectAudit(connector, "store14", source);
    expect(await holdings(connector, tokens.analyst), source).toEqual(analyst);
    expect(await holdings(connector, tokens.curator), source).toEqual(curator);

    const as = (user: string, path: string) =>
      fetch(connector.address + path, { headers: { Authorization: `Bearer ${tokens[user]}` } });
    const { id, report } = analyst.kept.runs.find(({ report }) => report);
    const page = await (await as("reader", `/r/${report}/kept/${id}`)).text();
    expect(page).toContain("€43.20");
    expect(page, "only the owner's page says what the check found").not.toContain("deleted_at");
    expect(await (await as("reader", "/v1/reports")).json()).toMatchObject({ code: "reader" });
    expect(await (await as("leaver", "/v1/reports")).text()).toContain("revoked");
    const people = await connector.run("users", "list", "--people", "--json");
    expect(JSON.parse(people.stdout)).toMatchObject([{ name: "leaver", barred: true }]);
  }
});

test("recipes of version 5 give psql's figures from the stored metrics", async ({
  databases,
  configure,
  defer,
  chrome,
}) => {
  const shop = await shopOf("store14", databases);
  const { connector, tokens } = await store14("sqlite", shop, { databases, configure, defer });
  const connection = { address: connector.address, token: tokens.analyst };
  await chrome.control.evaluate((connection) => chrome.storage.local.set({ connection }), connection);
  const page = await chrome.context.newPage();
  const open = async (name: string) => {
    const { code, stdout, stderr } = await connector.run(
      "report",
      "import",
      released(`recipe5.${name}.reckon.json`),
      "--user",
      "analyst",
    );
    expect(code, stderr).toBe(0);
    await page.goto(`${EXTENSION_ORIGIN}/report.html?id=${stdout.trim()}`);
    await finished(page);
  };
  const ask = (sql: string) => psql(shop, BERLIN, sql);
  const orders = (month: string) => `FROM orders WHERE to_char(paid, 'YYYY-MM') = '2025-${month}'`;
  const sales = (month: string) => `${orders(month)} AND deleted_at IS NULL`;
  const total = euros("sum(total)");

  await open("answer");
  const [[revenue, all]] = await ask(`SELECT (SELECT ${total} ${sales("03")}), ${total} ${orders("03")}`);
  await expect(figures(page)).toContainText([revenue, all]);
  await expect(page.locator("[data-mark=approved]").first()).toBeVisible();
  await expect(page.locator("[data-mark=doubtful]").first()).toBeVisible();

  await open("dashboard");
  const expectFigures = async (rows: string) => {
    const [cards] = await ask(`SELECT ${total}, count(*), ${euros("avg(total)")} ${rows}`);
    await expect(page.locator(".cards .cited")).toHaveText(cards);
    const by = (channel: string) => euros(`sum(total) FILTER (WHERE channel = '${channel}')`);
    const pivot = await ask(
      `SELECT region, ${by("Web")}, ${by("Shop")}, ${total} ${rows} GROUP BY 1 ORDER BY sum(total) DESC`,
    );
    await expect(page.locator("tbody tr")).toHaveText(pivot.map((row) => row.join("")));
  };
  await expectFigures(sales("03"));
  const [[before]] = await ask(`SELECT ${total} ${sales("02")}`);
  await expect(page.locator(".cards .change").first()).toContainText(`better than ${before}`);
  await expect(page.getByRole("img", { name: /^Bar chart/ }).first()).toBeVisible();
  await expect(page.getByLabel("Channel", { exact: true }).locator("option")).toHaveText([
    "All",
    "Shop",
    "Web",
  ]);
  const region = page.getByLabel("Region", { exact: true });
  await expect(region.locator("option")).toHaveText(["All", "North", "South"]);
  await region.selectOption("North");
  await expectFigures(`${sales("03")} AND region = 'North'`);
});
