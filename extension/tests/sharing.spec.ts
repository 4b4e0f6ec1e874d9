import { expect, Panel, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";

test("a colleague opens a link, runs the investigation and continues in a copy, until it is unshared", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const database = await databases.create("sqlite");
  await database.seedOrders(30);
  const shop = { connection: database.url, privacy: "sealed" };
  const connector = await serve({ agent: model.agent(), environments: { shop, other: shop } });
  const [analyst, auditor, narrowed] = [
    await connector.token("--user", "analyst", "--env", "shop"),
    await connector.token("--user", "auditor"),
    await connector.token("--user", "auditor", "--env", "other"),
  ];
  const become = (token) =>
    chrome.control.evaluate((connection) => chrome.storage.local.set({ connection }), {
      address: connector.address,
      token,
    });
  async function follow(link) {
    const page = await chrome.context.newPage();
    await page.setContent(`<a href="${link}">Have a look</a>`);
    await page.getByRole("link").click();
    await page.waitForURL(({ pathname }) => /^\/(sidepanel|report).html$/.test(pathname));
    return new Panel(page);
  }

  await become(analyst);
  const owner = await chrome.openPanel();
  model.script(
    query("SELECT id FROM orders", "orders"),
    runJS("({ n: orders.length })"),
    "Of {{s1.row_count}}, I count {{s2.n}}.",
  );
  await owner.send("Count the orders");
  await owner.button("Share").click();
  await owner.field("Colleague").fill("nobody");
  await owner.field("Colleague").press("Enter");
  await expect(owner.page.getByRole("alert")).toContainText("No colleague named");
  await owner.field("Colleague").fill("");
  await expect(owner.field("Colleagues with access")).toHaveText("auditor");
  await owner.button("auditor").click();
  await expectAccessible(owner.page, "share-pick");
  await owner.page.getByRole("dialog").getByRole("button", { name: "Share" }).click();
  // The second click of a double click, on whatever has come under the pointer.
  await owner.button("Stop sharing").dispatchEvent("click", { detail: 2 });
  await expect(owner.field("Shared with")).toContainText("auditor");
  await expectAccessible(owner.page, "share");
  const link = await copied(owner.button("Copy link"));
  await owner.button("Close").click();
  await expect(owner.button("Shared with 1")).toBeVisible();

  await become(auditor);
  await expect(owner.button("History")).toHaveAttribute("aria-description", "1 newly shared with you");
  await owner.button("History").click();
  await owner.button("Shared with you").click();
  await expect(owner.field("Investigations")).toContainText("New ·");
  await expectAccessible(owner.page, "history-unread");

  await become(narrowed);
  const colleague = await follow(link);
  await expect(colleague.page.getByRole("alert")).toContainText("not be shared with you");
  await become(auditor);
  await expect(colleague.references).toHaveText(["30", "not stored"]);
  await expect(colleague.message.or(colleague.button("Recompute"))).toHaveCount(0);
  await expect(colleague.button("History")).not.toHaveAttribute("aria-description");
  await expectAccessible(colleague.page, "shared-wide");
  await database.sql("DELETE FROM orders WHERE id > 20");
  await colleague.turn(() => colleague.button("Run").click());
  await expect(colleague.references).toHaveText(["20", "20"]);
  await colleague.turn(() => colleague.button("Run").click());
  await expect(colleague.steps, "each run starts from the original").toHaveCount(4);
  await colleague.button("Continue in a copy").click();
  model.script(runJS("({ last: orders.at(-1).id })"), "It is {{s5.last}}.");
  await colleague.send("Which is the last?");
  await expect(colleague.references.last()).toHaveText("20");
  await colleague.close();

  // The docked panel has followed the change of pairing, so it is now the colleague's too.
  const docked = owner;
  await docked.button("History").click();
  await docked.button("Shared with you").click();
  await expect(docked.field("Investigations")).toContainText("from analyst");
  await expectAccessible(docked.page, "history-shared");
  await docked.field("Investigations").getByRole("button").click();
  await expect(docked.references).toHaveText(["30", "not stored"]);
  await expectAccessible(docked.page, "shared");

  await become(analyst);
  await owner.button("Count the orders").click();
  await owner.button("Shared with 1").click();
  await owner.button("Stop sharing").click();
  await expect(owner.field("Shared with")).toHaveCount(0);
  await become(auditor);
  const later = await follow(link);
  await expect(later.page.getByRole("alert")).toContainText("not be shared with you");
  await later.button("Count the orders").click();
  await expect(later.log).toContainText("Which is the last?");

  const report = await chrome.opens("report.html", () => later.button("Save as report").click());
  await report.getByRole("button", { name: "Save report" }).click();
  await report.getByRole("button", { name: "Share", exact: true }).click();
  await report.getByRole("button", { name: "Share report" }).dblclick({ delay: 150 });
  const reportLink = await copied(report.getByRole("button", { name: "Copy link" }));
  await become(analyst);
  const { page } = await follow(reportLink);
  await expect(page.getByText("Shared by auditor")).toBeVisible();
  await expect(page.locator("[data-reference]").first()).toHaveText("20");
  await expectAccessible(page, "report-link");

  // With no extension to find, the link's page says what is needed.
  await page.addInitScript(() => {
    window.fetch = () => Promise.reject(new TypeError("Failed to fetch"));
  });
  await page.goto(link);
  await expect(page.getByRole("heading")).toHaveText("This link opens in Reckon");
});
