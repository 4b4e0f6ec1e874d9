import { readFile } from "node:fs/promises";
import { call, expect, query, runJS, test } from "./support";
import { openEditor, save } from "./support/report";

// The business, the browser and the connector are each in a different zone.
const ZONE = "Pacific/Auckland";
test.use({ zone: "America/Los_Angeles" });

const RESOLVER = `
const [tenant] = connection.query({ table: "tenants", where: [{ column: "slug", op: "=", value: resolveKey }] });
return tenant.url;`;

const BY_SHIPPER_AND_MONTH = `
const late = orders.filter(o => o.settled_at > o.due_at);
const count = (key, of) => [...Map.groupBy(late, of)].map(([name, rows]) => ({ [key]: name, late: rows.length }));
const shippers = count("shipper", o => o.shipper).sort((a, b) => a.shipper.localeCompare(b.shipper));
const months = count("month", o => exact.bucket(o.placed_at, "month", "${ZONE}")).sort((a, b) => a.month.localeCompare(b.month));
({ late: late.length, shippers, months })`;

const WORST_CUSTOMERS = `
const worst = [...Map.groupBy(late, o => o.customer)]
  .map(([customer, rows]) => ({ customer, late: rows.length, value: exact.sum(rows.map(o => o.total)) }))
  .sort((a, b) => b.value - a.value).slice(0, 10);
({ worst })`;

const THEIR_ROWS = `
const theirs = late.filter(o => worst.some(w => w.customer === o.customer));
({ rows: theirs.map(({ id, customer, total }) => ({ id, customer, total })) })`;

/** The same analysis, by PostgreSQL. */
async function figures(database, zone = ZONE) {
  const from = "FROM orders WHERE settled_at > due_at AND placed_at < '2025-12-01'";
  const month = `to_char(placed_at AT TIME ZONE 'UTC' AT TIME ZONE '${zone}', 'YYYY-MM-01')`;
  const worst = `${from} GROUP BY customer ORDER BY sum(total) DESC LIMIT 10`;
  return {
    late: await database.number(`SELECT count(*) ${from}`),
    shippers: await database.sql(`SELECT shipper, count(*) ${from} GROUP BY 1 ORDER BY 1`),
    months: await database.sql(`SELECT ${month}, count(*) ${from} GROUP BY 1 ORDER BY 1`),
    worst: await database.sql(`SELECT customer, count(*), trim_scale(sum(total)) ${worst}`),
    rows: await database.sql(
      `SELECT id, customer, trim_scale(total) ${from} AND customer IN (SELECT customer ${worst}) ORDER BY total DESC`,
    ),
  };
}

function expectRows(table, rows) {
  const values = (cells) => cells.map((cell) => cell.title || cell.textContent);
  return expect.poll(() => table.locator("tbody td > span").evaluateAll(values)).toEqual(rows.flat());
}

/** What the panel and the report must both show. */
async function expectAnalysis(page, { late, shippers, months, worst }) {
  const cited = (reference) => page.locator(`[data-reference="{{${reference}}}"]`);
  await expect(cited("s2.late")).toHaveText(String(late));
  await expectRows(cited("s2.shippers"), shippers);
  await expectRows(cited("s2.months"), months);
  await expectRows(cited("s4.worst"), worst);
  const drawn = await page.locator("figure img:not(.on-paper)").getAttribute("alt");
  expect(drawn.match(/(?<=: )\d+/g)).toEqual(months.map(([, count]) => count));
}

test("an analyst's job, from a question to a report run for another tenant", async ({
  databases,
  serve,
  model,
  chrome,
}) => {
  const [catalog, acme, bolt] = await Promise.all([1, 2, 3].map(() => databases.create("postgres")));
  await Promise.all([acme.seedOrders(900), bolt.seedOrders(2500)]);
  await catalog.sql(
    `CREATE TABLE tenants (slug, url) AS VALUES ('acme', '${acme.url}'), ('bolt', '${bolt.url}')`,
  );
  const tenants = { connection: catalog.url, resolver: "resolve.js", resolve_key: "acme", timezone: ZONE };
  const connector = await serve(
    { agent: model.agent("anthropic"), environments: { tenants } },
    { files: { "resolve.js": RESOLVER }, env: { TZ: "Asia/Kolkata" } },
  );
  const panel = await chrome.openPanel();
  await panel.pair(connector, "--key", "*");
  const expected = await figures(acme);
  expect(expected.months, "the zone matters").not.toEqual((await figures(acme, "UTC")).months);

  await test.step("late shipments by shipper and month, a chart, and the ten worst customers", async () => {
    model.script(
      query("SELECT * FROM orders WHERE placed_at < '2025-12-01'", "orders"),
      runJS(BY_SHIPPER_AND_MONTH),
      "{{s2.late}} were late.\n\n{{s2.shippers}}\n\n{{s2.months}}",
      call("render_chart", { dataset: "months", type: "line", x: "month", y: "late" }),
      "Here it is.",
      runJS(WORST_CUSTOMERS),
      "By the value of their late orders:\n\n{{s4.worst}}",
    );
    await panel.send("Late shipments before December, by shipper and by month in our time zone.");
    await panel.send("Chart it.");
    await panel.send("Who are the ten worst customers?");
    expect(model.requests[0].raw).toContain(ZONE);
    await expectAnalysis(panel.page, expected);
  });

  await test.step("those rows, sorted, and a CSV of them", async () => {
    model.script(runJS(THEIR_ROWS), "{{s5.rows}}");
    await panel.send("Show me those rows.");
    await panel.references.last().getByRole("button", { name: "Show rows" }).click();
    const grid = panel.page.getByRole("dialog");
    for (const _ of ["ascending", "descending"]) await grid.getByRole("button", { name: "total" }).click();
    await expectRows(grid, expected.rows);

    const download = panel.page.waitForEvent("download");
    await panel.button("Download CSV").click();
    const lines = ["id,customer,total", ...expected.rows.map((row) => row.join(","))];
    expect(await readFile(await (await download).path(), "utf8")).toBe(`\uFEFF${lines.join("\r\n")}\r\n`);
    const exports = (await connector.audit()).filter(({ event }) => event === "export");
    expect(exports).toMatchObject([{ key: "acme", format: "csv", rows: expected.rows.length }]);
    await panel.page.keyboard.press("Escape");
  });

  await test.step("saved as a report", async () => {
    const editor = await openEditor(panel, chrome, "Late shipments");
    await save(editor);
    await expectAnalysis(editor, expected);
    await editor.close();
  });

  await test.step("run again another day, for another tenant, with no model", async () => {
    await panel.close();
    await connector.restart();
    const requests = model.requests.length;
    const reopened = await chrome.openPanel();
    await reopened.button("Reports").click();
    await reopened.page.getByRole("button", { name: /^Late shipments tenants/ }).click();
    const report = await chrome.page("report.html");
    await expectAnalysis(report, expected);

    await report.getByLabel("Tenant key").fill("bolt");
    await report.getByRole("button", { name: "Run again" }).click();
    await expect(report.getByText("tenant bolt")).toBeVisible();
    await expectAnalysis(report, await figures(bolt));
    expect(model.requests).toHaveLength(requests);
  });
});
