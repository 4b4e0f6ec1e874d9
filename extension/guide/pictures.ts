// Does what docs/guide.md says, with the text of its own code blocks, and takes its pictures.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Child, Database, expect, reckonBinary, test } from "../tests/support";
import { define } from "../tests/support/definitions";
import { repository } from "../tests/support/paths";
import { button, openEditor, previewed, proof, runAgain, save } from "../tests/support/report";
import { ownerOf } from "../tests/support/six-figures";

const guide = readFileSync(join(repository, "docs/guide.md"), "utf8");
const blocks = Array.from(guide.matchAll(/^ *```\w*\n(.*?)\n *```$/gms), ([, text]) => text.trim());
const [, measure, fetchRows, calculate, draw, title, sentence, value, measureOwn] = blocks;

async function picture(page, name: string, width: number, height: number) {
  await page.setViewportSize({ width, height });
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(repository, "docs/guide", `${name}.png`), animations: "disabled" });
}

/** The orders that count, of the months before a date. */
const ordersBefore = (until: string, months: number) => `orders o JOIN customers c ON c.id = o.customer_id
  WHERE deleted_at IS NULL AND NOT is_test AND placed_at >= date(${until}, '-${months} months') AND placed_at < ${until}`;
const thisMonth = "date('now', 'start of month')";

/** The guide's sentence for those orders, by SQL alone. */
async function sentenceFor(shop: Database, months: number, until: string) {
  const orders = ordersBefore(until, months);
  const shipped = await shop.number(`SELECT count(shipped_at) FROM ${orders}`);
  const late = await shop.number(`SELECT count(*) FROM ${orders} AND shipped_at > ship_by`);
  return `${late} of ${shipped} orders shipped late`;
}

test("the guide leads from a question to a saved report", async ({ folder, defer, chrome, serve }) => {
  // With a browser that fails, the demo stays up and prints a code for this one.
  const env = { TMPDIR: folder, RECKON_BROWSER: "false", ANTHROPIC_API_KEY: "", OPENAI_API_KEY: "" };
  const demo = new Child(reckonBinary, ["demo"], { cwd: folder, env });
  defer(() => demo.kill("SIGTERM"));
  const printed = /and pick (.+)\n.*\n.*address (\S+) and the code (\S+)\n/;
  const [, extension, address, code] = await demo.printed("stdout", printed);
  const shop = new Database("sqlite", `sqlite:${join(dirname(extension), "shop.db")}`);
  const panel = await chrome.openPanel();
  await panel.pair({ address, pairingCode: async () => code });
  const enter = (text: string) =>
    panel.turn(() => panel.message.fill(text).then(() => panel.message.press("Enter")));

  await enter(measure);
  const revenue = await shop.number(`SELECT round(sum(total), 2) FROM ${ordersBefore(thisMonth, 1)}`);
  await expect(panel.log).toContainText(
    revenue.toLocaleString("en-US", { style: "currency", currency: "USD" }),
  );
  await expect(panel.button(/^Approved/).first()).toBeVisible();
  await picture(panel.page, "metric", 360, 740);

  await panel.newInvestigation();
  await enter(fetchRows);
  await picture(panel.page, "rows", 360, 740);
  await panel.button("Show rows").click();
  await expect(panel.page.getByRole("dialog").getByRole("cell").first()).toBeVisible();
  await panel.button("Close").click();
  await enter(calculate);
  await enter(draw);
  await expect(panel.chart("s3")).toBeVisible();
  await picture(panel.page, "chart", 360, 740);
  const step = await panel.details("s2");
  await step.getByRole("button", { name: "Edit and run again" }).evaluate((edit) => edit.scrollIntoView());
  await picture(panel.page, "details", 360, 740);

  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("2 of 2 figures match");
  await expect(page.getByLabel("Period")).toHaveValue("last_month");
  await page.getByLabel("Report title").fill(title);
  await button(page, "Add text").click();
  await page.getByRole("textbox", { name: "Text", exact: true }).fill(sentence);
  await button(page, "Done").click();
  await previewed(page);
  await button(page, "Check the figures").click();
  await expect(proof(page)).toContainText("5 of 5 figures match");
  await page.evaluate(() => scrollTo(0, 0));
  await picture(page, "editor", 900, 900);
  await save(page);
  const main = page.getByRole("main");
  await expect(main).toContainText(await sentenceFor(shop, 1, thisMonth));

  await page.getByLabel("Period").selectOption({ label: "Last quarter" });
  await runAgain(page);
  const thisQuarter = `date('now', 'start of month', '-${new Date().getUTCMonth() % 3} months')`;
  await expect(main).toContainText(await sentenceFor(shop, 3, thisQuarter));
  await picture(page, "report", 900, 900);
  await panel.button("Reports").click();
  await expect(panel.page.getByRole("button", { name: /^Late orders in/ })).toBeVisible();

  await panel.button("Definitions").click();
  await panel.button("New metric").click();
  await panel.field("Name").fill("late_shipments");
  await panel.field("About").fill("Orders that left after the promised day");
  await panel.field("Table").selectOption("sales");
  await panel.field("Value").fill(value);
  await panel.button("Try it").click();
  await expect(panel.page.locator(".definition-figure")).toBeVisible();
  await picture(panel.page, "definition", 360, 940);
  await panel.button("Approve").click();
  await expect(panel.page.getByText("late_shipments is approved.")).toBeVisible();
  await panel.newInvestigation();
  await enter(measureOwn);
  const [[most]] = await shop.sql(
    `SELECT count(*) FROM ${ordersBefore(thisMonth, 1)} AND shipped_at > ship_by GROUP BY shipper_id ORDER BY 1 DESC`,
  );
  await expect(panel.log.getByRole("cell").nth(1)).toHaveText(String(most));

  // The README's picture is one of the demo's own reports, as a reader opens it. That takes a connector with a browser.
  const ofDemo = (path: string) => readFileSync(join(repository, "connector/internal/demo", path), "utf8");
  const connector = await serve({ environments: { shop: { connection: shop.url, currency: "USD" } } });
  await define(connector, ofDemo("shop/definitions.toml"));
  const id = await (await ownerOf(connector)).share(JSON.parse(ofDemo("reports/overview.reckon.json")));
  const reader = await chrome.context.newPage();
  await reader.goto(`${connector.address}/r/${id}`);
  await reader.getByLabel("Pairing code").fill(await connector.pairingCode("--reader", "--user", "director"));
  await button(reader, "Pair").click();
  await expect(reader.locator("picture")).toHaveCount(2);
  await picture(reader, "../page", 1180, 810);
});
