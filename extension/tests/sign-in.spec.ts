import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import {
  test as base,
  type Config,
  type Connector,
  Database,
  expect,
  type Panel,
  query,
  runJS,
} from "./support";
import { expectAccessible } from "./support/axe";
import { CLIENT_SECRET, encodePart, IdentityProvider, newKey } from "./support/provider";
import { button, finished, openEditor } from "./support/report";

const SUPPORT = { name: "support", environments: ["shop"] };
const member = (email: string, groups = ["support"]) => ({ email, email_verified: true, groups });

interface Site {
  connector: Connector;
  panel: Panel;
  config: Config;
  /** Signs in from the first screen or the dialog, whichever is on show. */
  signIn(account: string): Promise<void>;
  /** Makes every token a minute older than its lifetime. */
  expire(): Promise<void>;
  token(): Promise<string>;
}

const test = base.extend<{
  provider: IdentityProvider;
  site: (sso?: Config, more?: Config) => Promise<Site>;
}>({
  provider: async ({ defer }, use) => {
    const provider = new IdentityProvider();
    await provider.listen();
    defer(() => provider.close());
    provider.accounts.first = member("first@example.com");
    await use(provider);
  },
  site: ({ provider, databases, serve, chrome }, use) =>
    use(async (sso, more) => {
      await chrome.context.clearCookies();
      const shop = await databases.create("sqlite");
      await shop.seedOrders(12);
      const environments = { shop: { connection: shop.url }, payroll: { connection: shop.url } };
      const config = {
        environments,
        sso: provider.sso([SUPPORT], sso),
        ...more,
      };
      const [connector, panel] = await Promise.all([serve(config), chrome.openPanel()]);
      await panel.page.setViewportSize({ width: 360, height: 760 });
      await panel.field("Connector address").fill(connector.address);
      const store = new Database("sqlite", `sqlite://${connector.dataDir}/reckon.db`);
      return {
        connector,
        panel,
        config,
        signIn: (account) => provider.logIn(chrome, () => panel.button("Sign in").click(), account),
        expire: async () =>
          void (await store.sql(
            "PRAGMA busy_timeout = 30000; UPDATE browsers SET paired_at = paired_at - 43260000000",
          )),
        token: () => chrome.control.evaluate(async () => (await chrome.storage.local.get()).connection.token),
      };
    }),
});

const sessionOf = (connector: Connector, token: string) =>
  fetch(`${connector.address}/v1/session`, { headers: { Authorization: `Bearer ${token}` } });

const usersOf = async (connector: Connector) =>
  JSON.parse((await connector.run("users", "list", "--json")).stdout).map(({ user }) => user);

async function signOut(panel: Panel) {
  await panel.button("Status").click();
  await panel.button("Sign out").click();
  await panel.page.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  await expect(panel.button("Sign in")).toBeVisible();
}

test("a sign-in crosses replicas, gives the group's environments, and keeps the provider's tokens", async ({
  site,
  provider,
  databases,
  serve,
  defer,
  chrome,
}) => {
  const store = await databases.create("postgres");
  const { connector, panel, config, signIn, token } = await site(
    { client_id: "reckon-secret", client_secret: CLIENT_SECRET },
    { store: store.url, pairing: { enabled: false } },
  );
  const replicas = [connector, await serve(config)];
  const served: Record<string, number> = {};
  let turns = 0;
  const balancer = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    served[url] = turns++ % 2;
    const onward = request(replicas[served[url]].address + url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  defer(() => balancer.close().closeAllConnections());
  await panel.field("Connector address").fill(`http://127.0.0.1:${(balancer.address() as AddressInfo).port}`);
  await expectAccessible(panel.page, "sign-in-new");

  await signIn("first");
  await panel.send("/sql orders = SELECT * FROM orders");
  await expect(panel.step("s1")).toContainText("12 rows");
  expect(served["/v1/sign-in/start"]).not.toBe(served["/v1/sign-in/finish"]);
  const session = await (await sessionOf(connector, await token())).json();
  expect(session).toMatchObject({ user: "first@example.com", environments: [{ name: "shop" }] });

  const audit = await connector.audit();
  expect(audit.find(({ event }) => event === "user.signed_in")).toMatchObject({
    user: "first@example.com",
    address: "127.0.0.1",
    details: { account: "first", groups: "support" },
  });
  const kept = await chrome.control.evaluate(async () =>
    JSON.stringify([await chrome.storage.local.get(), localStorage]),
  );
  const everything = kept + JSON.stringify(audit) + replicas.map(({ logs }) => logs);
  expect(provider.issued).toHaveLength(2);
  for (const secret of [...provider.issued, CLIENT_SECRET]) expect(everything).not.toContain(secret);

  const last = await token();
  await signOut(panel);
  await expect(panel.button("Sign in")).toBeVisible();
  await expect(panel.field("Pairing code")).toBeHidden();
  await expectAccessible(panel.page, "sign-in-only");
  expect((await sessionOf(replicas[1], last)).status).toBe(401);
  expect(await chrome.control.evaluate(() => JSON.stringify(localStorage))).not.toContain(last);
  expect((await connector.run("pair")).stderr).toContain("pairing codes are turned off");
});

test("an expired sign-in holds a turn up, and loses no dataset, draft or edit", async ({
  site,
  provider,
  chrome,
  model,
}) => {
  const { connector, panel, signIn, expire, token } = await site({}, { agent: model.agent("openai") });
  await signIn("first");
  await panel.send("/sql orders = SELECT * FROM orders");
  const first = await token();

  // It expires while the model is thinking, and so before the browser can report on the snippet.
  model.script(
    () => expire().then(() => runJS("({ n: orders.length })")),
    query("SELECT 1 AS one"),
    "There are {{s2.n}}.",
  );
  await panel.submit("How many?");
  const dialog = panel.page.getByRole("dialog", { name: "Sign in again" });
  await expect(dialog).toContainText("Your sign-in has expired");
  await expectAccessible(panel.page, "sign-in-again");
  await signIn("first");
  await expect(panel.references).toHaveText(["12"]);
  await expect(dialog).toBeHidden();
  expect((await sessionOf(connector, first)).status, "the old token stays dead").toBe(401);
  expect(await usersOf(connector)).toEqual(["first@example.com"]);

  const editor = await openEditor(panel, chrome, "Unsaved title");
  await expect(button(editor, "Save report")).toBeEnabled();
  await expire();
  // The editor's own checks may have raised the dialog already.
  await button(editor, "Save report").dispatchEvent("click");
  await provider.logIn(chrome, () => button(editor, "Sign in").click(), "first");
  await finished(editor);
  await expect(editor.getByRole("heading", { name: "Unsaved title" })).toBeVisible();
  await editor.close();

  await expire();
  await panel.submit("/js orders.length * 1001");
  await panel.button("Not now").click();
  await expect(panel.page.getByRole("alert")).toContainText("expired");
  await expect(panel.message).toHaveValue("/js orders.length * 1001");
  await panel.button("Sign in again").click();
  await signIn("first");
  await expect(panel.page.getByRole("alert")).toBeHidden();
  await panel.turn(() => panel.button("Send").click());
  await expect(panel.step("s4")).toContainText(/12,?012/);

  await panel.message.fill("Half a question");
  await expire();
  await panel.page.reload();
  await expect(panel.page.getByText("Your access here has ended")).toBeVisible();
  await expectAccessible(panel.page, "sign-in-ended");
  await signIn("first");
  await expect(panel.message).toHaveValue("Half a question");

  provider.accounts.second = member("second@example.com");
  await expire();
  // What the panel loads after a sign-in may have raised the dialog already.
  await panel.button("Send").dispatchEvent("click");
  await signIn("second");
  await expect(panel.steps, "another user inherits nothing").toHaveCount(0);
  await expect(panel.message).toHaveValue("");
  await expect(dialog).toBeHidden();
});

test("a turn waits for a sign-in that was put off, and then carries on with its datasets", async ({
  site,
  model,
}) => {
  const { connector, panel, signIn, expire } = await site({}, { agent: model.agent("openai") });
  const store = new Database("sqlite", `sqlite://${connector.dataDir}/reckon.db`);
  await signIn("first");
  await panel.send("/sql orders = SELECT * FROM orders");
  // The first holds up a snippet's result, and the second the request for a query's rows.
  model.script(
    () => expire().then(() => runJS("const n = orders.length")),
    () => expire().then(() => query("SELECT * FROM orders LIMIT 5", "some")),
    runJS("({ all: n + orders.length + some.length })"),
    "There are {{s4.all}}.",
  );
  await panel.submit("How many?");
  const notice = panel.page.getByRole("alert");
  for (const step of ["s2", "s3"]) {
    await expect(panel.step(step)).toBeVisible();
    await panel.button("Not now").click();
    await expect(notice).toContainText("expired");
    await expectAccessible(panel.page, "sign-in-put-off");
    // The user stays away for longer than the turn's lease.
    const lapsed = await store.sql(`PRAGMA busy_timeout = 30000;
      UPDATE investigations SET body = json_replace(body, '$.lease.expires', '2020-01-01T00:00:00Z');
      SELECT body ->> '$.lease.expires' FROM investigations`);
    expect(String(lapsed)).toContain("2020-01-01");
    await panel.button("Sign in again").click();
    await signIn("first");
  }
  await expect(panel.references).toHaveText(["29"]);
  await expect(notice).toBeHidden();
});

test("expired, forged, misdirected and replayed tokens let nobody in, and rotated keys do", async ({
  site,
  provider,
}) => {
  const { connector, panel, signIn } = await site();
  let finish = "";
  panel.page.on("request", (sent) => {
    if (sent.url().endsWith("/finish")) finish = sent.postData();
  });
  await signIn("first");
  await signOut(panel);
  const [used] = provider.issued;
  const replay = () => fetch(`${connector.address}/v1/sign-in/finish`, { method: "POST", body: finish });
  expect((await (await replay()).json()).message).toContain("the provider refused the code (invalid_grant)");

  const retired = provider.signer;
  const stranger = { ...newKey(), kid: retired.kid };
  const faults: [string, (token: string) => string][] = [
    ["token is expired", (token) => provider.resign(token, { exp: Math.floor(Date.now() / 1000) - 60 })],
    ["failed to verify signature", (token) => provider.resign(token, {}, stranger)],
    ["expected audience", (token) => provider.resign(token, { aud: "another" })],
    [
      "issued to another application",
      (token) => provider.resign(token, { aud: ["another", "reckon"], azp: "another" }),
    ],
    ["different provider", (token) => provider.resign(token, { iss: "https://login.example.com" })],
    ['algorithm "none"', (token) => `${encodePart({ alg: "none" })}.${token.split(".")[1]}.`],
    ["from another sign-in", () => used],
    ["another account", (token) => provider.resign(token, { sub: "second" })],
  ];
  for (const [reason, tamper] of faults) {
    provider.tamper = tamper;
    await signIn("first");
    await expect(panel.page.getByRole("alert")).toContainText(reason);
  }
  expect(await usersOf(connector)).toEqual([]);
  const refusals = (await connector.audit()).filter(({ event }) => event === "refused");
  for (const [reason] of faults)
    expect(refusals.map((entry) => entry.reason)).toContainEqual(expect.stringContaining(reason));

  // With every claim in it, this ID token needs no access token, which the provider withdraws on a replay.
  provider.rotateKeys();
  provider.tamper = (token) => provider.resign(token, provider.accounts.first);
  await signIn("first");
  await signOut(panel);
  provider.repeatsItself = true;
  expect((await (await replay()).json()).message).toContain("has been used already");

  provider.tamper = (token) => provider.resign(token, {}, retired);
  await signIn("first");
  await expect(panel.page.getByRole("alert")).toContainText("failed to verify signature");
  expect(await usersOf(connector)).toEqual([]);
});

test("nobody gets in without a group, under another's name, or after being revoked", async ({
  site,
  provider,
  chrome,
}) => {
  const { connector, panel, signIn, token } = await site();
  const expectRefused = async (account: string, message: string) => {
    await signIn(account);
    await expect(panel.page.getByRole("alert")).toContainText(message);
  };
  const paired = await connector.token("--user", "First@Example.com", "--env", "shop");
  Object.assign(provider.accounts, {
    outsider: member("outsider@example.com", ["Support", "sales"]),
    groupless: { email: "groupless@example.com", email_verified: true },
    unverified: { ...member("first@example.com"), email_verified: false },
    successor: member("first@example.com"),
  });

  await (await provider.window(chrome, () => panel.button("Sign in").click())).close();
  await expect(panel.page.getByRole("alert")).toContainText("was not finished");
  await expectRefused("outsider", "outsider@example.com is in no group");
  await expectAccessible(panel.page, "sign-in-refused");
  // The provider still knows that account, and must ask all the same.
  await (await provider.window(chrome, () => panel.button("Sign in").click())).close();
  await expect(panel.page.getByRole("alert")).toContainText("was not finished");
  await expectRefused("groupless", 'sends the claim "groups"');
  await expectRefused("unverified", "has not verified the email");

  await signIn("first");
  await expect(panel.message).toBeVisible();
  expect(await usersOf(connector), "a verified email joins the paired user").toEqual([
    "First@Example.com",
    "First@Example.com",
  ]);
  expect((await sessionOf(connector, paired)).status).toBe(200);
  await signOut(panel);
  // Whoever signs out is asked for an account, though the provider still knows theirs, and in a new panel too.
  await panel.page.reload();
  await (await provider.window(chrome, () => panel.button("Sign in").click())).close();
  await expect(panel.page.getByRole("alert")).toContainText("was not finished");
  await expectRefused("successor", "cannot tell that this account is theirs");

  provider.accounts.first.email = "renamed@example.com";
  await signIn("first");
  await expect(panel.message).toBeVisible();
  expect((await (await sessionOf(connector, await token())).json()).user).toBe("First@Example.com");
  await connector.run("users", "revoke", "first@example.com");
  await panel.submit("/js 1");
  await expectRefused("first", "has been revoked");
  await connector.run("users", "admit", "first@example.com");
  await signIn("first");
  await expect(panel.step("s1")).toBeVisible();
});

test("health tries the provider and the client's secret", async ({ site, provider }) => {
  const { connector } = await site(
    { client_id: "reckon-secret", client_secret: CLIENT_SECRET },
    { browser: { path: "false" } }, // Health would start the real one each time.
  );
  const health = async () => {
    const { stdout } = await connector.run("health", "--json");
    expect(stdout).not.toContain(CLIENT_SECRET);
    const checks = JSON.parse(stdout).checks.filter(({ code }) => code.startsWith("sso."));
    return checks.map(({ code, status, detail }) => `${code} ${status} ${detail}`).join("\n");
  };
  expect(await health()).toMatch(/^sso.provider ok .*1 key.*\nsso.client ok .*chromiumapp.org\/$/);
  for (const [change, want] of [
    [
      { client_id: "reckon-secret", client_secret: `${CLIENT_SECRET}-old` },
      /sso.client fail.* client_secret/,
    ],
    [{ issuer: `${provider.issuer}/` }, /sso.provider fail.* calls itself .*\nsso.client skip/],
  ] as const) {
    connector.configure({ sso: provider.sso([SUPPORT], change) });
    await connector.restart();
    expect(await health()).toMatch(want);
  }
  provider.close();
  expect(await health()).toMatch(/sso.provider fail.*connection refused/);
});

test("an update asks for no permission that would disable the extension", async ({ chrome }) => {
  const manifest = JSON.parse(readFileSync(new URL("../manifest.json", import.meta.url), "utf8"));
  const warningsOf = (permissions: string[]) =>
    chrome.control.evaluate(
      (text) => globalThis.chrome.management.getPermissionWarningsByManifest(text),
      JSON.stringify({ manifest_version: 3, name: "Reckon", version: "1", permissions }),
    );
  const released = ["offscreen", "sidePanel", "storage"];
  expect(await warningsOf(manifest.permissions)).toEqual(await warningsOf(released));
  expect(await warningsOf([...released, "tabs"])).not.toEqual(await warningsOf(released));
});
