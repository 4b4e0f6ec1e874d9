import { call, expect, query, test } from "./support";
import { expectAccessible } from "./support/axe";
import { define } from "./support/definitions";

test("a wrong answer reaches a curator, and its test question fails until a definition is added", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const database = await databases.create("sqlite");
  await database.sql(`CREATE TABLE sales (id int PRIMARY KEY, buyer text, state text, total int, deleted_at date);
    INSERT INTO sales VALUES (1, 'marker-a', 'paid', 7654000, NULL), (2, 'marker-b', 'paid', 321, NULL),
      (3, 'marker-c', 'quoted', 1111111, '2025-01-01')`);
  const right = "SELECT sum(total) AS marker_right FROM sales WHERE state = 'paid'";
  expect(await database.number(right)).toBe(7654321);
  const shop = { connection: database.url, privacy: "sealed" };
  const connector = await serve({ agent: model.agent(), environments: { shop } });
  const become = async (...flags) =>
    chrome.control.evaluate((connection) => chrome.storage.local.set({ connection }), {
      address: connector.address,
      token: await connector.token(...flags),
    });
  // It can name the metric only once it has been told of it.
  model.always(({ raw, results }) => {
    const metric = /\b(\w+_takings)\b/.exec(raw)?.[1];
    if (results.length > 0) return `It is {{s1.rows[0].${metric ?? "n"}}}.`;
    return metric ? call("measure", { metrics: [metric] }) : query("SELECT sum(total) AS n FROM sales");
  });

  await become("--user", "analyst");
  const panel = await chrome.openPanel();
  const { page } = panel;
  await page.setViewportSize({ width: 360, height: 760 });
  await panel.send("What did we take?");
  await expect(panel.references).toContainText([/8,?765,?432/]);
  await panel.button("Right").click();
  await expect(panel.button("Right")).toHaveAttribute("aria-pressed", "true");
  await panel.button("Wrong").click();
  await panel.field("Comment").fill("Quotes are no marker-sale");
  await expectAccessible(page, "feedback-wrong");
  await panel.button("Share and send").click();
  await expect(panel.button("Wrong")).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByText(/^Turn off for/)).toHaveCount(0);
  await expectAccessible(page, "feedback-marked");

  await become("--user", "steward", "--curator");
  await expect(panel.button("Definitions")).toHaveAccessibleDescription("1 answer has feedback");
  await panel.button("Definitions").click();
  await expect(panel.field("Feedback")).toContainText(
    /analyst marked an answer wrong.*we take.*Quotes are no/,
  );
  await panel.button("Open").click();
  await expect(panel.log).toContainText("What did we take?");
  await expect(panel.button("Wrong")).toHaveCount(0);
  await panel.button("Definitions").click();
  await panel.button("Make a test question").click();
  await expect(panel.field("Question")).toHaveValue("What did we take?");
  await panel.field("Right SQL").fill(right);
  await expectAccessible(page, "feedback-test");
  await panel.button("Save").click();

  await panel.button("Run its query").click();
  await expect(panel.step("s1")).toContainText(/7,?654,?321/);
  await panel.idle();
  await panel.send("/sql SELECT count(*) AS n FROM sales");
  await expectAccessible(page, "feedback-check");
  await panel.step("s2").getByRole("button", { name: "Turn off for sales.deleted_at" }).click();
  await panel.button("Turn off").click();
  await expect(panel.step("s2")).toContainText("It is now off.");
  await panel.button("Definitions").click();
  await expect(panel.field("Checks that are off")).toContainText("left_in for sales.deleted_at");
  await expectAccessible(page, "feedback-list");
  await panel.button("Turn on").click();
  await expect(panel.field("Checks that are off")).toHaveCount(0);
  await panel.button("Dismiss").click();
  await expect(panel.button("Definitions")).not.toHaveAttribute("data-count");

  const failed = await connector.run("eval");
  expect(failed.stdout).toMatch(/\nwrong +2 .* doubtful +What did we take\?\n +It does not show 7654321\./);
  expect(failed.code).toBe(1);

  await define(
    connector,
    `[tables.paid]\nsql = "SELECT id, total FROM sales WHERE state = 'paid'"
     [metrics.net_takings]\ntable = "paid"\nvalue = "sum(total)"`,
  );
  const passed = await connector.run("eval", "--json");
  expect(JSON.parse(passed.stdout)).toMatchObject({
    right: 1,
    requests: 2,
    questions: [{ verdict: "right", marks: ["approved"], expected: [{ marker_right: 7654321 }] }],
  });
  expect(passed.code).toBe(0);
  expect(model.received).not.toMatch(/marker[-_]|7,?654,?321|8,?765,?432/);
  const ran = (await connector.audit()).filter(({ event, sql }) => event === "step.start" && sql === right);
  expect(ran).toHaveLength(3);
});
