import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

type Findings = { violations: axe.Result[]; applied: number };

/**
 * Fails if axe finds a serious or critical violation on the page, in light or in dark, or if the page
 * scrolls sideways. With RECKON_SCREENSHOTS set to a folder, it also saves a picture of each there.
 */
export async function expectAccessible(page: Page, screen: string) {
  // The extension's policy forbids a script tag, but does not bind DevTools.
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // A fade that is under way has the colours of the scheme that it began in.
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) {
        if (animation.timeline === document.timeline && animation.effect.getTiming().iterations !== Infinity)
          animation.finish();
      }
    });
    const folder = process.env.RECKON_SCREENSHOTS;
    if (folder)
      await page.screenshot({ path: join(folder, `${screen}-${colorScheme}.png`), animations: "disabled" });

    // Describing each element that passes would take longer than testing it. Dark differs only in its colours.
    const runOnly = colorScheme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    const options = JSON.stringify({ preload: false, resultTypes: ["violations"], runOnly });
    const { violations, applied } = await page.evaluate<Findings>(
      `axe.run(${options}).then(({ violations, passes, incomplete }) =>
        ({ violations, applied: passes.length + incomplete.length }))`,
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
      );
    expect.soft(serious, `${screen}, ${colorScheme}`).toEqual([]);
    expect(applied, "rules that axe applied").toBeGreaterThan(0);
  }
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, `${screen} fits its window`).toBeLessThanOrEqual(0);
}
