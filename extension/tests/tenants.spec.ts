import { call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { button } from "./support/report";
import { ownerOf } from "./support/six-figures";
import { addTenants, catalogOf, schemaOf, TENANT_SCRIPTS } from "./support/tenants";

const LATE = "SELECT count(*) AS late FROM orders WHERE late ORDER BY late DESC";

test("a user paired to eu-* ranks just those tenants, and no key reaches the model", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const database = await databases.create("postgres");
  const own = ["eu-acme", "eu-brimble", "eu-corvid", "eu-dunmore"];
  await addTenants(database, [...own, "us-elkhorn"]);
  const connector = await serve(
    { agent: model.agent(), limits: { query: "10m" }, environments: { tenants: catalogOf(database) } },
    { files: TENANT_SCRIPTS },
  );
  const panel = await chrome.openPanel();
  await panel.pair(connector, "--key", "eu-*");
  const { page } = panel;
  await page.setViewportSize({ width: 360, height: 800 });
  const suggested = () => page.locator("datalist option").evaluateAll((all) => all.map(({ value }) => value));
  await expect.poll(suggested).toEqual(["*", ...own]);
  await panel.field("Tenant key").fill("*");
  await panel.field("Tenant key").blur();
  await expect(panel.field("Tables")).toContainText("orders");
  await expectAccessible(page, "every-tenant");

  const counts = await Promise.all(
    own.map(async (key) => [
      key,
      await database.number(`SELECT count(*) FROM ${schemaOf(key)}.orders WHERE late`),
    ]),
  );
  const ranked = counts.sort((a, b) => b[1] - a[1]).map((row) => row.map(String));
  const rows = () =>
    panel.log
      .locator("table")
      .last()
      .locator("tbody tr")
      .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  model.script(
    [query(LATE, "late"), runJS("Object.values(late[0]).join()")],
    "{{s1.rows[0].tenant}} has the most, with {{s1.rows[0].late}}.\n\n{{s1.rows}}",
  );
  await panel.send("Which tenant has the most late orders?");
  await expect(panel.log).toContainText(`${ranked[0][0]} has the most, with ${ranked[0][1]}.`);
  await expect.poll(rows).toEqual(ranked);
  expect(model.last.receipt("s2").notes[0]).toContain("holds a tenant's key");

  // One tenant keeps the others waiting, for as long as it takes to press Stop.
  await panel.submit(
    "/sql slow = SELECT pg_sleep(CASE WHEN current_schema() LIKE '%more' THEN 600 ELSE 0 END)::text AS slept",
  );
  await expect(panel.step("s3")).toContainText("3 of 4 tenants");
  await expectAccessible(page, "tenants-progress");
  await panel.button("Stop").click();
  await expect(panel.step("s3")).toContainText("Stopped");
  await panel.idle();

  await database.sql(`ALTER TABLE ${schemaOf("eu-corvid")}.orders DROP late`);
  model.script(query(LATE, "late"), "It failed on one tenant.");
  await panel.send("And now?");
  await expect(panel.step("s4")).toContainText('eu-corvid: column "late" does not exist');
  await expectAccessible(page, "tenant-failed");
  model.script(
    [query(LATE, "late"), call("render_chart", { dataset: "late", type: "bar", x: "tenant", y: ["late"] })],
    "{{s5.rows}}",
  );
  await panel.turn(() => panel.button("Go on without it").click());
  await expect.poll(rows).toEqual(ranked.filter(([key]) => key !== "eu-corvid"));
  const text = await copied(panel.button("Copy answer").last());
  expect(text).toContain("These figures leave out 1 tenant: eu-corvid.");
  expect(text).toContain("Tenants: every tenant of eu-*, without eu-corvid");
  await expectAccessible(page, "tenant-left-out");
  await panel.button("Include it again").click();
  await expect(panel.button("Include it again")).toHaveCount(0);

  // A colleague's report runs on this user's own tenants, and can go without one too.
  const step = { id: "s1", tool: "query", title: "Late", show: true, args: { sql: LATE } };
  const recipe = { reckon_report: 5, title: "Late", environment: "tenants", key: "*", blocks: [{ step }] };
  const id = await (await ownerOf(connector)).share(recipe);
  const report = await chrome.openReport(id);
  await expect(report.getByRole("main")).toContainText("It failed on 1 of 4 tenants.");
  await expectAccessible(report, "tenant-report-failed");
  await button(report, "Go on without eu-corvid").click();
  await expect(report.getByRole("main")).toContainText("These figures leave out 1 tenant: eu-corvid.");
  await expect(report.locator("tbody tr")).toHaveCount(3);
  await expectAccessible(report, "tenant-report");

  expect(model.received).not.toMatch(/acme|brimble|corvid|dunmore|elkhorn/i);
  const audited = (await connector.audit()).filter(({ event }) => event === "step.tenant");
  expect(
    audited
      .slice(0, 4)
      .map(({ key, sql }) => [key, sql])
      .sort(),
  ).toEqual(own.map((key) => [key, LATE]));
});
