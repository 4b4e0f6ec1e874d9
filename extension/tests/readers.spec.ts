// connector/internal/app/readers_test.go has the refusals, tenants and turns.
import { chromium } from "@playwright/test";
import { expect } from "./support";
import { expectAccessible } from "./support/axe";
import { findChromium } from "./support/chrome";
import { recipeOf } from "./support/headless";
import { test } from "./support/mailbox";
import { IdentityProvider } from "./support/provider";
import { psql } from "./support/psql";
import { FIGURES, ownerOf, sixFigures } from "./support/six-figures";
import { webhook } from "./support/webhook";

test("a reader with no extension signs in, and changes the period and a filter", async ({
  databases,
  serve,
  mailbox,
  chrome,
  defer,
}) => {
  test.slow();
  const [provider, database, hook] = [
    new IdentityProvider(),
    await databases.create("postgres"),
    await webhook(defer),
  ];
  await Promise.all([provider.listen(), database.seedOrders(6000)]);
  defer(() => provider.close());
  provider.accounts.director = { email: "director@example.com", email_verified: true, groups: ["staff"] };
  await database.sql("UPDATE orders SET placed_at = current_date - id % 900");
  const shop = { connection: database.url, currency: "EUR" };
  const connector = await serve({
    environments: { shop },
    sso: provider.sso([{ name: "staff", environments: ["shop"], reader: true }]),
    mail: mailbox.config,
    webhooks: { team: { url: hook.url } },
  });
  // Another name than the provider's, so that each return from it is a link from another site.
  const address = connector.address.replace("127.0.0.1", "localhost");
  provider.allow(address);
  const owner = await ownerOf(connector);
  const id = await owner.share(await sixFigures(connector, "last_month"));

  const browser = await chromium.launch({ executablePath: findChromium() });
  defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  const hosts = new Set<string>();
  page.on("request", (request) => hosts.add(new URL(request.url()).origin));
  const look = async (screen: string) => {
    await page.setViewportSize({ width: 1360, height: 900 });
    await expectAccessible(page, `readers-${screen}-wide`);
    await page.setViewportSize({ width: 390, height: 844 });
    await expectAccessible(page, `readers-${screen}`);
  };
  const apply = () =>
    Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Apply" }).click()]);
  const expectFigures = async (where: string, locale = "en-US") => {
    const values = Object.values(FIGURES).map(([value]) => `round(${value}, 2)`);
    const [row] = await psql(database, "UTC", `SELECT ${values} FROM orders WHERE ${where}`);
    const texts = Object.values(FIGURES).map(([, format], at) =>
      Number(row[at]).toLocaleString(
        locale,
        format === "money" ? { style: "currency", currency: "EUR" } : {},
      ),
    );
    await expect(page.locator(".cards .cited")).toHaveText(texts);
  };
  const last = (unit: string) =>
    `date_trunc('${unit}', placed_at) = date_trunc('${unit}', date_trunc('${unit}', now()) - interval '1 day')`;

  await test.step("a link leads through the provider to its report", async () => {
    await page.goto(`${address}/open/reports/${id}`);
    await expect(page.getByRole("heading")).toHaveText("Sign in to Reckon");
    await look("sign-in");
    await page.getByRole("link", { name: "Sign in" }).click();
    await page.getByLabel("Account").fill("director");
    const returned = page.waitForRequest(/sign-in\/finish/);
    await page.getByRole("button").click();
    await expectFigures(last("month"));
    expect(page.url()).toBe(`${address}/r/${id}`);
    await expect(page.locator("picture")).toHaveCount(2);
    await look("report");
    expect(await page.evaluate(() => [document.cookie, document.scripts.length])).toEqual(["", 0]);
    const elsewhere = await fetch((await returned).url());
    expect([elsewhere.status, await elsewhere.text()]).toEqual([
      401,
      expect.stringContaining("not begun in this browser"),
    ]);
  });

  await test.step("the form changes the filter and the period", async () => {
    hosts.clear();
    await expect(page.locator("[name=shipper] option")).toHaveText(["All", "Air", "Rail", "Road"]);
    await expect(page.getByLabel("First day")).toBeHidden();
    await page.locator("[name=shipper]").selectOption("Rail");
    await page.locator("[name=period]").selectOption("Last quarter");
    await apply();
    await expectFigures(`shipper = 'Rail' AND ${last("quarter")}`);
    expect(page.url()).toBe(`${address}/r/${id}?period=last_quarter&shipper=Rail`);

    const [[from, to]] = await psql(database, "UTC", "SELECT current_date - 50, current_date - 10");
    await page.locator("[name=period]").selectOption("Custom dates");
    await page.getByLabel("First day").fill(to);
    await page.getByLabel("Last day").fill(from);
    await apply();
    await expect(page.getByRole("alert")).toContainText("Swap the two");
    await look("refused");
    await page.getByLabel("First day").fill(from);
    await page.getByLabel("Last day").fill(to);
    await apply();
    await expectFigures(`shipper = 'Rail' AND placed_at::date BETWEEN '${from}' AND '${to}'`);
    expect([...hosts]).toEqual([address]);
  });

  await test.step("in German, with a year that starts in April, mail links to its run", async () => {
    const german = { ...shop, locale: "de-DE", fiscal_year_start: 4 };
    connector.configure({ public_url: address, environments: { shop: german } });
    expect((await connector.run("reload")).stderr).not.toContain("error");
    await page.reload();
    await page.locator("[name=period]").selectOption("Last fiscal year");
    await apply();
    const year =
      "extract(year FROM placed_at - interval '3 months') = extract(year FROM now() - interval '15 months')";
    await expectFigures(`shipper = 'Rail' AND ${year}`, "de-DE");

    const flags = ["--period", "last_fiscal_year", "--param", "shipper=Air", "--webhook", "team", "--keep"];
    const { mail } = await mailbox.deliver(connector, id, ...flags);
    const [, link] = /Open this report: (\S+)/.exec(mail.text);
    expect(link).toMatch(/\?from=\d+-04-01&shipper=Air&to=\d+-03-31$/);
    expect(hook.texts[0]).toContain(`\`\`\`\n\nOpen this report: ${link}`);
    await page.goto(`${provider.issuer}/interaction`);
    await page.evaluate((html) => document.body.setHTMLUnsafe(html), mail.html);
    await page.getByRole("link", { name: "Open this report" }).click();
    await expectFigures(`shipper = 'Air' AND ${year}`, "de-DE");
    await look("german");

    const live = await page.locator(".cards .cited").allTextContents();
    await page.getByRole("link", { name: "Kept runs (1)" }).click();
    await page.getByRole("link", { name: "Shipper: Air" }).click();
    await expect(page.frameLocator("iframe").locator(".cards .cited")).toHaveText(live);
  });

  await test.step("a failure is plain, and signing out ends it all", async () => {
    await owner.share(recipeOf("Returns", ["query", { sql: "SELECT hidden_words FROM orders" }]));
    await page.getByRole("link", { name: "All reports" }).click();
    await look("list");
    await page.getByRole("link", { name: "Returns" }).click();
    await expect(page.getByRole("main")).toContainText("This run failed");
    await look("failed");
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.goto(`${address}/r/${id}`);
    await expect(page.getByRole("heading")).toHaveText("Sign in to Reckon");
  });

  await test.step("a run that was kept with its SQL opens without it, and the panel sends a reader here", async () => {
    const panel = await chrome.openPanel();
    await panel.pair(connector, "--user", "auditor");
    const report = await chrome.openReport(id);
    await report.getByLabel(/SQL/).check();
    await report.getByRole("button", { name: "Keep this run" }).click();
    await report.getByRole("button", { name: "Keep", exact: true }).click();
    await expect(report.getByText("2 kept runs")).toBeVisible();

    await connector.run("users", "set", "auditor", "--reader");
    await panel.page.reload();
    await expect(panel.page.getByRole("link", { name: "Open reports" })).toHaveAttribute("href", /\/r$/);
    await expectAccessible(panel.page, "readers-panel");

    await page.getByLabel("Pairing code").fill(await connector.pairingCode("--reader", "--user", "auditor"));
    await page.getByRole("button", { name: "Pair" }).click();
    await page.getByRole("link", { name: "Kept runs (2)" }).click();
    await page.getByRole("link", { name: "Kept by auditor" }).click();
    const kept = page.frameLocator("iframe").getByRole("main");
    await expect(kept).toContainText("Key figures");
    await expect(kept).not.toContainText("SELECT");
  });
});

test("the sign-in page gives the provider's reason for a refusal, as text", async ({
  serve,
  databases,
  defer,
}) => {
  const provider = new IdentityProvider();
  await provider.listen();
  defer(() => provider.close());
  const { address } = await serve({
    environments: { shop: { connection: (await databases.create("sqlite")).url } },
    sso: provider.sso([{ name: "staff", environments: ["shop"], reader: true }]),
  });
  const begun = await fetch(`${address}/r/sign-in/start`, { redirect: "manual" });
  const state = new URL(begun.headers.get("Location")).searchParams.get("state");
  const answer = new URLSearchParams({
    state,
    error: "invalid_scope",
    error_description: "Invalid scopes: <b>groups",
  });
  const [Cookie] = begun.headers.getSetCookie()[0].split(";");
  const page = await fetch(`${address}/r/sign-in/finish?${answer}`, { headers: { Cookie } });
  expect(await page.text()).toContain("did not sign you in (Invalid scopes: &lt;b&gt;groups)");
});
