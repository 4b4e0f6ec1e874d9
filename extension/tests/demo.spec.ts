import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { call, expect, lateness, query, reckonBinary, run, test } from "./support";
import { expectAccessible } from "./support/axe";
import { byHand, elsewhere } from "./support/demo";

/** The orders that count, by SQL alone. */
const COUNTING =
  "(SELECT o.* FROM orders o JOIN customers c ON c.id = customer_id WHERE deleted_at IS NULL AND NOT is_test)";

test("with no display, the demo prints SQL's figures and leaves only a screenshot", async ({
  folder,
  defer,
}) => {
  const { code, stdout, stderr } = await run(reckonBinary, ["demo"], await elsewhere(folder));

  expect(code, stderr).toBe(0);
  expect((await readdir(folder, { recursive: true })).sort()).toEqual(["reckon-demo.png", "t"]);
  const picture = await readFile(join(folder, "reckon-demo.png"));
  expect([picture.toString("latin1", 1, 4), picture.readUInt32BE(16)]).toEqual(["PNG", 720]);

  // That run's database is gone, but every run's has the same figures.
  const { shop } = await byHand(join(folder, "t"), defer);
  const { late, medianHours } = await lateness(shop, COUNTING);
  expect(late).toBe(138);
  const figures = { late, total: 900, median_delay_days: Number((medianHours / 24).toFixed(1)) };
  expect(stdout).toContain(JSON.stringify(figures));
});

test("--headless works while the usual port is taken", async ({ folder, defer }) => {
  // If this fails to listen, then something else has the port, which will do.
  const squatter = createServer().on("error", () => {});
  squatter.listen(7411, "127.0.0.1");
  defer(() => squatter.close());
  const options = await elsewhere(folder, { DISPLAY: "unused" });

  const { code, stdout, stderr } = await run(
    reckonBinary,
    ["demo", "--headless", "--screenshot", "p.png"],
    options,
  );

  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/Connector +http:\/\/127\.0\.0\.1:(?!7411\n)/);
  expect(await readdir(folder)).toContain("p.png");
});

test("--headless fails, and says what to do, when the browser will not start", async ({ folder }) => {
  const options = await elsewhere(folder, { RECKON_BROWSER: "false" });
  const { code, stdout } = await run(reckonBinary, ["demo", "--headless"], options);
  expect(code).toBe(1);
  expect(stdout).toContain("Load unpacked");
  expect(await readdir(folder, { recursive: true })).toEqual(["t"]);
});

test("the steps to follow by hand lead to a chat that uses the environment's key", async ({
  folder,
  defer,
  chrome,
  model,
}) => {
  const { base_url: OPENAI_BASE_URL, api_key: OPENAI_API_KEY } = model.agent();
  const { demo, extension, address, code, shop } = await byHand(folder, defer, {
    OPENAI_BASE_URL,
    OPENAI_API_KEY,
  });
  expect(await readdir(extension)).toContain("manifest.json");
  const panel = await chrome.openPanel();
  await panel.pair({ address, pairingCode: async () => code });
  model.script(query("SELECT count(*) AS n FROM sales"), "There are {{s1.rows[0].n}}.");
  await panel.send("How many orders?");
  await expect(panel.references).toHaveText(["900"]);

  // The guide's first question takes one request.
  await panel.newInvestigation();
  model.script([
    call("measure", { metrics: ["revenue"], by: ["segment"], period: { name: "last_month" }, total: true }),
    call("answer", { text: "Revenue was {{s1.totals[0].revenue}}." }),
  ]);
  await panel.send("What was last month's revenue, by kind of customer?");
  const revenue = await shop.number(`SELECT round(sum(total), 2) FROM ${COUNTING}
    WHERE placed_at >= date('now', 'start of month', '-1 month') AND placed_at < date('now', 'start of month')`);
  await expect(panel.references).toHaveText([
    revenue.toLocaleString("en-US", { style: "currency", currency: "USD" }),
  ]);
  expect(model.requests).toHaveLength(2 + 1);

  await demo.kill("SIGINT");
  expect(await demo.exited).toBe(0);
  expect(demo.stdout + demo.stderr).not.toContain(OPENAI_API_KEY);
  expect(await readdir(folder, { recursive: true })).toEqual(["t"]);
});

test("the demo's reports run, and give SQL's figures", async ({ folder, defer, chrome }) => {
  const { extension, address, code, shop } = await byHand(folder, defer);
  const panel = await chrome.openPanel();
  await panel.pair({ address, pairingCode: async () => code });
  await panel.button("Reports").click();
  const recent = (column) =>
    `${column} >= date('now', 'start of month', '-12 months') AND ${column} < date('now', 'start of month')`;
  const quarter = `'now', 'start of month', '-${new Date().getUTCMonth() % 3} months'`;
  const lastQuarter = `placed_at >= date(${quarter}, '-3 months') AND placed_at < date(${quarter})`;
  const firstFigures = {
    "Late payments": `count(*) FROM ${COUNTING} WHERE settled_at > due_at AND ${recent("due_at")}`,
    "Late shipments": `count(*) FROM ${COUNTING} WHERE shipped_at > ship_by AND ${recent("placed_at")}`,
    "Sales by month and product": `round(sum(total), 2) FROM ${COUNTING} WHERE ${recent("placed_at")}`,
    "The shop": `round(sum(total), 2) FROM ${COUNTING} WHERE ${lastQuarter}`,
  };

  for (const [title, sql] of Object.entries(firstFigures)) {
    await panel.page.getByRole("button", { name: title }).click();
    const page = await chrome.page("report.html");
    await expect(page.locator("time")).toBeVisible();
    await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false");
    await expect(page.locator('[data-broken], [data-step]:not([data-outcome="ok"])')).toHaveCount(0);
    const figure = await page.locator(".cited").first().textContent();
    expect(Number(figure.replace(/[$,]/g, ""))).toBe(await shop.number(`SELECT ${sql}`));
    await expectAccessible(page, title.toLowerCase().replaceAll(" ", "-"));
    await page.close();
  }

  await panel.page.getByRole("button", { name: "Bank reconciliation" }).click();
  const page = await chrome.page("report.html");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page
    .getByRole("dialog")
    .locator("[type=file]")
    .setInputFiles(join(dirname(extension), "Bank statement.csv"));
  await page.getByRole("button", { name: "Use this file" }).click();
  const settled = await shop.number(`SELECT count(settled_at) FROM ${COUNTING}`);
  await expect(page.getByRole("main")).toContainText(
    `has ${settled + 1} lines. Differences from the books: 4.`,
  );
  await expect(page.getByRole("row", { name: "Account fee" })).toContainText("$35.00");
  await expectAccessible(page, "bank-reconciliation");
});
