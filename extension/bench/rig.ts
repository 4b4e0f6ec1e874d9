import assert from "node:assert/strict";
import {
  test as base,
  type Chrome,
  type Connector,
  type Database,
  type Engine,
  expect,
  type Panel,
  query,
  run,
  type ScriptedModel,
} from "../tests/support";
import { processes, renderers } from "../tests/support/processes";
import { Profile } from "./profile";

export const ALL_ORDERS = "SELECT * FROM orders";

/** Gives a function that calls the connector as a paired user, with no browser. */
export async function apiOf(connector: Connector) {
  const headers = { Authorization: `Bearer ${await connector.token()}` };
  return async (path: string, body?: object) => {
    const method = body ? "POST" : "GET";
    const response = await fetch(connector.address + path, { method, headers, body: JSON.stringify(body) });
    // Playwright's `expect` costs more than the request.
    assert(response.ok, `${method} ${path}`);
    return response;
  };
}

/** A table of orders, a connector that has done nothing yet, and a browser paired with it. */
export class Rig {
  readonly profile = new Profile();

  constructor(
    readonly database: Database,
    readonly rows: number,
    readonly connector: Connector,
    readonly model: ScriptedModel,
    private readonly chrome: Chrome,
  ) {}

  /** Works in a new investigation whose sandbox has started, as it has by the time a real model replies. */
  async investigate<T>(work: (panel: Panel, sandbox: number) => Promise<T>) {
    const panel = await this.chrome.openPanelInTab();
    await panel.send("/js 0");
    const sandbox = await this.onlySandbox();
    const result = await work(panel, sandbox);
    await panel.close();
    await expect(() => expect(() => process.kill(sandbox, 0)).toThrow()).toPass({ intervals: [20] });
    return result;
  }

  /** The process that has a worker. The tests find it by a trace, which takes seconds. */
  private async onlySandbox() {
    const pids = [...(await renderers(this.chrome)).keys()];
    const { stdout } = await run("ps", ["-L", "-o", "pid=,comm=", "-p", pids.join()]);
    const found = [...stdout.matchAll(/(\d+) DedicatedWorker/g)];
    expect(found).toHaveLength(1);
    return Number(found[0][1]);
  }

  /** Has the model fetch every order, and gives the query step's time. */
  async load(panel: Panel, sandbox: number) {
    const browser = (await processes(this.chrome)).map(({ id }) => id).filter((id) => id !== sandbox);
    await this.profile.record({ connector: [this.connector.pid], sandbox: [sandbox], browser }, () =>
      this.ask(panel, query(ALL_ORDERS, "orders")),
    );
    expect(this.model.last.receipt().row_count).toBe(this.rows);
    return this.lastStepTime();
  }

  /** A turn of these replies. The browser is left alone until it is over, since polling would slow it. */
  async ask(panel: Panel, ...replies: Parameters<ScriptedModel["script"]>) {
    const answered = new Promise<void>((resolve) => {
      this.model.script(...replies, () => {
        resolve();
        return "Done.";
      });
    });
    await panel.submit("Look into the orders.");
    await answered;
    await panel.idle();
  }

  /** From the audit log: a step starts before its query is sent, and ends after the browser confirms it. */
  async lastStepTime() {
    const [start, end] = (await this.connector.audit()).slice(-2);
    expect([start.event, end.event, end.outcome]).toEqual(["step.start", "step.end", "ok"]);
    return Date.parse(end.at) - Date.parse(start.at);
  }

  /** The size of the row stream. */
  async wireBytes() {
    const api = await apiOf(this.connector);
    const path = `/v1/investigations/${(await (await api("/v1/investigations", {})).json()).id}`;
    const driver = { id: "bench", sandbox: "bench" };
    await (await api(`${path}/messages`, { driver, id: "m", text: `/sql orders = ${ALL_ORDERS}` })).text();
    return (await (await api(`${path}/steps/s1/rows`, { driver })).arrayBuffer()).byteLength;
  }
}

export const test = base.extend<{ rig: (engine: Engine, rows: number) => Promise<Rig> }>({
  rig: ({ databases, serve, chrome, model }, use) =>
    use(async (engine, rows) => {
      const database = await databases.create(engine);
      await database.seedOrders(rows);
      // Otherwise the server would do this during the measurements.
      await database.sql(engine === "postgres" ? "VACUUM ANALYZE orders" : "ANALYZE TABLE orders");
      const connector = await serve({
        agent: model.agent(),
        limits: { dataset: "256MB", query: "5m", steps: 1000 },
        environments: { shop: { connection: database.url } },
      });
      const panel = await chrome.openPanelInTab();
      await panel.pair(connector);
      await panel.close();
      return new Rig(database, rows, connector, model, chrome);
    }),
});
