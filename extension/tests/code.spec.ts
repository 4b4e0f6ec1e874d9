import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { call, expect, output, query, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";

const order = `class Order < ApplicationRecord
  PAID = 2
  FRAUD_HOLD = 7

  # An order stays on hold until <b>someone</b> in the risk team releases it.
  def review!
    update!(status: FRAUD_HOLD) if total > 5000 && customer.orders.none?(&:paid?)
  end
end
`;

test("the model explains a status code from the application, and never meets a secret", async ({
  start,
  model,
  folder,
  chrome,
}) => {
  const code = join(folder, "shop");
  const file = join(code, "app/models/order.rb");
  await mkdir(join(code, "app/models"), { recursive: true });
  await writeFile(file, order);
  for (const name of ["shop/.env", "target.txt"]) await writeFile(join(folder, name), "FRAUD_HOLD=planted\n");
  await symlink(join(folder, "target.txt"), join(code, "link.txt"));
  await output("git", ["-C", code, "init"]);
  await output("git", ["-C", code, "add", "--force", "."]);
  await writeFile(join(code, "notes.txt"), "FRAUD_HOLD=planted\n");

  const { panel } = await start({ orders: 3, environment: { code } });
  await panel.page.setViewportSize({ width: 360, height: 800 });
  const dialog = panel.page.getByRole("dialog");
  const shield = panel.page.getByTitle("What the model may read");
  await expect(shield).toHaveText("shop: sees code and samples");
  await shield.click();
  await expect(dialog).toContainText("It may search and read the code of shop");
  await expectAccessible(panel.page, "code-shield");
  await dialog.getByLabel("Seal this investigation").check();
  await expect(dialog).toContainText("Sealed keeps the code from it too.");
  await dialog.getByLabel("Seal this investigation").uncheck();
  await panel.page.keyboard.press("Escape");

  model.script(
    call("search_code", { search: "fraud_hold" }),
    ...[".env", "link.txt", "notes.txt", "app/models/order.rb"].map((path) => call("read_code", { path })),
    query("SELECT count(*) AS n FROM orders"),
    'Status 7 is a fraud hold: {{s1["app/models/order.rb:3"]}}. A first order over 5000 waits for the risk team: ' +
      '{{s5["app/models/order.rb:5-7"]}}. There are {{s6.rows[0].n}} orders.',
  );
  await panel.send("What does status 7 mean?");
  expect(model.received).toContain("FRAUD_HOLD = 7");
  expect(model.received).not.toContain("planted");
  await expect(panel.references).toHaveText(["app/models/order.rb:3", "app/models/order.rb:5-7", "3"]);
  await expect(panel.log).not.toContainText("The model's own");
  await expect(panel.page.locator("[data-total]")).toContainText("and 11 lines of code");
  const text = await copied(panel.button("Copy answer"));
  expect(text).toContain("risk team: app/models/order.rb:5-7.");
  expect(text).not.toContain("update!");
  await expect(await panel.details("s1")).toContainText("FRAUD_HOLD = 7");
  await expectAccessible(panel.page, "code-step");

  // The citation keeps the lines that were read, through a deployment, a new panel and a Recompute.
  await writeFile(file, "rewritten\n");
  await panel.close();
  const again = await chrome.openPanel();
  await again.page.setViewportSize({ width: 360, height: 800 });
  await again.page.locator("section", { hasText: "Recent" }).getByRole("button").click();
  await again.recompute();
  await expect(again.log).toContainText("As recomputed");
  await again.button("app/models/order.rb:5-7").click();
  const lines = again.page.getByRole("dialog").locator("[data-line]");
  await expect(lines).toHaveCount(9);
  await expect(lines.and(again.page.locator("mark"))).toHaveText(order.split("\n").slice(4, 7));
  await expectAccessible(again.page, "code-lines");
});
