// A query that a check doubts, from its step to every form of its figures. Figures are held to psql's.
import { readFile } from "node:fs/promises";
import { mergeTests } from "@playwright/test";
import { call, expect, query, runJS } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { test as withMail } from "./support/mailbox";
import { test as withMCP } from "./support/mcp";
import { euros, psql } from "./support/psql";
import { download, openEditor, save } from "./support/report";
import { webhook } from "./support/webhook";
import { workbook } from "./support/workbook";

const test = mergeTests(withMail, withMCP);

const CARELESS =
  "SELECT carrier, sum(freight) AS freight FROM parcels NATURAL JOIN parcel_lines GROUP BY 1 ORDER BY 1";
const CAREFUL =
  "SELECT carrier, sum(freight) AS freight FROM parcels WHERE deleted_at IS NULL GROUP BY 1 ORDER BY 1";
const REPEATED = "A row of parcels is counted once for each row of parcel_lines that it joins.";
// Only the rows can settle this one, so in a report's run it is never stored.
const LEFT_IN = "marks as deleted";

const total = () => runJS('const total = exact.sum(costs, "freight"); ({ total })');
const table = () => call("render_table", { dataset: "costs", title: "Freight by carrier" });

test("a careless sum of freight is marked wherever it goes, and a mended one is right and unmarked", async ({
  start,
  model,
  chrome,
  mailbox,
  connect,
  defer,
}) => {
  test.slow();
  const { panel, database, connector } = await start({
    engine: "postgres",
    environment: { currency: "EUR" },
  });
  await database.sql(`CREATE TABLE parcels (parcel_id int PRIMARY KEY, carrier text, freight numeric(8, 2), deleted_at date);
    CREATE TABLE parcel_lines (line_id int PRIMARY KEY, parcel_id int REFERENCES parcels);
    INSERT INTO parcels SELECT n, (ARRAY['Air', 'Rail', 'Road'])[1 + n % 3], n * 37 % 900 / 10.0,
      CASE WHEN n % 11 = 0 THEN date '2025-01-01' END FROM generate_series(1, 500) n;
    INSERT INTO parcel_lines SELECT n, 1 + n % 500 FROM generate_series(1, 1340) n`);
  const sumOf = async (sql) =>
    (await psql(database, "UTC", `SELECT ${euros("sum(freight)")} FROM (${sql}) q`))[0][0];
  const [wrong, right] = [await sumOf(CARELESS), await sumOf(CAREFUL)];
  expect(wrong).not.toBe(right);
  const hook = await webhook(defer);
  connector.configure({ mail: mailbox.config, webhooks: { finance: { url: hook.url } } });
  await connector.restart();
  await panel.page.setViewportSize({ width: 360, height: 1100 });
  await panel.page.reload();

  model.script(
    [
      query(CARELESS, "costs"),
      total(),
      table(),
      query("SELECT count(*) AS n FROM parcels WHERE deleted_at IS NULL"),
    ],
    "Freight cost {{s2.total|money}}, over {{s4.rows[0].n}} parcels.\n\n{{s3}}",
  );
  await panel.send("What did freight cost?");
  await expect(panel.step("s1").getByRole("note")).toContainText([REPEATED, LEFT_IN]);
  await expect(panel.log.locator(".step:has(> .icon-check)")).toHaveAttribute("data-step", "s4");
  const marks = panel.log.locator("[data-mark=doubtful]");
  await expect(marks).toHaveCount(2);
  await expect(panel.log.locator(".marked")).toHaveText(wrong);
  await expect(marks.last()).toContainText(REPEATED);
  await expectAccessible(panel.page, "doubtful-answer");
  await marks.first().click();
  await expect(panel.step("s1").getByRole("button", { name: "Hide details" })).toBeFocused();

  const { sheets } = await workbook(panel.page);
  expect(sheets["Freight by carrier"][0]).toEqual([
    "Carrier",
    "Freight",
    null,
    expect.stringContaining(REPEATED),
  ]);
  const forms = {
    copy: await copied(panel.button("Copy answer")),
    richCopy: await copied(panel.button("Copy answer"), "text/html"),
    html: await readFile(await (await download(panel.page, "Download HTML")).path(), "utf8"),
    excel: sheets.About.flat().join("\n"),
  };

  const page = await openEditor(panel, chrome, "Freight");
  await save(page);
  await expect(page.locator("[data-mark=doubtful]")).toHaveCount(2);
  await expect(page.locator("[data-mark=doubtful]").last()).toContainText(LEFT_IN);
  await expectAccessible(page, "doubtful-report");
  const report = new URL(page.url()).searchParams.get("id");
  const { mail } = await mailbox.deliver(connector, report, "--webhook", "finance", "--when", "s2.total > 0");
  const run = JSON.parse((await connector.run("report", "run", report, "--json")).stdout);
  expect(run.marks).toMatchObject([
    { reference: "{{s2.total|money}}", kind: "doubtful" },
    { reference: "{{s3}}", kind: "doubtful" },
  ]);
  const sent = { mail: mail.text, richMail: mail.html, webhook: hook.texts[0] };
  for (const [name, form] of Object.entries({ ...forms, ...sent, run: run.text })) {
    const text = form.replace(/<[^>]*>/g, "").replaceAll("&nbsp;", " ");
    expect(text, name).toContain(`Freight cost ${wrong} ⚠, over 455 parcels.`);
    // Once for the table and the sign, and once for an alert's condition.
    const times = name in sent ? 2 : 1;
    for (const words of [`⚠ Doubtful: ${REPEATED}`, LEFT_IN])
      expect(text.split(words).length - 1, name).toBe(times);
  }

  const agent = await connect(connector, { transport: "http" });
  const both = [expect.stringContaining(REPEATED), expect.stringContaining(LEFT_IN)];
  expect((await agent.call("run_report", { report })).doubtful).toEqual({ s1: both, s2: both, s3: both });
  for (const browser of [[], ["--browser"]]) {
    const asked = await connector.run("ask", "--sealed", ...browser, `/sql ${CARELESS}`);
    expect(asked.stdout).toMatch(new RegExp(`⚠ Doubtful: ${REPEATED}.*${LEFT_IN}`));
  }

  await panel.page.bringToFront();
  await panel.newInvestigation();
  model.script(
    [query(CARELESS, "costs"), total()],
    [query(CAREFUL, "costs"), total(), table()],
    "Freight cost {{s4.total|money}}.\n\n{{s5}}",
  );
  await panel.send("What did freight cost?");
  expect(model.last.receipt("s1").checks).toMatchObject([{ code: "repeated_rows" }, { code: "left_in" }]);
  await expect(panel.references.first()).toHaveText(right);
  await expect(marks).toHaveCount(0);
  expect(await copied(panel.button("Copy answer"))).not.toMatch(/⚠|Doubtful/);
  await expectAccessible(panel.page, "mended-answer");

  model.script("About 73% of it.", "About 73% of {{s4.total|money}}.");
  await panel.send("How much of that was by air?");
  await expect(panel.log.locator("[data-mark=uncomputed]")).toHaveCount(1);
  expect(await copied(panel.button("Copy answer").last())).toContain(
    `About 73% † of ${right}.\n\n† The model's own: it cited no step for 73%.`,
  );
  await expectAccessible(panel.page, "own-number");
});
