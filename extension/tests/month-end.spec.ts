import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, output, test, textUnder } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { monthEndFigures, monthEndScript } from "./support/month-end";
import { button, download, openEditor, save } from "./support/report";
import { demoShop } from "./support/shop";
import { workbook } from "./support/workbook";

const tablesIn = (place) =>
  place
    .locator("table:visible")
    .evaluateAll((all) =>
      all.map(({ rows }) => [...rows].map(({ cells }) => [...cells].map((cell) => cell.textContent))),
    );
const squeezed = (text) => text.replace(/\s+/g, " ");

for (const privacy of ["summaries", "sealed"]) {
  test(`a month-end pack has SQL's figures wherever it goes, under ${privacy}`, async ({
    serve,
    model,
    chrome,
    folder,
  }) => {
    const shop = await demoShop(folder);
    const expected = await monthEndFigures(shop);
    const environment = { connection: shop.url, currency: "USD", privacy };
    const connector = await serve({ agent: model.agent("openai"), environments: { shop: environment } });
    const panel = await chrome.openPanel();
    await panel.pair(connector);
    model.script(...monthEndScript);
    await panel.send("Make the month-end pack.");

    async function expectPack(place) {
      await expect(place).toContainText(expected.sentence);
      await expect.poll(() => tablesIn(place)).toEqual(expected.tables);
      const pictures = place.locator("figure img:not(.on-paper)");
      await expect(pictures).toHaveCount(2);
      for (const picture of await pictures.all()) await picture.evaluate((image) => image.decode());
      for (const [at, figures] of expected.charts.entries())
        for (const figure of figures) expect(await pictures.nth(at).getAttribute("alt")).toContain(figure);
    }
    const expectLines = (text) => {
      for (const line of [[expected.sentence], ...expected.tables.flat()])
        expect(squeezed(text)).toContain(line.join(" ").trim());
    };

    expect(expected.months).toHaveLength(1 + 12 + 1);
    await expectPack(panel.log);
    expect(model.requests).toHaveLength(2);

    // Under summaries the same search finds the total and the sample's segments.
    const kept = model.received + textUnder(connector.dataDir);
    const amounts = [expected.months, expected.pivot]
      .flat(2)
      .filter((cell) => typeof cell === "number" && cell > 1000 && !Number.isInteger(cell));
    for (const values of [amounts, expected.pivot[0].slice(1, -1)]) {
      const found = values.filter((value) => kept.includes(String(value)));
      expect(found.length > 0, found.join()).toBe(privacy !== "sealed");
    }

    if (privacy === "sealed") {
      const reopened = await chrome.reopen(panel);
      await expect(reopened.log.locator("table:visible")).toHaveCount(0);
      await reopened.button("Download Excel").click();
      await expect(reopened.page.getByRole("alert")).toContainText("Press Recompute first");
      await reopened.recompute();
      await expectPack(reopened.log.locator(".answer"));
      expect((await workbook(reopened.page)).sheets["Revenue by quarter and segment"]).toEqual(
        expected.pivot,
      );
      return;
    }

    await panel.page.setViewportSize({ width: 360, height: 1900 });
    await expectAccessible(panel.page, "month-end");
    const elsewhere = await chrome.context.newPage();

    await test.step("on the clipboard", async () => {
      const text = await copied(panel.button("Copy answer"));
      expectLines(text);
      // On most days of a month, the pack starts by saying that the month is not over.
      expect(text.replace(/placed_at runs from [^\n]*\n\n/, "")).toMatch(
        /^Month-end pack\n\nThe shop took \$.*\n\nFigures as of .+ · Database: shop$/s,
      );
      await elsewhere.setContent(await copied(panel.button("Copied"), "text/html"));
      await expectPack(elsewhere.locator("body"));
      await expect(elsewhere.locator("td").nth(2)).toHaveCSS("text-align", "right");
    });

    await test.step("in the workbook", async () => {
      const { sheets, xml } = await workbook(panel.page);
      const close = (cell) =>
        typeof cell === "number" && Math.abs(cell) < 10 ? expect.closeTo(cell, 12) : cell;
      expect(sheets["Revenue by month"]).toEqual(expected.months.map((row) => row.map(close)));
      expect(sheets["Revenue by quarter and segment"]).toEqual(expected.pivot);
      expect(sheets.About).toEqual(
        expect.arrayContaining([
          ["Database", "shop"],
          ["Figures as of", expect.stringMatching(/ \d{4}, .* UTC$/)],
        ]),
      );
      expect(JSON.stringify(sheets)).not.toContain("SELECT");
      expect(xml("styles").replaceAll("&quot;", '"')).toContain('"$"#,##0.00');
    });

    await test.step("as a page, with SQL only when asked for", async () => {
      const path = join(folder, "pack.html");
      await (await download(panel.page, "Download HTML")).saveAs(path);
      await elsewhere.goto(pathToFileURL(path).href);
      await expect(elsewhere).toHaveTitle("Month-end pack");
      await expectPack(elsewhere.getByRole("main"));
      await expect(elsewhere.locator("script, button, a")).toHaveCount(0);
      await elsewhere.setViewportSize({ width: 1000, height: 1900 });
      await expectAccessible(elsewhere, "month-end-page");
      expect(await readFile(path, "utf8")).not.toContain("customer_id");
      await panel.more();
      await panel.field("Include SQL").check();
      expect(await readFile(await (await download(panel.page, "Download HTML")).path(), "utf8")).toContain(
        "customer_id",
      );
      await panel.more();
      await panel.field("Include SQL").uncheck();
    });

    await test.step("in print", async () => {
      // Chrome makes no PDF for a test while its own dialog is open.
      await chrome.context.addInitScript("globalThis.print = () => { globalThis.printed = true }");
      await panel.more();
      const printing = await chrome.opens("print.html", () => panel.button("Print").click());
      await expectPack(printing.getByRole("main"));
      await expect.poll(() => printing.evaluate("globalThis.printed")).toBe(true);
      const path = join(process.env.RECKON_SCREENSHOTS ?? folder, "month-end.pdf");
      await printing.pdf({ path, format: "A4" });
      expectLines(await output("pdftotext", ["-layout", path, "-"]));
    });

    await test.step("as a report", async () => {
      const page = await openEditor(panel, chrome, "Month-end pack");
      await expectAccessible(page, "month-end-editor");
      await save(page);
      await expect(page.getByRole("main")).toContainText("8 of 8 figures match");
      await expectPack(page.getByRole("main"));
      await expectAccessible(page, "month-end-report");
      expectLines(await copied(button(page, "Copy answer")));
      expect((await workbook(page)).sheets["Revenue by quarter and segment"]).toEqual(expected.pivot);
    });

    const rows = expected.months.length + expected.pivot.length - 4;
    const exports = (await connector.audit()).filter(({ event }) => event === "export");
    expect(exports.map(({ format, rows }) => `${format} ${rows}`).sort()).toEqual(
      ["clipboard", "clipboard", "clipboard", "html", "html", "print", "xlsx", "xlsx"].map(
        (format) => `${format} ${rows}`,
      ),
    );
  });
}
