// From an empty editor to a reader's phone, with no SQL typed. Figures are held to psql's.
import { chromium } from "@playwright/test";
import { atScale, expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { findChromium } from "./support/chrome";
import { buildDashboard, CARDS, saveAndShare, seedDashboard } from "./support/dashboard";
import { IdentityProvider } from "./support/provider";
import { psql } from "./support/psql";

const companies = [
  { locale: "en-US", fiscal_year_start: 1, period: "Last year" },
  { locale: "de-DE", fiscal_year_start: 4, period: "Last fiscal year" },
];

for (const { period, ...calendar } of atScale(companies.slice(1), companies)) {
  const { locale, fiscal_year_start } = calendar;
  test(`in ${locale}, a page is built, shared, and read on a phone with no extension`, async ({
    databases,
    serve,
    chrome,
    defer,
  }) => {
    test.slow();
    const [provider, database] = [new IdentityProvider(), await databases.create("postgres")];
    await provider.listen();
    defer(() => provider.close());
    provider.accounts.director = { email: "director@example.com", email_verified: true, groups: ["staff"] };
    const connector = await serve({
      environments: { shop: { connection: database.url, currency: "EUR", ...calendar } },
      sso: provider.sso([{ name: "staff", environments: ["shop"], reader: true }]),
    });
    provider.allow(connector.address);
    await seedDashboard({ database, connector });
    const panel = await chrome.openPanel();
    await panel.pair(connector);
    const id = await saveAndShare(await buildDashboard(panel, chrome));

    const browser = await chromium.launch({ executablePath: findChromium() });
    defer(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
    const money = (value) => Number(value).toLocaleString(locale, { style: "currency", currency: "EUR" });
    async function expectFigures(now: string, before: string, region = "true") {
      const ask = (select: string, days = now, rest = "") =>
        psql(
          database,
          "UTC",
          `SELECT ${select} FROM sold WHERE NOT deleted AND ${region} AND ${days} ${rest}`,
        );
      const cards = async (days: string) => {
        const values = Object.values(CARDS);
        const [row] = await ask(values.map((value) => `round(${value}, 2)`).join(), days);
        return row.map((cell, at) =>
          /^count/.test(values[at]) ? Number(cell).toLocaleString(locale) : money(cell),
        );
      };
      const [figures, earlier] = [await cards(now), await cards(before)];
      await expect(page.locator(".cards .value")).toHaveText(figures);
      await expect(page.locator(".cards .change")).toContainText(
        earlier.map((figure, at) => (figure === figures[at] ? "No change" : figure)),
      );
      const described = (type: RegExp) => page.getByRole("img", { name: type }).getAttribute("alt");
      for (const [channel, amount] of await ask("channel, sum(total)", now, "GROUP BY 1"))
        expect(await described(/^Bar chart/)).toContain(`${channel}: ${money(amount)}`);
      const [[best]] = await ask("sum(total)", now, "GROUP BY day ORDER BY 1 DESC");
      expect(await described(/^Line chart/)).toContain(money(best));
    }
    const monthsAgo = (n) =>
      `date_trunc('month', day) = date_trunc('month', current_date - interval '${n} month')`;
    const year = (day) => `extract(year FROM ${day} - interval '${fiscal_year_start - 1} months')`;
    const yearsAgo = (n) => `${year("day")} = ${year("current_date")} - ${n}`;

    await page.goto(`${connector.address}/open/reports/${id}`);
    await page.getByRole("link", { name: "Sign in" }).click();
    await page.getByLabel("Account").fill("director");
    await page.getByRole("button").click();
    await expectFigures(monthsAgo(1), monthsAgo(2));
    await expectAccessible(page, `director-${locale}`);

    await page.locator("[name=region]").selectOption("North");
    await page.locator("[name=period]").selectOption(period);
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Apply" }).click()]);
    await expectFigures(yearsAgo(1), yearsAgo(2), "region = 'North'");
    await page.setViewportSize({ width: 1360, height: 900 });
    await expectAccessible(page, `director-${locale}-wide`);
  });
}
