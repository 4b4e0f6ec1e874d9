import { call, expect, markersIn, type Panel, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";

const footer = (panel: Panel) => panel.page.locator("[data-total]");
const shield = (panel: Panel) => panel.page.getByTitle("What the model may read");

/** Opens each part under a heading of the account, and reads it. */
async function textsOf(panel: Panel, section: string) {
  const parts = panel.page.locator(`[${section}] details`);
  await expect(parts.first()).toBeVisible();
  for (const part of await parts.all()) await part.locator("summary").click();
  await expect(parts.locator("pre")).toHaveCount(await parts.count());
  return parts.locator("pre").allTextContents();
}

test("the footer and its view say what the model's server received, and what it did not", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, connector } = await start({ orders: 3, environment: { notes: "Totals are in pence." } });
  await panel.send("/remember Late means settled after it was due");
  await panel.send("/sql SELECT id, note FROM orders");
  await expect(footer(panel)).toHaveText("3 rows fetched; nothing went to the model");

  model.script(runJS("({ n: 1 })"), "Done.");
  await panel.send("Is card 4111 <late>?");
  expect(markersIn(model.received)).toHaveLength(3);
  await expect(footer(panel)).toHaveText("The model has seen 2 results with 3 of 3 rows");
  await panel.send("/sql SELECT 'unsent' AS n");
  await panel.close();

  const again = await chrome.openPanel();
  await again.page.locator("section", { hasText: "Recent" }).getByRole("button").click();
  await footer(again).getByRole("button").click();
  await expect(again.page.getByRole("dialog")).toContainText(
    "In all: 2 messages, the schema, 2 results with 3 of",
  );
  const [schema, notes, , ...conversation] = await textsOf(again, "data-sent-parts");
  expect(notes).toMatch(/Totals are in pence.*Late means settled after it was due/s);
  expect(conversation).toEqual([
    "/sql SELECT id, note FROM orders",
    expect.stringContaining("marker-3-end"),
    "Is card 4111 <late>?",
    model.last.results[0],
  ]);
  await expectAccessible(again.page, "sent");
  const onTheWire = (text) => JSON.stringify(text).slice(1, -1);
  const received = JSON.stringify(model.last.body);
  for (const text of [schema, notes, ...conversation]) expect(received).toContain(onTheWire(text));
  const unsent = await textsOf(again, "data-unsent-parts");
  expect(unsent).toEqual(["/sql SELECT 'unsent' AS n", expect.stringContaining('"n":"unsent"')]);
  expect(model.received).not.toContain("unsent");

  // A turn travels on a socket, and its records still say where it came from.
  const [question] = await connector.audit("--event", "question");
  expect(question).toMatchObject({ address: "127.0.0.1", client: expect.stringContaining("Chrome") });
  expect(question.browser).toBeTruthy();
  expect(question.administrator).toBeUndefined();
});

test("the shield that the user saw binds, though IT has reloaded with a looser one", async ({
  start,
  model,
}) => {
  const { panel, connector, database } = await start({ orders: 3, environment: { privacy: "sealed" } });
  await panel.message.fill("Read me a note.");
  const shop = { connection: database.url, privacy: "rows", open_columns: ["orders.note"] };
  connector.configure({ environments: { shop } });
  expect((await connector.run("reload")).code).toBe(0);
  await expect(shield(panel)).toHaveText("shop: sealed from model");

  model.script(query("SELECT note FROM orders WHERE id = 1"), "{{s1.rows[0].note}}");
  await panel.turn(() => panel.button("Send").click());
  await expect(panel.references).toHaveText(["marker-1-end"]);
  await expect(shield(panel)).toHaveText("shop: sealed from model");
  expect(markersIn(model.received)).toEqual([]);
});

test("a user seals an investigation, and unseals the next", async ({ start, model }) => {
  const { panel } = await start({ orders: 3 });
  async function ask(sealed: boolean) {
    await shield(panel).click();
    await panel.field("Seal this investigation").setChecked(sealed);
    await panel.button("Close").click();
    model.script(query("SELECT note FROM orders WHERE id = 1"), "{{s1.rows[0].note}}");
    await panel.send("Read me a note.");
    await expect(panel.references).toHaveText(["marker-1-end"]);
    await expect(shield(panel)).toHaveText(sealed ? "shop: sealed from model" : "shop: model sees samples");
    return markersIn(model.received);
  }
  expect(await ask(true)).toEqual([]);
  await expect(footer(panel)).toContainText("with 0 of 1 row");
  await panel.newInvestigation();
  expect(await ask(false)).toEqual(["marker-1-end"]);
});

const FETCH = query("SELECT id, total, note, upper(note) AS shout FROM orders ORDER BY id", "orders");
/** Those that name no private column come first, since the first that does seals the rest. */
const WAYS_OUT = [
  FETCH,
  runJS("orders[10]"),
  runJS("({ count: orders.length, top: orders.slice(11, 13).map(o => ({ ...o })) })"),
  runJS("console.log('row', orders[13]); 1"),
  runJS("JSON.stringify(orders[14])"),
  runJS("Object.entries(orders[15])"),
  runJS("throw new Error(JSON.stringify(orders[16]))"),
  call("render_chart", { dataset: "orders", type: "bar", x: "id", y: "note" }),
  call("render_table", { dataset: "orders", columns: [{ column: "note", format: "money:USD" }] }),
  runJS("kept = orders.map(o => o.shout.toLowerCase()); kept[17]"),
  runJS("kept[18]"),
  runJS("({ [orders[19].note]: 1 })"),
];

test("no cell of a private column rides along in what the sandbox gives", async ({ start, model }) => {
  const { panel, connector, database } = await start({ orders: 25 });
  async function tryEach(answer: string) {
    model.script(...WAYS_OUT, answer);
    await panel.send("Read me a note.");
    return model.last.results.map((result) => markersIn(result).length > 0);
  }
  expect(await tryEach("Done.")).toEqual(WAYS_OUT.map(() => true));

  connector.configure({ environments: { shop: { connection: database.url, private_columns: ["note"] } } });
  expect((await connector.run("reload")).code).toBe(0);
  await panel.newInvestigation();
  expect(await tryEach("{{s1.rows[0].note}} {{s2.note}} {{s11}}")).toEqual(WAYS_OUT.map(() => false));
  expect(model.last.results.join()).not.toMatch(/marker/i);
  expect(model.last.receipt("s3").value).toEqual({ count: 25 });
  await expect(panel.references).toHaveText(["marker-1-end", "marker-11-end", "marker-19-end"]);
  await shield(panel).click();
  await expect(panel.page.getByRole("dialog")).toContainText(
    "not given the cells of note, or of columns whose names look secret",
  );
});

test("a file's private column is blanked under the name that its header has", async ({ start, model }) => {
  const { panel } = await start();
  const [chooser] = await Promise.all([
    panel.page.waitForEvent("filechooser"),
    panel.button("Attach a file").click(),
  ]);
  const buffer = Buffer.from("Payer,E-mail\nmarker-1-end,marker-2-end\nmarker-3-end,marker-4-end\n");
  await chooser.setFiles({ name: "payers.csv", mimeType: "text/csv", buffer });
  await panel.turn(() => panel.button("Attach").click());
  model.script(runJS("payers[1]['E-mail']"), "{{s2}}");
  await panel.send("Whom do I write to?");
  await expect(panel.references).toHaveText(["marker-4-end"]);
  expect(markersIn(model.received)).toEqual(["marker-1-end", "marker-3-end"]);
});
