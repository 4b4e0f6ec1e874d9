import { call, expect, markersIn, test } from "./support";
import { expectAccessible } from "./support/axe";
import { euros, psql } from "./support/psql";
import { openEditor, proof, runFor, save } from "./support/report";

const listed = (panel, section: string) =>
  panel.page.getByRole("list", { name: section }).getByRole("listitem");
const outcome = (panel) => panel.page.locator(".definition-outcome");
const figure = (panel) => panel.page.locator(".definition-figure");
const confirm = (panel, name: string) => panel.page.getByRole("dialog").getByRole("button", { name }).click();

/** Makes the panel another user's, given the flags of `reckon pair`. */
async function become(panel, connector, ...flags: string[]) {
  const connection = { address: connector.address, token: await connector.token(...flags) };
  await panel.button("History").click();
  await panel.page.evaluate((connection) => chrome.storage.local.set({ connection }), connection);
  await expect(panel.message).toBeVisible();
}

async function fill(panel, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await panel.field(label).fill(value);
}

test("a curator approves the model's drafts, and a colleague's question takes one request", async ({
  start,
  model,
  chrome,
}) => {
  const environment = { privacy: "sealed", currency: "EUR", timezone: "UTC" };
  const { panel, connector, database } = await start({ engine: "postgres", orders: 900, environment });
  const settled = "FROM orders WHERE settled_at IS NOT NULL";
  const [[rows, allTime]] = await psql(database, "UTC", `SELECT count(*), ${euros("sum(total)")} ${settled}`);
  const revenueIn = async (month: string) =>
    (
      await psql(
        database,
        "UTC",
        `SELECT ${euros("sum(total)")} ${settled} AND to_char(placed_at, 'YYYY-MM') = '${month}'`,
      )
    )[0];

  await become(panel, connector, "--user", "curator", "--curator");
  await panel.page.setViewportSize({ width: 360, height: 800 });
  await panel.button("Definitions").click();
  await expect(panel.button("Draft definitions")).toBeVisible();
  await expectAccessible(panel.page, "definitions-none");
  const table = {
    sql: `SELECT id, note, total, placed_at ${settled}`,
    key: ["id"],
    time: "placed_at",
    replaces: ["orders"],
  };
  const metric = { table: "sales", value: "sum(total)", format: "money" };
  model.script(
    [
      call("propose_definition", { name: "sales", about: "Orders that were paid", ...table }),
      call("propose_definition", { name: "revenue", about: "What paid orders come to", ...metric }),
    ],
    "I drafted a table and a metric.",
  );
  await panel.turn(() => panel.button("Draft definitions").click());

  await panel.button("Definitions").click();
  await expect(listed(panel, "Waiting for approval")).toHaveText([
    /^sales .*Draft table, written by the model$/,
    /^revenue .*Draft metric, written by the model$/,
  ]);
  await expect(listed(panel, "Metrics")).toHaveCount(0);
  await panel.button(/^revenue/).click();
  await expect(panel.button("Approve")).toHaveCount(0);
  await panel.button("Review sales").click();
  await expect(panel.page.getByRole("cell", { name: "marker-1-end" })).toBeVisible();
  await expectAccessible(panel.page, "definitions-draft");
  await panel.button("Approve").click();
  await expect(outcome(panel)).toContainText(
    `Its key (id) was proved unique over ${rows} rows. It leaves out ${900 - Number(rows)} of the 900 rows of orders.`,
  );
  await expect(listed(panel, "Waiting for approval")).toHaveCount(1);
  await expectAccessible(panel.page, "definitions-approved");
  await panel.button("Review the next draft").click();
  await expect(figure(panel)).toHaveText([allTime]);
  await panel.button("Approve").click();
  await expect(listed(panel, "Metrics")).toHaveText([/^revenue/]);

  await become(panel, connector, "--user", "colleague");
  const before = model.requests.length;
  model.script([
    call("measure", {
      metrics: ["revenue"],
      period: { name: "custom", from: "2025-03-01", to: "2025-03-31" },
    }),
    call("answer", { text: "Revenue in {{period}} was {{s1.rows[0].revenue}}." }),
  ]);
  await panel.send("What was revenue in March 2025?");
  const [march] = await revenueIn("2025-03");
  await expect(panel.log.locator(".answer")).toContainText(`Revenue in March 2025 was ${march}`);
  await expect(panel.log.locator(".answer [data-mark=approved]")).toHaveCount(1);
  expect(model.requests).toHaveLength(before + 1);
  expect(model.last.raw).toContain("What paid orders come to");

  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText("1 of 1 figure");
  await save(page);
  await runFor(page, "2025-04-01", "2025-04-30");
  const [april] = await revenueIn("2025-04");
  expect(april).not.toBe(march);
  await expect(page.getByRole("main")).toContainText(`Revenue in April 2025 was ${april}`);
  await expect(page.locator("[data-mark=approved]")).toHaveCount(1);

  // A later request carries the receipts of a measure whose every group is a marker.
  model.script(
    call("measure", { metrics: ["revenue"], by: ["note"], where: [{ column: "id", op: "<=", value: 20 }] }),
    (request) => `The largest is {{${request.receipt().step}.rows[0].note}}.`,
  );
  await panel.send("Which of the first twenty orders was the largest?");
  await expect(panel.log).toContainText(/The largest is marker-\d+-end/);
  expect(markersIn(model.received)).toEqual([]);
});

test("a query becomes a table, a colleague proposes, and a curator edits, withdraws and restores", async ({
  start,
  chrome,
}) => {
  const { panel: first, connector, database } = await start({ orders: 90, provider: "none" });
  await become(first, connector, "--user", "curator", "--curator");
  await first.send(`/sql in 2025-01-01..2025-01-31 -- Air orders
    SELECT id, customer, total, placed_at FROM orders WHERE shipper = 'Air' AND placed_at >= :from AND placed_at < :until`);
  await (await first.details("s1")).getByRole("button", { name: "Make a definition" }).click();
  await expect(first.field("Name")).toHaveValue("air_orders");
  await expect(first.field("Time")).toHaveValue("placed_at");

  // Neither a refusal nor closing the panel loses what was typed.
  await fill(first, { Key: "placed_at, nowhere", Replaces: "orders" });
  await first.button("Approve").click();
  await expect(first.page.getByRole("alert")).toContainText("nowhere");
  await first.close();
  const panel = await chrome.openPanel();
  await panel.page.setViewportSize({ width: 360, height: 800 });
  await panel.button("Definitions").click();
  await expect(panel.field("Key")).toHaveValue("placed_at, nowhere");
  await panel.field("Key").fill("id");
  await panel.button("Try it").click();
  const air = await database.number("SELECT count(*) FROM orders WHERE shipper = 'Air'");
  await expect(panel.page.getByText(`It leaves out ${90 - air} of the 90 rows of orders.`)).toBeVisible();
  await expectAccessible(panel.page, "definitions-form");
  await panel.button("Approve").click();
  await expect(listed(panel, "Tables")).toHaveText([/^air_orders/]);
  await expect(listed(panel, "Waiting for approval")).toHaveCount(0);

  await become(panel, connector, "--user", "colleague");
  for (const word of ["Lapsed means no order for a year", "Active means any order"]) {
    await panel.send(`/remember ${word}`);
  }
  for (const word of ["Active", "A week", "A year", "Big", "Small", "New", "Late"])
    await connector.run("definitions", "add", `${word} means what the handbook says`);
  await panel.button("Definitions").click();
  await expect(listed(panel, "Words").filter({ hasText: "Active means any order" })).toContainText(
    "what the handbook says",
  );
  await listed(panel, "Words").filter({ hasText: "Lapsed" }).getByRole("button", { name: "Propose" }).click();
  await expect(listed(panel, "Waiting for approval")).toHaveText([/^Lapsed.*Proposed by you/]);
  await panel.button("New metric").click();
  await fill(panel, { Name: "flights", About: "Orders by air" });
  await panel.field("Table").selectOption("air_orders");
  await panel.field("Value").fill("count(*)");
  await expect(panel.button("Approve")).toHaveCount(0);
  await panel.button("Propose").click();
  await expect(outcome(panel)).toHaveText("flights waits for a curator.");
  await expectAccessible(panel.page, "definitions-colleague");

  await become(panel, connector, "--user", "curator", "--curator");
  await panel.button("Definitions").click();
  await expect(listed(panel, "Waiting for approval")).toHaveText([
    /^flights.*by colleague$/,
    /^Lapsed.*by colleague/,
  ]);
  await panel.button("Share").click();
  await expect(listed(panel, "Waiting for approval")).toHaveCount(1);
  await panel.field("Search definitions").fill("LAPSED year");
  await expect(panel.page.getByRole("listitem")).toHaveText([/^Lapsed.*Shared by colleague/]);
  await panel.button("Stop sharing").click();
  await confirm(panel, "Stop sharing");
  await expect(listed(panel, "Words")).toHaveCount(0);
  await panel.button("Undo").click();
  await expect(listed(panel, "Words")).toHaveText([/^Lapsed.*Shared by colleague/]);
  await panel.field("Search definitions").fill("");
  await panel.button(/^flights/).click();
  await expect(figure(panel)).toHaveText([String(air)]);
  await panel.button("Approve").click();

  async function expectFlights(count: number) {
    await expect(outcome(panel)).toBeVisible();
    await panel.newInvestigation();
    await panel.send("/measure flights");
    await expect(panel.step("s1").getByRole("cell")).toHaveText([new RegExp(`^${count}$`)]);
    await panel.button("Definitions").click();
  }
  await listed(panel, "Metrics").getByRole("button").click();
  await panel.button("Edit").click();
  await panel.field("Value").fill("count(*) * 2");
  await panel.button("Cancel").click();
  await confirm(panel, "Cancel");
  await panel.button("Save draft").click();
  await expectFlights(air);
  await panel.button(/^flights.*Change to a metric/).click();
  await panel.page.getByText("It would replace version 1").click();
  await expect(panel.page.locator("pre")).toHaveText(["count(*) * 2", "count(*)"]);
  await expect(figure(panel)).toHaveText([String(air * 2)]);
  await expectAccessible(panel.page, "definitions-change");
  await panel.button("Approve").click();
  await expectFlights(air * 2);

  await listed(panel, "Metrics").getByRole("button").click();
  await panel.button("Stop sharing").click();
  await confirm(panel, "Stop sharing");
  await expect(listed(panel, "Waiting for approval")).toHaveText([/^flights/]);
  await panel.button("Undo").click();
  await expect(listed(panel, "Metrics")).toHaveCount(1);
  await expectFlights(air * 2);
});

test("a definition that the agent offers is kept, listed, shared and removed", async ({ start, model }) => {
  const { panel, connector } = await start({ environment: { notes: "Amounts are in pence." } });
  const text = "Lapsed means no order for <b>a year</b>";
  model.script(`Then I will count them so.\n\n/remember ${text}`, "Fine.");
  await panel.send("No, lapsed means no order for a year");
  await expect(panel.log.locator(".markdown")).toHaveText("Then I will count them so.");
  await panel.button("Remember this").click();
  await expect(panel.message).toHaveValue(`/remember ${text}`);
  await panel.turn(() => panel.button("Send").click());
  await expect(panel.log).toContainText(`Remembered: ${text}`);
  await expectAccessible(panel.page, "definition-kept");
  await panel.newInvestigation();
  await panel.send("How many have lapsed?");
  expect(model.last.body.messages[0].content).toContain(`\n- ${text}`);

  const added = await connector.run("definitions", "add", "A week starts on Sunday");
  await panel.button("Definitions").click();
  const items = listed(panel, "Words");
  await expect(items).toHaveText(["A week starts on SundayShared by you", `${text}Only for youPropose`]);
  await expect(panel.page.getByText("Amounts are in pence.")).toBeVisible();
  await expect(panel.button("Remove")).toHaveCount(1);

  await become(panel, connector, "--curator");
  await panel.button("Definitions").click();
  await panel.button("Share").click();
  await expect(panel.button("Stop sharing")).toHaveCount(2);
  await expectAccessible(panel.page, "definitions");
  await items.filter({ hasText: "Lapsed" }).getByRole("button", { name: "Remove" }).click();
  await panel.page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(items).toHaveCount(1);

  expect((await connector.run("definitions", "list")).stdout).toMatch(
    /^ID .*\n\w+ +shop +\S+ +true +A week starts on Sunday\n$/,
  );
  await connector.run("definitions", "remove", added.stdout.trim());
  expect((await connector.run("definitions", "list", "--json")).stdout).toBe("[]\n");
});
