import type { Locator } from "@playwright/test";

/** Clicks a copy button and returns what it wrote, leaving the machine's clipboard alone. */
export async function copied(button: Locator) {
  await button.evaluate(() => {
    window.written = new Promise((resolve) => {
      navigator.clipboard.writeText = async (text) => resolve(text);
    });
  });
  const page = button.page();
  await button.click();
  return page.evaluate(() => window.written);
}
