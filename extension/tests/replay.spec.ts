import { readFileSync } from "node:fs";
import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { button, download, openEditor, proof, save, unfold } from "./support/report";

async function withT(start, options = {}) {
  const stack = await start(options);
  await stack.database.sql(`CREATE TABLE t (id integer, total integer, paid integer);
    INSERT INTO t VALUES (1, 10, 1), (2, 20, 0), (3, 30, 1)`);
  return stack;
}

const value = (panel, id: string) => panel.step(id).locator(".step-value");

test("what a snippet changed before it threw counts in Recompute and in a report", async ({
  start,
  chrome,
}) => {
  const { panel: first } = await withT(start);
  for (const step of [
    "/sql o = select * from t",
    "/js o = o.filter(r => r.paid); oops()",
    '/js exact.sum(o, "total")',
  ]) {
    await first.send(step);
  }
  const panel = await chrome.reopen(first);
  await panel.recompute();
  await expect(panel.step("s5")).toContainText("Failed, as before");
  await expect(value(panel, "s6")).toHaveText("40");
  await expect(panel.button("Recompute")).toHaveCount(0);

  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("1 of 1 figure matches the answer");
  await unfold(page);
  await page.getByRole("group", { name: "Calculation s2" }).getByRole("button", { name: "Remove" }).click();
  await expect(proof(page)).toContainText("Calculate from o was 40, and is now 60.");
  await expect(proof(page)).toContainText("No query's row count has changed.");
  await expectAccessible(page, "report-proof");
  await button(page, "Undo").click();
  await expect(proof(page)).toContainText("1 of 1 figure matches the answer");
  await expect(button(page, "Leave it out")).toHaveCount(0);
  await save(page);
  await expect(page.locator("[data-reference]")).toHaveText(["40"]);
  await expect(page.getByText("did not succeed")).toHaveCount(0);
  await expect(page.getByText("Checked on saving: 1 of 1 figure matches.")).toBeVisible();
});

test("rows that a snippet edits in place, under a shadowed name, are so in a report's chart", async ({
  start,
  chrome,
}) => {
  const { panel } = await withT(start);
  await panel.send("/sql o = select * from t");
  await panel.send("/js const r = {}; o.forEach(r => { r.total *= 100 })");
  await panel.send("/chart o bar id total");
  const page = await openEditor(panel, chrome);
  await save(page);
  await expect(page.getByRole("img", { name: /^Bar chart/ })).toHaveAttribute("alt", /1,000.*2,000.*3,000/);
  await expect(page.locator("[data-step]")).toHaveCount(1);
});

test("an answer has the figures of one dated run, on screen and when copied", async ({
  start,
  model,
  chrome,
}) => {
  const { panel: first, database } = await withT(start);
  model.script(
    [
      query("SELECT count(*) AS n FROM t"),
      query("SELECT * FROM t", "o"),
      runJS("({ paid: o.filter(r => r.paid).length })"),
    ],
    "{{s3.paid}} of {{s1.rows[0].n}} are paid. The list has {{s2.row_count}}.",
  );
  await first.send("How many are paid?");
  await database.sql("INSERT INTO t VALUES (4, 40, 1), (5, 50, 0)");
  const panel = await chrome.reopen(first);
  await panel.recompute();
  const time = panel.log.locator("time");
  const copyOf = async (text: string) => {
    const at = new Date(await time.getAttribute("datetime"));
    const words = at.toLocaleString("en-US", { dateStyle: "medium", timeStyle: "long", timeZone: "UTC" });
    const spaced = (text: string) => text.replaceAll("\u202f", " ");
    expect(spaced(await copied(panel.log.getByRole("button", { name: /^Cop/ })))).toBe(
      spaced(`${text}\n\nFigures as of ${words} · Database: shop`),
    );
    return at;
  };
  await expect(panel.references).toHaveText(["3", "5", "5"]);
  const recomputed = await copyOf("3 of 5 are paid. The list has 5.");
  await expectAccessible(panel.page, "recomputed");

  await panel.button("Show as answered").click();
  await expect(panel.references).toHaveText(["2", "3", "3"]);
  expect((await copyOf("2 of 3 are paid. The list has 3.")) < recomputed).toBe(true);
});

for (const [columns, reason] of [
  ["*", "Its rows no longer have paid."],
  ["total, paid", "no such column: paid"],
]) {
  test(`after a column of select ${columns} is renamed, later snippets are skipped`, async ({
    start,
    model,
    chrome,
  }) => {
    const { panel: first, database } = await withT(start);
    model.script(
      [
        query(`SELECT ${columns} FROM t`, "o"),
        runJS('sum = exact.sum(o.filter(r => r.paid), "total")'),
        runJS("({ sum })"),
        query("SELECT count(*) AS n FROM t"),
      ],
      "{{s3.sum}} from {{s4.rows[0].n}}.",
    );
    await first.send("What was paid?");
    await database.sql("ALTER TABLE t RENAME COLUMN paid TO settled");
    const panel = await chrome.reopen(first);
    await panel.recompute();
    await expect(panel.step("s5")).toContainText(reason);
    await expect(panel.step("s7")).toHaveAttribute("data-outcome", "skipped");
    await expect(panel.references).toHaveText(["No figure: step s7 was skipped", "3"]);
    await expectAccessible(panel.page, "diverged");

    await database.sql("ALTER TABLE t RENAME COLUMN settled TO paid");
    await panel.recompute();
    await expect(panel.references).toHaveText(["40", "3"]);
  });
}

test("an edit runs everything again, supersedes the answer, and is what a report saves", async ({
  start,
  model,
  chrome,
}) => {
  const { panel: first } = await withT(start);
  model.script(
    [query("SELECT * FROM t", "o"), runJS('({ sum: exact.sum(o, "total") })')],
    "It comes to {{s2.sum}}.",
  );
  await first.send("What is the total?");
  await first.edit("s1", "/sql o = SELECT * FROM t WHERE paid = 1");
  await expectAccessible(first.page, "superseded");

  const panel = await chrome.reopen(first);
  await expect(panel.log.locator(".answer[data-superseded] [data-reference]")).toHaveText("60");
  await expect(panel.log.locator(".answer[data-superseded]")).toContainText("Superseded");
  await expect(panel.references).toHaveText(["60", "40"]);
  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("1 of 1 figure matches");
  await save(page);
  await expect(page.getByText("It comes to 40.")).toBeVisible();
  await expect(page.locator("[data-reference]")).toHaveCount(1);
});

test("a replay starts from nothing, so that a snippet does not change its rows twice", async ({ start }) => {
  const { panel } = await withT(start);
  await panel.send("/js runs = (globalThis.runs ?? 0) + 1");
  await panel.send("/js runs");
  await panel.edit("s2", "/js runs * 10");
  await expect(value(panel, "s4")).toHaveText("10");
  await expect(panel.step("s2")).toContainText("superseded");

  await (await panel.details("s4")).getByRole("button", { name: "Edit and run again" }).click();
  await panel.button("Add it as a new step").click();
  await panel.send("/js runs * 20");
  await expect(panel.steps).toHaveCount(5);
  await expect(value(panel, "s5")).toHaveText("20");
});

test("a query's step shows and saves its own rows, whatever a snippet has done to the dataset", async ({
  start,
}) => {
  const { panel } = await withT(start);
  await panel.send("/sql o = select total from t");
  await panel.send("/js o.splice(1); o[0].total = 99");
  await panel.step("s1").getByRole("button", { name: "Show rows" }).click();
  await expect(panel.page.getByRole("dialog").getByRole("cell")).toHaveText(["10", "20", "30"]);
  const file = await download(panel.page, "Download CSV");
  expect(readFileSync(await file.path(), "utf8")).toBe("\uFEFFtotal\r\n10\r\n20\r\n30\r\n");
});

test("rows too many to keep twice come with a notice once a snippet has run", async ({ start }) => {
  const { panel } = await withT(start, { limits: { dataset: "20MB" } });
  await panel.send(
    "/sql o = select a.id, printf('%.*c', 400000, 'x') || a.id || b.id || c.id AS filler from t a, t b, t c",
  );
  const show = panel.step("s1").getByRole("button", { name: "Show rows" });
  const grid = panel.page.getByRole("dialog");
  await show.click();
  await expect(grid.getByRole("status")).toHaveText("1–27 of 27");
  await expect(grid).not.toContainText("may have changed");
  await panel.button("Close").click();
  await panel.send("/js o.splice(1).length");
  await show.click();
  await expect(grid).toContainText("A calculation has run since its query, and may have changed its rows.");
});

test("stopping an endless snippet says then what went, and Recompute brings it back", async ({ start }) => {
  const { panel } = await withT(start, { limits: { run_js: "60s" } });
  await panel.send("/sql o = select * from t");
  await panel.send("/js o.pop().id");
  await panel.submit("/js for (;;);");
  await expect(panel.step("s3").getByRole("timer")).toBeVisible();
  await panel.button("Stop").click();
  await expect(panel.log).toContainText("The sandbox was cleared, and o and every variable went with it.");
  await expectAccessible(panel.page, "cleared");
  await panel.recompute();
  await panel.send("/js o.length");
  await expect(value(panel, "s6")).toHaveText("2");
});

test("a Stop from elsewhere while a dataset loads unbinds that name alone", async ({ start }) => {
  const { panel, connector } = await withT(start, { engine: "postgres" });
  const headers = { Authorization: `Bearer ${await connector.token()}` };
  await panel.send("/sql o = select * from t");
  await panel.send("/sql slow = select 1 AS n");
  await panel.submit(
    "/sql slow = select repeat('x', 200), pg_sleep(n / 3000 * 20) from generate_series(1, 3000) n",
  );
  await expect(panel.step("s3").getByRole("timer")).toBeVisible();
  const path = `${connector.address}/v1/investigations`;
  const { investigations } = await (await fetch(path, { headers })).json();
  await fetch(`${path}/${investigations[0].id}/stop`, { method: "POST", headers });
  await panel.idle();
  await expect(panel.step("s3")).toHaveAttribute("data-outcome", "interrupted");
  await panel.send('/js o.length + " " + typeof slow');
  await expect(value(panel, "s4")).toHaveText("3 undefined");
});

test("a reopened sealed answer has one notice and one button", async ({ start, model, chrome }) => {
  const { panel: first } = await withT(start, { environment: { privacy: "sealed" } });
  model.script(
    [
      query("SELECT * FROM t", "o"),
      runJS("({ best: o[2].id, total: o[2].total })"),
      call("render_chart", { dataset: "o", type: "bar", x: "id", y: ["total"] }),
    ],
    "Best is {{s2.best}} with {{s2.total}}.",
  );
  await first.send("Which is best?");
  const panel = await chrome.reopen(first);
  await expect(panel.log.locator(".notice")).toHaveCount(1);
  await expect(panel.button("Recompute")).toHaveCount(1);
  await expectAccessible(panel.page, "reopened");

  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("No figure could be compared with the answer.");
  await expect(proof(page)).not.toContainText("match");
  await expect(proof(page)).toContainText("3 figures could not be compared");
  await panel.recompute();
  await expect(panel.log).toContainText("Best is 3 with 30.");
  await button(page, "Check again").click();
  await expect(proof(page)).toContainText("3 of 3 figures match");
});
