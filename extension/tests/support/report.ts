// A report's page and editor, by the labels that a user sees.

export const button = (page, name: string) => page.getByRole("button", { name, exact: true });

export async function finished(page) {
  await page.locator('main[aria-busy="false"]').waitFor();
  await page.locator("time").waitFor();
}

export async function runAgain(page) {
  const before = await page.locator("time").getAttribute("datetime");
  await button(page, "Run again").click();
  await page.locator(`time:not([datetime="${before}"])`).waitFor();
  await finished(page);
}

export async function openEditor(panel, chrome, title?: string) {
  const page = await chrome.opens("report.html", () => panel.button("Save as report").click());
  if (title) await page.getByLabel("Report title").fill(title);
  return page;
}

export async function save(page) {
  await button(page, "Save report").click();
  await finished(page);
}

/** Opens the menu of the last row of actions, unless it is open. */
export async function openMore(within) {
  if ((await within.locator(".more:popover-open").count()) === 0) await button(within, "More").last().click();
}

export const block = (page, name: string) => page.getByRole("group", { name, exact: true });
const sheet = (page) => page.getByRole("complementary");

/** Shows the steps that are folded away. */
export async function unfold(page) {
  await page.getByRole("region", { name: "Preview" }).waitFor({ state: "attached" });
  for (const summary of await page.locator(".folded:not([open]) summary").all()) await summary.click();
}

/** Opens a block's fields, such as those of "Query s1" or of the first "Text". */
export async function editBlock(page, name: string) {
  await unfold(page);
  await button(block(page, name).first(), "Edit").click();
  return sheet(page);
}

export async function addBlock(page, kind: string) {
  await button(page, `Add ${kind}`).click();
  return sheet(page);
}

export async function addParameter(page, name: string, value: string, type = "text") {
  await page.getByRole("button", { name: /^Settings/ }).click();
  await button(page, "Add parameter").click();
  await sheet(page).getByLabel("Parameter", { exact: true }).fill(name);
  await sheet(page).getByLabel("Type").selectOption(type);
  await sheet(page).getByLabel("Value").fill(value);
}

export async function previewed(page) {
  await page.locator('[aria-label="Preview"][aria-busy="false"]').waitFor({ state: "attached" });
}

export async function download(page, name: string, within = page) {
  const inMenu = within.locator(".more").getByRole("button", { name, exact: true, includeHidden: true });
  await button(within, name).or(inMenu).first().waitFor({ state: "attached" });
  if ((await inMenu.count()) > 0) await openMore(within);
  const [file] = await Promise.all([page.waitForEvent("download"), button(within, name).click()]);
  if ((await page.locator(".more:popover-open").count()) > 0) await page.keyboard.press("Escape");
  return file;
}

export const proof = (page) => page.getByRole("region", { name: "Proof" });

export async function runFor(page, from: string, to: string) {
  await page.getByLabel("Period").selectOption("custom");
  await page.getByLabel("First day").fill(from);
  await page.getByLabel("Last day").fill(to);
  await runAgain(page);
}

export const IN_MARCH = "FROM sales WHERE day >= '2025-03-01' AND day < '2025-04-01'";

export async function withSales(start) {
  const stack = await start();
  await stack.database.sql(`CREATE TABLE sales (day text, customer text, total integer);
    INSERT INTO sales VALUES ('2025-03-02', 'a', 10), ('2025-03-31', 'b', 20), ('2025-04-01', 'a', 400);
    CREATE TABLE targets (year integer, month integer, amount integer);
    INSERT INTO targets VALUES (2025, 3, 35), (2025, 4, 450)`);
  return stack;
}

export const figures = (page) => page.locator("[data-reference]");
export const tied = (page) => page.getByRole("region", { name: "Tied to one period" });
export const sql = (page) => page.getByLabel("SQL", { exact: true });
