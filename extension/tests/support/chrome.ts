import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { type BrowserContext, chromium, expect, type Page } from "@playwright/test";
import { stayOpenLock } from "../../src/offscreen/messages";
import { Panel } from "./panel";
import { extensionFolder, runFolder } from "./paths";

export const EXTENSION_ORIGIN = "chrome-extension://lnpnopkjanpljghmclgfkbjihidnjmbf";
const PANEL_URL = `${EXTENSION_ORIGIN}/sidepanel.html`;

// Playwright's internal switch that makes side panels and offscreen documents pages. Its version is pinned.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER ??= "1";

export interface ChromeOptions {
  /** The zone of the whole browser, sandboxes included. */
  zone: string;
  locale?: string;
  colorScheme: "light" | "dark";
  /** The folder of another build of the extension. */
  extension?: string;
}

/** Chromium with the built extension, in a profile of its own. */
export class Chrome {
  private constructor(
    readonly context: BrowserContext,
    /** An idle page of the extension, in which a test can call chrome.* APIs. */
    readonly control: Page,
    readonly profile: string,
    readonly options: ChromeOptions,
  ) {}

  static async launch(options: ChromeOptions, flags: string[] = []) {
    const profile = await mkdtemp(join(runFolder, "profile-"));
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: findChromium(),
      headless: true,
      viewport: null,
      locale: options.locale,
      colorScheme: options.colorScheme,
      reducedMotion: null,
      env: { ...process.env, TZ: options.zone },
      ignoreDefaultArgs: ["--disable-extensions"],
      args: [
        `--load-extension=${options.extension ?? extensionFolder}`,
        "--window-size=1280,900",
        "--disable-quic",
        ...flags,
      ],
    });
    context.setDefaultTimeout(60_000);
    const [control] = context.pages();
    // The extension loads a moment after the first tab.
    await expect(() => control.goto(`${EXTENSION_ORIGIN}/manifest.json`)).toPass({ timeout: 60_000 });
    return new Chrome(context, control, profile, options);
  }

  get running() {
    return !this.control.isClosed();
  }

  /** Opens the real side panel, in the first window or in a new one. */
  async openPanel({ newWindow = false } = {}) {
    const windowId = await this.control.evaluate(async (create) => {
      const window = await (create
        ? chrome.windows.create({ url: "about:blank" })
        : chrome.windows.getCurrent());
      return window.id;
    }, newWindow);
    const before = new Set(this.context.pages());
    // This needs a user's gesture, which a call from Playwright counts as.
    await this.control.evaluate((windowId) => chrome.sidePanel.open({ windowId }), windowId);
    return new Panel(await this.pageAt(PANEL_URL, before));
  }

  /** Opens the panel's page in a tab. */
  async openPanelInTab() {
    const page = await this.context.newPage();
    await page.goto(PANEL_URL);
    return new Panel(page);
  }

  /** Opens a saved report in a tab. */
  async openReport(id: string) {
    const page = await this.context.newPage();
    await page.goto(`${EXTENSION_ORIGIN}/report.html?id=${id}`);
    return page;
  }

  /** Waits for one of the extension's pages, such as "offscreen.html" or "report.html". */
  page(name: string) {
    return this.pageAt(`${EXTENSION_ORIGIN}/${name}`);
  }

  /** Does something that opens one of the extension's pages, and returns that page. */
  async opens(name: string, action: () => Promise<unknown>) {
    const before = new Set(this.context.pages());
    await action();
    return this.pageAt(`${EXTENSION_ORIGIN}/${name}`, before);
  }

  /** Closes a panel, which ends its sandboxes, and opens its latest investigation in a new one. */
  async reopen(panel: Panel) {
    const title = await panel.page.getByRole("heading", { level: 1 }).textContent();
    await panel.close();
    const next = await this.openPanel();
    await next.button(title).first().click();
    await expect(next.steps.first()).toBeAttached();
    return next;
  }

  /** Browser-wide DevTools commands, such as SystemInfo.getProcessInfo. */
  devtools() {
    return this.context.browser().newBrowserCDPSession();
  }

  /** Leaves the browser as a fresh install would be: no page, no sandbox and no pairing. */
  async reset() {
    const others = this.context.pages().filter((page) => page !== this.control);
    for (const page of others) if (!page.url().includes("/offscreen.html")) await page.close();
    await this.control.evaluate(async (lock) => {
      await navigator.locks.request(lock, async () => {
        if (await chrome.offscreen.hasDocument()) await chrome.offscreen.closeDocument();
      });
      await Promise.all([chrome.storage.local.clear(), chrome.storage.session.clear()]);
      localStorage.clear();
    }, stayOpenLock);
    await this.context.unrouteAll();
  }

  /** Ends the browser, so that all it stores is in the profile folder. */
  async quit() {
    await this.context.close();
  }

  async remove() {
    await this.quit();
    await rm(this.profile, { recursive: true, force: true, maxRetries: 5 });
  }

  private async pageAt(url: string, except = new Set<Page>()) {
    const find = () => this.context.pages().find((page) => page.url().startsWith(url) && !except.has(page));
    await expect.poll(find, { message: `a page at ${url}`, intervals: [25] }).toBeDefined();
    return find() as Page;
  }
}

/** Hands each test the last one's browser, reset, unless it needs other options. */
export class SharedChrome {
  private chrome?: Chrome;

  constructor(private readonly flags?: string[]) {}

  async take(options: ChromeOptions) {
    if (this.chrome?.running && JSON.stringify(this.chrome.options) === JSON.stringify(options)) {
      return this.chrome;
    }
    await this.close();
    this.chrome = await Chrome.launch(options, this.flags);
    return this.chrome;
  }

  async close() {
    await this.chrome?.remove();
  }
}

/** Branded Chrome will not do: it ignores --load-extension. */
export function findChromium() {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/Applications/Chromium.app/Contents/MacOS"];
  const candidates = ["chromium", "chromium-browser", "Chromium"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.RECKON_BROWSER ?? candidates.find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set RECKON_BROWSER to its path.");
  return found;
}
