// Fixtures for browser tests. All is real (Chromium, the extension, `reckon serve`, the databases) but the model.
//
//   test("counts orders", async ({ start, model }) => {
//     const { panel, database } = await start({ engine: "postgres", orders: 900 });
//     model.script(query("SELECT * FROM orders", "orders"), runJS("({ n: orders.length })"), "It is {{s2.n}}.");
//     await panel.send("How many orders?");
//     await expect(panel.references).toHaveText(["900"]);
//     expect(model.last.receipt("s2").value).toEqual({ n: await database.number("SELECT count(*) FROM orders") });
//   });
//
// `start` is short for `databases.create`, `serve`, `chrome.openPanel` and `panel.pair`; use those for anything
// else. `test.use({ zone, locale, colorScheme })` sets up the browser. Run with `npx playwright test NAME` in extension/.
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { type Chrome, SharedChrome } from "./chrome";
import { type Config, Connector, type ConnectorOptions } from "./connector";
import { type Database, Databases, type Engine, SharedServers } from "./database";
import { ScriptedModel } from "./model";
import type { Provider } from "./model-wire";
import type { Panel } from "./panel";
import { runFolder } from "./paths";

export { Child, output, run } from "./child";
export { type Chrome, EXTENSION_ORIGIN } from "./chrome";
export type { Config, Connector } from "./connector";
export { Database, ENGINES, type Engine } from "./database";
export { filesUnder, textUnder } from "./files";
export { call, query, runJS, type ScriptedModel } from "./model";
export { USAGE } from "./model-wire";
export { markersIn } from "./orders";
export { Panel } from "./panel";
export { reckonBinary } from "./paths";
export { atScale } from "./scale";
export { lateness } from "./sql";
export { expect };

interface Stack extends ConnectorOptions {
  /** SQLite, unless given. */
  engine?: Engine;
  /** Rows to seed the orders table with. Without it there is no table. */
  orders?: number;
  /** The scripted model's format, "openai" unless given, or "none" for a connector with no agent. */
  provider?: Provider | "none";
  /** More keys for the one environment, which is named shop. */
  environment?: Config;
  limits?: Config;
}

interface Fixtures {
  zone: string;
  /** An empty folder that goes when the test ends. */
  folder: string;
  /** Registers work for when the test ends; the latest runs first. */
  defer: (cleanUp: () => unknown) => void;
  databases: Databases;
  model: ScriptedModel;
  /** A connector whose service is not running, for commands that need none. */
  configure: (config: Config, options?: ConnectorOptions) => Promise<Connector>;
  serve: (config: Config, options?: ConnectorOptions) => Promise<Connector>;
  chrome: Chrome;
  start: (stack?: Stack) => Promise<{ database: Database; connector: Connector; panel: Panel }>;
}

export const test = base.extend<Fixtures, { shared: { servers: SharedServers; chrome: SharedChrome } }>({
  zone: ["UTC", { option: true }],

  shared: [
    async ({ launchOptions }, use) => {
      const shared = { servers: new SharedServers(), chrome: new SharedChrome(launchOptions.args) };
      await use(shared);
      await Promise.all([shared.chrome.close(), shared.servers.close()]);
    },
    { scope: "worker" },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = await mkdtemp(join(runFolder, "test-"));
    await use(folder);
    await rm(folder, { recursive: true, force: true });
  },

  // It names the folder so that the folder outlasts whatever is deferred.
  defer: async ({ folder: _ }, use) => {
    const deferred: (() => unknown)[] = [];
    await use((cleanUp) => deferred.unshift(cleanUp));
    for (const cleanUp of deferred) await cleanUp();
  },

  databases: ({ shared, folder, defer }, use) => use(new Databases(shared.servers, folder, defer)),

  model: async ({ defer }, use) => {
    const model = new ScriptedModel();
    await model.listen();
    defer(() => model.close());
    await use(model);
    expect(model.faults, "faults in the model's script").toEqual([]);
  },

  configure: ({ folder, defer }, use, info) =>
    use(async (config, options) => {
      const connector = new Connector(await mkdtemp(join(folder, "connector-")), config, options);
      defer(async () => {
        await connector.kill();
        if (info.status !== info.expectedStatus) await info.attach("connector", { body: connector.logs });
      });
      return connector;
    }),

  serve: ({ configure }, use) =>
    use(async (config, options) => {
      const connector = await configure(config, options);
      await connector.start();
      return connector;
    }),

  chrome: async ({ shared, zone, locale, colorScheme }, use) => {
    const chrome = await shared.chrome.take({
      zone,
      locale,
      colorScheme: colorScheme === "dark" ? "dark" : "light",
    });
    await use(chrome);
    if (chrome.running) await chrome.reset();
  },

  start: ({ databases, model, serve, chrome }, use) =>
    use(async ({ engine = "sqlite", orders, provider = "openai", environment, limits, ...options } = {}) => {
      const database = await databases.create(engine);
      if (orders) await database.seedOrders(orders);
      const agent = provider === "none" ? undefined : model.agent(provider);
      const environments = { shop: { connection: database.url, ...environment } };
      const [connector, panel] = await Promise.all([
        serve({ agent, limits, environments }, options),
        chrome.openPanel(),
      ]);
      await panel.pair(connector);
      return { database, connector, panel };
    }),
});
