import { readFile } from "node:fs/promises";
import { call, expect, query, runJS, test, USAGE } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";

/** A promise for the model to wait on, which the test releases. */
function latch() {
  const made = { release: () => {} };
  return Object.assign(made, {
    held: new Promise((resolve) => {
      made.release = resolve;
    }),
  });
}

test("a step shows what ran, what came of it and what the model read", async ({ start, model }) => {
  const { panel } = await start({ orders: 900 });
  const code = `const self = {}; self.self = self;\n({ n: orders.length, id: 2n ** 60n, at: new Date(0), by: new Map([[1, new Set([NaN])]]), none: undefined, self })`;
  model.script(
    [call("find_tables"), call("describe_table", { table: "orders" })],
    query("SELECT * FROM orders", "orders"),
    runJS(code),
    "There are **{{s4.n}}**.",
  );
  await panel.keepFolded();
  await panel.send("How many orders?");

  await expect(panel.steps.filter({ visible: true })).toHaveCount(0);
  const actions = await panel.log.locator(".turn-footer").boundingBox();
  expect(actions.height, "the actions are in one row").toBeLessThan(40);
  await panel.references.click();
  await expect(panel.step("s4").getByRole("button", { name: "Hide details" })).toBeFocused();
  await panel.button("Computed in 4 steps").click();
  await expect(panel.step("s1")).toBeHidden();
  await panel.button("Computed in 4 steps").click();
  await expect(panel.step("s1")).toBeVisible();
  await expect(panel.step("s3")).toContainText("Done · 900 rows");
  await expect(panel.log).toContainText(
    `${(4 * USAGE.input).toLocaleString("en-US")} tokens in, ${4 * USAGE.output} out`,
  );
  await expect(panel.page.locator("[data-total]")).toHaveText(
    /^The model has seen \d results with 5 of 900 rows$/,
  );
  expect(await copied(panel.button("Copy answer"))).toMatch(
    /^There are 900\.\n\nFigures as of [^\n]+ · Database: shop$/,
  );

  await panel.references.click();
  const step = panel.step("s4");
  await expect(step.getByRole("button", { name: "Hide details" })).toBeFocused();
  expect(await step.locator("pre").first().textContent()).toBe(code);
  await expect(step.locator("pre").nth(1)).toContainText(
    'id: 1152921504606846976n, at: Date("1970-01-01T00:00:00.000Z"), by: Map {1 => Set {NaN}}, none: undefined, self: {self: [cycle:',
  );
  expect(await step.locator('[data-receipt][data-sent="true"]').textContent()).toBe(
    model.last.results.at(-1),
  );

  await panel.message.fill("half a thought");
  await panel.button("Edit and run again").click();
  await expect(panel.message).toHaveText(`/js ${code}`, { useInnerText: true });
  await test.step("the editor colours and completes, and Tab then leaves it", async () => {
    await expect(panel.message).toBeFocused();
    await panel.message.fill("/js const n = ");
    await expect(panel.message.locator(".keyword")).toHaveText("const");
    await panel.page.keyboard.type("ord");
    await expect(panel.page.getByRole("option")).toHaveText(["ordersdataset"]);
    await expectAccessible(panel.page, "code-editor");
    await panel.page.keyboard.press("Tab");
    await expect(panel.message).toHaveText("/js const n = orders");
    await panel.page.keyboard.press("Tab");
    await expect(panel.message).not.toBeFocused();
  });
  await panel.send("/js ({ twice: orders.length * 2 })");
  await expect(panel.step("s6").getByRole("definition")).toHaveText("1800");
  await expect(panel.message).toHaveValue("half a thought");
  await expect((await panel.details("s6")).locator("[data-receipt]")).toHaveAttribute("data-sent", "false");
});

test("a typed step keeps its lines, so that a comment does not seem to swallow the rest", async ({
  start,
}) => {
  const { panel } = await start({ provider: "none" });
  const typed = "/sql SELECT 1 -- One\nAS n";
  await panel.send(typed);
  expect(await panel.log.getByText("/sql SELECT 1").innerText()).toBe(typed);
});

test("a call to a tool that does not exist is a failed step, and the turn goes on", async ({
  start,
  model,
}) => {
  const { panel } = await start();
  model.script(call("shell", { code: "ls" }), "I cannot do that.");
  await panel.send("List the files");
  await expect(panel.step("s1")).toContainText('there is no tool "shell"');
  expect(await panel.receipt("s1")).toBe(model.last.results[0]);
  await expect(panel.button("Edit and run again")).toHaveCount(0);
  await expect(panel.log).toContainText("I cannot do that.");
});

test("the grid sorts a dataset, and saves it in that order", async ({ start }) => {
  const { panel, database } = await start({ orders: 120, provider: "none" });
  await panel.send("/sql orders = SELECT id, total FROM orders ORDER BY id");
  await panel.button("Show rows").click();
  const grid = panel.page.getByRole("dialog");
  const firstId = grid.getByRole("cell").first();
  await expect(grid.getByRole("status")).toHaveText("1–120 of 120");

  const ids = (await database.sql("SELECT id FROM orders ORDER BY total DESC")).flat();
  await panel.button("Total").click();
  await panel.button("Total").press("Enter");
  await expect(grid.getByRole("columnheader", { name: "total" })).toHaveAttribute("aria-sort", "descending");
  await expect(firstId).toHaveText(ids[0]);

  const [file] = await Promise.all([
    panel.page.waitForEvent("download"),
    panel.button("Download CSV").click(),
  ]);
  expect(file.suggestedFilename()).toBe("orders.csv");
  const lines = (await readFile(await file.path(), "utf8")).trim().split("\r\n");
  expect(lines.map((line) => line.split(",")[0])).toEqual(["id", ...ids]);

  await panel.page.keyboard.press("Escape");
  await expect(panel.button("Show rows")).toBeFocused();
});

test("a column's numbers line up on their points, with no digit added", async ({ start }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send("/js [{ n: 7 }, { n: 7.5 }, { n: 7.125 }]");
  const numbers = panel.step("s1").locator("td > span");
  await expect(numbers).toHaveText(["7", "7.5", "7.125"]);
  const lefts = await numbers.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().left));
  for (const left of lefts) expect(left).toBeCloseTo(lefts[0], 0);
});

test("an environment that forbids export offers no CSV", async ({ start }) => {
  const { panel } = await start({ provider: "none", environment: { export: false } });
  await panel.send("/js [{ a: 1 }, { a: 2 }]");
  await panel.button("Show rows").click();
  await expect(panel.page.getByRole("dialog").getByRole("cell")).toHaveText(["1", "2"]);
  await expect(panel.button("Download CSV")).toHaveCount(0);
});

test("Recompute brings back what was never stored, dated, with no request to the model", async ({
  start,
  model,
  chrome,
}) => {
  const { panel: first, database } = await start({ orders: 30, environment: { privacy: "sealed" } });
  model.script(
    query("SELECT id, total FROM orders", "orders"),
    runJS("({ n: orders.length })"),
    call("render_chart", { dataset: "orders", type: "line", x: "id", y: "total" }),
    "There were {{s1.row_count}}, and I count {{s2.n}}.",
  );
  await first.send("Count the orders");
  await expect(first.references).toHaveText(["30", "30"]);
  await first.close();
  await database.sql("DELETE FROM orders WHERE id > 20");

  const panel = await chrome.openPanel();
  await panel.button("Count the orders").click();
  await expect(panel.references).toHaveText(["30", "not stored"]);
  await expect(panel.button("Recompute")).toHaveCount(1);
  await panel.recompute();

  await expect(panel.references).toHaveText(["20", "20"]);
  await expect(panel.log).toContainText("I count 20.As recomputed ");
  await expect(panel.button("Recompute")).toHaveCount(0);
  await expect(panel.button("Show rows")).toHaveCount(1);
  await expect(panel.step("s6").getByRole("figure")).toBeVisible();
  expect(model.requests).toHaveLength(4);
});

test("each open investigation keeps its sandbox, its draft and its turn", async ({ start, model }) => {
  const { panel } = await start();
  await panel.send("/js // One\nconst mine = 1");
  const { held, release } = latch();
  model.script({ text: "Slowly.", hold: held });
  await panel.submit("Take your time");
  await expect(panel.log).toContainText("Slowly.");
  await panel.message.fill("a draft");

  await panel.newInvestigation();
  await expect(panel.message).toHaveValue("");
  await panel.send("/js typeof mine");
  await expect(panel.step("s1")).toContainText("undefined");
  const tabs = panel.field("Open investigations").getByRole("listitem");
  await expect(tabs.first()).toContainText("(working)");
  release();
  await expect(tabs.first()).not.toContainText("(working)");

  await tabs.first().getByRole("button").first().click();
  await expect(panel.message).toHaveValue("a draft");
  await panel.send("/js ({ mine })");
  await expect(panel.step("s2").getByRole("definition")).toHaveText("1");
  await tabs.first().getByRole("button", { name: "Close" }).click();
  await expect(panel.log).toContainText("typeof mine");
});

test("a first message, half typed, outlasts a visit to another investigation", async ({ start }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send("/js // Earlier\n1");
  await panel.newInvestigation();
  await panel.message.fill("half a thought");
  await panel.button("Close Earlier").click();
  await panel.button("History").click();
  await panel.field("Investigations").getByText("Earlier").click();
  await expect(panel.step("s1")).toBeVisible();
  await panel.button("Untitled").click();
  await expect(panel.message).toHaveValue("half a thought");
});

test("History pages, searches, renames and deletes", async ({ start }) => {
  const { panel, connector } = await start({ provider: "none" });
  const { token } = (await panel.page.evaluate(() => chrome.storage.local.get("connection"))).connection;
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  for (let n = 1; n <= 59; n++) {
    await fetch(`${connector.address}/v1/investigations`, {
      method: "POST",
      headers,
      body: JSON.stringify({ title: `Old ${n}` }),
    });
  }
  await panel.send("/js 6 * 7");
  await panel.button("History").click();
  const items = panel.field("Investigations").getByRole("listitem");
  await panel.button("Show older").click();
  await expect(items).toHaveCount(60);

  await panel.button("Rename").first().click();
  await panel.field("Title").fill("The answer");
  await panel.field("Title").press("Enter");
  await expect(items.first()).toContainText("The answer");
  await panel.field("Search investigations").fill("answer");
  await expect(items).toHaveCount(1);
  await items.getByText("The answer").click();
  await expect(panel.page.getByRole("heading", { level: 1 })).toHaveText("The answer");

  await panel.button("History").click();
  await panel.button("Delete").first().click();
  await panel.page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(items.first()).toContainText("Old 59");
  await expect(panel.field("Search investigations")).toBeFocused();
  await panel.page.keyboard.type("answer");
  await expect(panel.page.getByText("Nothing matches")).toBeVisible();
  await panel.button("Back").click();
  await expect(panel.steps).toHaveCount(0);
});

test("Stop ends a stream or a query, and the next message works", async ({ start, model }) => {
  const { panel } = await start({ engine: "postgres" });
  model.script({ text: "Let me think", hold: latch().held });
  await panel.submit("Why?");
  await expect(panel.log).toContainText("Let me think");
  await panel.button("Stop").click();
  await expect(panel.log).toContainText("stopped");

  await panel.submit(
    "/sql WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up",
  );
  await expect(panel.step("s1")).toContainText(/Running · [1-9][\d,]* rows so far · \d+ s/);
  await panel.button("Stop").click();
  await expect(panel.step("s1")).toHaveAttribute("data-outcome", "interrupted");
  await panel.idle();
  await panel.send("/sql SELECT 42 AS n");
  await expect(panel.step("s2").getByRole("cell")).toHaveText("42");
});

test("the thread follows a stream until the reader leaves, and leaves earlier turns alone", async ({
  start,
  model,
}) => {
  const { panel } = await start();
  const long = (end) => `The start.\n\n${"A paragraph.\n\n".repeat(60)}${end}`;
  model.script(runJS("({ n: 1 })"), long("First end {{s1.n}}"));
  await panel.send("One");
  await expect(panel.log.getByText("The start.")).toBeInViewport();
  await panel.button("Jump to the end").click();
  await expect(panel.log.getByText("First end")).toBeInViewport();

  const { held, release } = latch();
  model.script(() => held.then(() => long("Second end")));
  await panel.submit("Two");
  await expect(panel.log.getByText("Two", { exact: true })).toBeInViewport();
  await panel.step("s1").scrollIntoViewIfNeeded();
  await expect(panel.button("Jump to the end")).toBeVisible();
  await panel.log
    .locator(".turn")
    .first()
    .evaluate((turn) => {
      window.changes = [];
      new MutationObserver((records) =>
        window.changes.push(
          ...records.map(({ type, target }) => `${type} of ${target.textContent.slice(0, 40)}`),
        ),
      ).observe(turn, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
  release();
  await panel.idle();
  await expect(panel.step("s1")).toBeInViewport();
  expect(await panel.page.evaluate(() => window.changes)).toEqual([]);
  await panel.button("Jump to the end").click();
  await expect(panel.log.getByText("Second end")).toBeInViewport();
});

test("a turn waits at the release budget until the user allows more", async ({ start, model }) => {
  const { panel } = await start({ limits: { release: "4KB" } });
  model.script(runJS('"x".repeat(3000)'), runJS('"y".repeat(3000)'), "That is all.");
  await panel.send("Read on");
  await expect(panel.log).toContainText("Paused at the release budget");
  await panel.turn(() => panel.button("Allow more").click());
  await expect(panel.log).toContainText("That is all.");
});
