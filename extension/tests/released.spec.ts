// What a release stored must open whole in every later one. The files in released/ were written by the commit that they name.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Database, expect, test } from "./support";
import { euros, psql } from "./support/psql";
import { finished, runFor } from "./support/report";
import { webhook } from "./support/webhook";

const released = (name: string) => join(import.meta.dirname, "released", name);
const read = (name: string) => readFileSync(released(name), "utf8");

async function expectSales(page) {
  await finished(page);
  await expect(page.getByText("The 2 orders came to $30.00.")).toBeVisible();
  await expect(page.getByRole("img", { name: /^Bar chart/ })).toBeVisible();
  await runFor(page, "2025-03-15", "2025-04-30");
  await expect(page.getByText("The 2 orders came to $50.00.")).toBeVisible();
}

for (const engine of ["sqlite", "postgres"]) {
  test(`a ${engine} store and a recipe from c1ef5c9 open whole and give the same figures`, async ({
    databases,
    serve,
    chrome,
    folder,
  }) => {
    const shop = await databases.create("sqlite");
    await shop.sql(read("shop.sql"));
    const data_dir = join(folder, "data");
    mkdirSync(data_dir);
    const store =
      engine === "sqlite"
        ? new Database(engine, `sqlite://${data_dir}/reckon.db`)
        : await databases.create(engine);
    const dump = read(`c1ef5c9.${engine}.sql`);
    await store.sql(dump);
    const connector = await serve({
      data_dir,
      store: engine === "sqlite" ? undefined : store.url,
      environments: { shop: { connection: shop.url } },
    });
    expect(await connector.audit()).toHaveLength(dump.match(/^INSERT INTO \S*audit\b/gm).length);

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
}

const BERLIN = "Europe/Berlin";

/** The titles of the recipes of versions 2, 3 and 4, and what b3fd1b8 printed for each. */
const RECIPES = [
  ["With a reset", "Sales came to €30.75. Left over: nothing."],
  ["With a formatted chart", "Sales came to €30.75."],
  ["With two environments", "Sales came to €30.75. Large bills: 2."],
];

/** A stopped connector that has upgraded all that b3fd1b8 stored, from either kind of store or from its backup. */
async function upgraded(source: string, { databases, configure, folder, defer }) {
  const shop = await databases.create("postgres");
  await shop.sql(read("b3fd1b8.shop.sql"));
  const hook = await webhook(defer);
  const data_dir = join(folder, "data");
  mkdirSync(data_dir);
  const store =
    source === "postgres"
      ? await databases.create(source)
      : new Database("sqlite", `sqlite://${data_dir}/reckon.db`);
  const connector = await configure({
    data_dir,
    store: source === "postgres" ? store.url : undefined,
    webhooks: { finance: { url: hook.url } },
    environments: {
      shop: { connection: shop.url, timezone: BERLIN, currency: "EUR" },
      billing: { connection: shop.url },
    },
  });
  if (source === "backup") {
    const backup = join(folder, "backup.db");
    writeFileSync(backup, gunzipSync(readFileSync(released("b3fd1b8.backup.db.gz"))));
    const { code, stderr } = await connector.run("restore", backup, "--with-pairings");
    expect(code, stderr).toBe(0);
  } else await store.sql(read(`b3fd1b8.${source}.sql`));
  // The schedules have long been due, and must run only when a test asks.
  await store.sql(`UPDATE schedules SET next_at = ${Date.UTC(2100, 0) * 1000}`);
  // Their owner's pairing would otherwise have ended for want of use.
  await store.sql(`UPDATE browsers SET last_seen_at = ${Date.now() * 1000}`);
  // Only the service upgrades a store.
  await connector.start();
  await connector.stop();
  return { shop, hook, connector };
}

for (const source of ["sqlite", "postgres", "backup"]) {
  test(`${source} from b3fd1b8: its answer, definition, share and reports open whole`, async ({
    databases,
    configure,
    folder,
    defer,
    chrome,
  }) => {
    const { connector } = await upgraded(source, { databases, configure, folder, defer });
    const stored = read(`b3fd1b8.${source === "postgres" ? source : "sqlite"}.sql`);
    const written = (await connector.audit()).filter(({ at }) => at < "2026-12-31T19:45");
    expect(written).toHaveLength(stored.match(/^INSERT INTO \S*audit\b/gm).length);
    expect((await connector.run("definitions", "list")).stdout).toMatch(
      /shop +first +false +A sale counts on the day that it is paid/,
    );

    await connector.start();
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

  test(`${source} from b3fd1b8: each schedule sends the right month, or says why it sends nothing`, async ({
    databases,
    configure,
    folder,
    defer,
  }) => {
    const { connector, shop, hook } = await upgraded(source, { databases, configure, folder, defer });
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
}

test("recipes of versions 2, 3 and 4 give b3fd1b8's figures, and run for another month", async ({
  databases,
  configure,
}) => {
  const shop = await databases.create("postgres");
  await shop.sql(read("b3fd1b8.shop.sql"));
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
