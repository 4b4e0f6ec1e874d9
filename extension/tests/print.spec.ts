import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { call, expect, output, runJS, test } from "./support";
import { openEditor, save } from "./support/report";

const SALES = `sales = ["North", "South", "WWW MEGAWAREHOUSE WHOLESALE"].flatMap((region, r) =>
  Array.from({ length: 53 }, (_, n) => ({
    region,
    week: new Date(Date.UTC(2025, 0, 1 + 7 * n)).toISOString().slice(0, 10),
    month: new Date(Date.UTC(2025, 0, 1 + 7 * n)).toISOString().slice(0, 7),
    amount: 100000 * (r + 1) + n,
  })));
  notes = [1, 2].map((n) => ({ day: "2025-03-0" + n, status: "Undeliverable", note: "Call back. ".repeat(17) }));
  north = sales.slice(0, 6); 0`;

const pivot = (columns: string) =>
  call("render_table", {
    dataset: "sales",
    columns: [{ column: "amount", format: "money:USD", total: "sum" }],
    pivot: { rows: "region", columns, value: "amount" },
  });

/** The share of a PDF's first page that is dark. */
async function darkness(pdf: string) {
  await output("pdftoppm", ["-gray", "-r", "40", "-singlefile", pdf, pdf]);
  const pixels = await readFile(`${pdf}.pgm`);
  return pixels.filter((pixel) => pixel < 50).length / pixels.length;
}

test("in dark mode, print has light charts, and every column of a wide pivot in type that can be read", async ({
  start,
  model,
  chrome,
  folder,
}) => {
  const { panel } = await start();
  await panel.page.emulateMedia({ colorScheme: "dark" });
  model.script(
    [
      runJS(SALES),
      call("render_chart", { dataset: "north", type: "bar", x: "week", y: "amount" }),
      pivot("month"),
      pivot("week"),
      call("render_table", { dataset: "notes" }),
    ],
    "{{s2}}\n\n{{s3}}\n\n{{s4}}\n\n{{s5}}",
  );
  await panel.send("Sales by month and week?");
  const shown = await panel.references.locator("td.right").allTextContents();
  expect(shown).toHaveLength(4 * (13 + 54));

  async function printed(page, name: string) {
    await page.emulateMedia({ colorScheme: "dark" });
    const path = join(process.env.RECKON_SCREENSHOTS ?? folder, `${name}.pdf`);
    await page.screenshot();
    await page.pdf({ path, format: "A4", printBackground: true });
    expect(await darkness(path), name).toBeLessThan(0.02);
    return path;
  }

  async function expectEveryFigure(pdf: string) {
    const boxes = await output("pdftotext", ["-bbox", pdf, "-"]);
    expect(boxes, "a word beside long text").toContain(">Undeliverable<");
    const figures = [...boxes.matchAll(/yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(\$[\d,.]+)</g)];
    expect(figures.map(([, , , , text]) => text).sort()).toEqual(shown.toSorted());
    for (const [, top, right, bottom] of figures) {
      // In points. A line of 8-point type is over 9 high, and A4 is 595 wide.
      expect(Number(bottom) - Number(top)).toBeGreaterThan(8.5);
      expect(Number(right)).toBeLessThan(560);
    }
  }

  // Chrome makes no PDF for a test while its own dialog is open.
  await chrome.context.addInitScript("globalThis.print = () => { globalThis.printed = true }");
  await panel.more();
  const page = await chrome.opens("print.html", () => panel.button("Print").click());
  await expect.poll(() => page.evaluate("globalThis.printed")).toBe(true);
  await expect(page.getByRole("table")).toHaveCount(3);
  await expectEveryFigure(await printed(page, "print-page"));

  const picture = panel.log.getByRole("img", { name: /^Bar chart/ }).last();
  const viewer = await chrome.opens("chart.html", () => picture.click({ position: { x: 4, y: 4 } }));
  await expect(viewer.locator("canvas")).toBeVisible();
  await printed(viewer, "print-viewer");

  const report = await openEditor(panel, chrome, "Sales");
  await save(report);
  await expectEveryFigure(await printed(report, "print-report"));
});
