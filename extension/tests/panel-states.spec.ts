// The panel with no model, a choice of databases, too much open, or a connector that it cannot use.
import { expect, test } from "./support";
import { copied } from "./support/clipboard";

test("with no model, a question stays in the box and typed steps work from the keyboard, in a tab", async ({
  start,
  chrome,
}) => {
  await start({ provider: "none" });
  const panel = await chrome.openPanelInTab();
  await expect(panel.page.getByRole("heading", { name: "No model is connected" })).toBeVisible();
  await expect(panel.page.getByLabel(/^(Environment|Tenant key)$/)).toHaveCount(0);
  await panel.submit("How many?");
  await expect(panel.page.getByRole("alert")).toContainText("No model is configured");
  await expect(panel.message).toHaveValue("How many?");

  await panel.message.fill("/");
  for (const key of ["ArrowDown", "ArrowDown", "Enter", "6", "Shift+Enter", "*", "7"])
    await panel.page.keyboard.press(key);
  await expect(panel.message).toHaveValue("/js 6\n*7");
  await panel.turn(() => panel.page.keyboard.press("Enter"));
  await expect(panel.step("s1").getByText("42", { exact: true })).toBeVisible();
  await panel.button("History").click();
  await expect(panel.button("Rename")).toHaveCount(1);
});

test("an investigation runs in the environment that was picked", async ({ databases, serve, chrome }) => {
  const [eu, us] = [await databases.create("sqlite"), await databases.create("sqlite")];
  await us.seedOrders(7);
  const connector = await serve({
    environments: { eu: { connection: eu.url }, us: { connection: us.url, privacy: "sealed" } },
  });
  const panel = await chrome.openPanel();
  await panel.pair(connector);
  await panel.field("Environment").selectOption("us");
  await panel.send("/sql SELECT count(*) AS n FROM orders");
  await expect(panel.step("s1").getByRole("cell")).toHaveText("7");
  await expect(panel.button("us: sealed from model")).toBeVisible();
});

test("an eleventh open investigation is refused until one is closed", async ({ start }) => {
  const { panel } = await start({ provider: "none" });
  const tabs = panel.field("Open investigations").getByRole("listitem");
  for (let open = 0; open < 10; open++) {
    await panel.send("/sql SELECT 1");
    await panel.button("New investigation").click();
  }
  await expect(panel.page.getByRole("alert")).toContainText("10 investigations are open");
  await tabs.first().getByRole("button", { name: "Close" }).click();
  await panel.newInvestigation();
  await expect(tabs).toHaveCount(10);
});

test("a connector that goes down loses no message, and the panel comes back with it", async ({ start }) => {
  const { panel, connector } = await start({ provider: "none" });
  await connector.stop();
  await panel.submit("/js 1");
  await expect(panel.page.getByRole("alert")).toContainText("No Reckon connector answers");
  await expect(panel.message).toHaveValue("/js 1");
  await connector.start();
  await expect(panel.page.getByRole("alert")).toHaveCount(0);

  await connector.stop();
  await panel.page.reload();
  const text = await copied(panel.button("Copy diagnostics"));
  const { token } = (await panel.page.evaluate(() => chrome.storage.local.get("connection"))).connection;
  expect(text).toContain(`Address: ${connector.address}\nProblem: unreachable`);
  expect(text).not.toContain(token);
  await connector.start();
  await expect(panel.message).toBeVisible();
});

test("a revoked browser is asked to pair again, and unpairing forgets the token", async ({
  databases,
  serve,
  chrome,
}) => {
  const connector = await serve({
    environments: { shop: { connection: (await databases.create("sqlite")).url } },
  });
  const panel = await chrome.openPanel();
  await panel.field("Connector address").fill(connector.address);
  await panel.field("Pairing code").fill("WRONG");
  await panel.button("Pair").click();
  await expect(panel.page.getByRole("alert")).toContainText("code");

  await panel.pair(connector, "--user", "analyst");
  await panel.submit(
    "/sql WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
  );
  await expect(panel.step("s1")).toContainText("Running");
  expect((await connector.run("users", "revoke", "analyst")).code).toBe(0);
  await expect(panel.step("s1")).toContainText("Stopped");
  await expect(panel.page.locator(".icon-spinner, [role=timer]")).toHaveCount(0);
  await panel.button("Pair again").click();
  await expect(panel.page.getByText("was revoked")).toBeVisible();

  await panel.pair(connector, "--user", "analyst");
  await panel.button("Status").click();
  await expect(panel.field("Health checks")).toContainText("shop");
  await panel.button("Unpair").click();
  await panel.page.getByRole("dialog").getByRole("button", { name: "Unpair" }).click();
  await expect(panel.button("Pair")).toBeVisible();
  expect(await panel.page.evaluate(() => chrome.storage.local.get())).toEqual({});
});
