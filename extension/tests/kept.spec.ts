import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { button, openEditor, save } from "./support/report";

test("a kept answer or report opens as it was, and a reopened answer shows where its results were", async ({
  start,
  model,
  chrome,
  defer,
}) => {
  const { panel: first, database } = await start({ orders: 30, environment: { privacy: "sealed" } });
  model.script(
    query("SELECT id, total FROM orders", "orders"),
    runJS("({ n: orders.length })"),
    call("render_chart", { dataset: "orders", type: "line", x: "id", y: "total", title: "Totals by order" }),
    call("render_table", { dataset: "orders", title: "Every order" }),
    "I count {{s2.n}}.\n\n{{s3}}\n\n{{s4}}",
  );
  await first.send("Count the orders");
  async function keep(page) {
    await button(page, "Keep this run").click();
    await button(page.getByRole("dialog"), "Keep").click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  const listed = (page) => page.getByRole("list", { name: "Kept runs" }).getByRole("listitem");
  await first.more();
  await keep(first.page);
  await expect(listed(first.page)).toHaveText([/^Count the orders.*Kept by .+ on /]);

  const report = await openEditor(first, chrome, "Orders");
  await save(report);
  // Any paired client can send a page, and this one would call out in each way that it can.
  let calls = 0;
  const listener = createServer((socket) => socket.destroy(void calls++)).listen(0, "127.0.0.1");
  await once(listener, "listening");
  defer(() => listener.close());
  const away = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/`;
  const active = `<p id=end>Unchanged</p><script>end.remove()</script><img src=${away} onerror=end.remove()><link rel=preconnect href=${away}>
    <meta http-equiv=refresh content="0;${away}"><style>@import "${away}"</style><a href=${away}>Go</a><form><input></form>`;
  await report.route("**/kept", (route) => {
    const sent = route.request().postDataJSON();
    return route.continue({ postData: { ...sent, page: sent.page + active } });
  });
  await keep(report);
  await report.getByText("1 kept run").click();
  await expect(listed(report)).toHaveText([/^Orders/]);
  await expectAccessible(report, "kept-report");
  const opened = await chrome.opens("kept.html", () => listed(report).getByRole("link").click());
  const inert = opened.frameLocator("iframe");
  await expect(inert.getByText("I count 30.")).toBeVisible();
  await expect(inert.getByText("Unchanged")).toBeVisible();
  await expect(inert.locator("a, form, input, script")).toHaveCount(0);
  await first.close();
  await database.sql("DELETE FROM orders WHERE id > 20");

  const panel = await chrome.openPanel();
  await panel.button("Count the orders").click();
  const gone = panel.log.locator(".answer .gone");
  await expect(gone).toHaveText(["Totals by order Chart, not stored", "Every order Table, not stored"]);
  await expect(panel.button("Recompute")).toHaveCount(1);
  await expectAccessible(panel.page, "kept-reopened");

  const link = panel.page.getByRole("link", { name: /^Open the run kept/ });
  const viewer = await chrome.opens("kept.html", () => link.click());
  await expect(viewer.getByRole("heading", { level: 1 })).toHaveText(/^Kept by /);
  const frame = viewer.frameLocator("iframe[sandbox='']");
  await expect(frame.getByText("I count 30.")).toBeVisible();
  await expect(frame.locator("tbody tr")).toHaveCount(30);
  const chart = frame.getByRole("img", { name: /^Line chart/ }).first();
  await expect.poll(() => chart.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);

  await panel.recompute();
  await expect(gone).toHaveCount(0);
  await expect(panel.log).toContainText("I count 20.");
  await panel.button("Reports").click();
  await panel.page.getByText("2 kept runs of yours").click();
  await expectAccessible(panel.page, "kept-own");
  await panel.button("Delete kept run").last().click();
  await button(panel.page.getByRole("dialog"), "Delete").click();
  await expect(listed(panel.page)).toHaveText([/^Orders/]);
  await viewer.reload();
  await expect(viewer.getByText("There is no such kept run")).toBeVisible();
  expect(calls).toBe(0);
});
