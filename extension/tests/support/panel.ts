import { expect, type Locator, type Page } from "@playwright/test";
import type { Connector } from "./connector";
import { openMore } from "./report";

/** How long a turn may take on a loaded machine. */
const TURN = { timeout: 120_000 };

function openFolds() {
  const seen = new WeakSet();
  const open = () => {
    for (const fold of document.querySelectorAll<HTMLElement>("[data-fold]")) {
      if (!seen.has(fold) && !("keepFolded" in window) && fold.ariaExpanded === "false") fold.click();
      seen.add(fold);
    }
  };
  new MutationObserver(open).observe(document, { subtree: true, childList: true });
  open();
}

/** The side panel, by the labels that a user sees. */
export class Panel {
  readonly log: Locator;
  readonly message: Locator;
  /** Every step, and every filled-in reference, in the order shown. */
  readonly steps: Locator;
  readonly references: Locator;
  readonly #unfolding: Promise<unknown>;

  constructor(readonly page: Page) {
    this.log = page.getByRole("log");
    this.message = this.field("Message");
    this.steps = page.locator("[data-step]");
    this.references = page.locator("[data-reference]");
    // A page that closes at once is no fault of the test's.
    this.#unfolding = Promise.allSettled([page.addInitScript(openFolds), page.evaluate(openFolds)]);
  }

  /** Leaves the steps of later answers folded, as users find them. Otherwise each fold is opened as it appears. */
  async keepFolded() {
    await this.#unfolding;
    await this.page.evaluate("window.keepFolded = true");
  }

  /** Opens the menu of the last row of actions. */
  more() {
    return openMore(this.page);
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Pairs through the first screen, given the flags of `reckon pair`. */
  async pair(connector: Pick<Connector, "address" | "pairingCode">, ...flags: string[]) {
    await this.field("Connector address").fill(connector.address);
    await this.field("Pairing code").fill(await connector.pairingCode(...flags));
    await this.button("Pair").click();
    await expect(this.message).toBeVisible();
  }

  /** Sends a question or a typed step, and does not wait. */
  async submit(text: string) {
    await this.message.fill(text);
    await this.button("Send").click();
  }

  /** Sends a question or a typed step, and waits for the turn to end. */
  send(text: string) {
    return this.turn(() => this.submit(text));
  }

  /** Does something that starts a turn, such as clicking Recompute, and waits for the turn to end. */
  async turn(action: () => Promise<unknown>) {
    // A quick turn could come and go between two polls, so the page itself watches for its start.
    const watch = await this.page.evaluateHandle(() => ({
      started: new Promise<void>((resolve) =>
        new MutationObserver((_, observer) => {
          if (!document.querySelector('[role="log"][aria-busy="true"]')) return;
          observer.disconnect();
          resolve();
        }).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy"] }),
      ),
    }));
    await action();
    await watch.evaluate(({ started }) => started);
    await this.idle();
  }

  recompute() {
    return this.turn(() => this.button("Recompute").click());
  }

  /** Replaces a step, and waits for the replay. */
  async edit(id: string, text: string) {
    await (await this.details(id)).getByRole("button", { name: "Edit and run again" }).click();
    await this.send(text);
  }

  async idle() {
    // An assertion would describe the whole page at each try, which costs as much as the turn.
    await this.page.locator('[role="log"]:not([aria-busy="true"])').waitFor({ state: "attached", ...TURN });
  }

  step(id: string) {
    return this.page.locator(`[data-step="${id}"]`);
  }

  /** Opens a step's details, if they are closed, and returns the step. */
  async details(id: string) {
    const step = this.step(id);
    await expect(step).toBeAttached();
    const fold = this.page.locator(".turn", { has: step }).locator('[data-fold][aria-expanded="false"]');
    if (await fold.isVisible()) await fold.click();
    const show = step.getByRole("button", { name: "Show details", expanded: false });
    if (await show.isVisible()) await show.click();
    return step;
  }

  /** What a step's details show as given to the model. */
  async receipt(id: string) {
    return (await this.details(id)).locator("[data-receipt]").textContent();
  }

  /** A chart step's picture. Its alt text names the points. */
  chart(id: string) {
    return this.step(id).locator("figure img:not(.on-paper)");
  }

  async newInvestigation() {
    await this.button("New investigation").click();
    await expect(this.steps).toHaveCount(0);
  }

  /** Closes it as a user would. `chrome.openPanel()` opens another. */
  async close() {
    await this.page.close();
  }

  /** Saves a picture at the side panel's usual width. */
  async screenshot(path: string, { height = 800 } = {}) {
    await this.page.setViewportSize({ width: 360, height });
    await this.page.screenshot({ path, animations: "disabled" });
  }
}
