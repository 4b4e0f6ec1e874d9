import { call, expect, markersIn, runJS, test, textUnder } from "./support";
import { expectAccessible } from "./support/axe";
import { button, editBlock, finished, openEditor, proof } from "./support/report";
import { serialDate, workbook } from "./support/spreadsheet";

const LINES = 5000;
const numbers = Array.from({ length: LINES }, (_, at) => at + 1);
const reference = (n) => String(n).padStart(7, "0");
const cents = (n) => 1001 + n * 137;
const values = (ns, marker) =>
  ns.map((n) => `('${reference(n)}', ${cents(n) / 100}, 'marker-${marker + n}-end')`).join();

/** The bank's lines: one has another reference than its invoice, and one is a cent short. */
function statement({ renamed, short }) {
  return numbers.map((n) => ({
    day: 45_717 + (n % 12),
    reference: reference(n === renamed ? 900_000 + n : n),
    payer: `marker-${n}-end`,
    cents: cents(n) - (n === short ? 1 : 0),
  }));
}

/** As a German bank writes it, but with days that could all be months. */
function asCSV(lines) {
  const euros = (cents) => `${(cents / 100).toLocaleString("de-DE", { minimumFractionDigits: 2 })} €`;
  const rows = lines.map(
    ({ day, reference, payer, cents }) => `${day - 45_716}/03/2025;${reference};${payer};${euros(cents)}`,
  );
  const total = euros(lines.reduce((sum, line) => sum + line.cents, 0));
  const text = ["\ufeffStatement", "", "Day;Reference;Payer;Amount", ...rows, `Total;;;${total}`].join(
    "\r\n",
  );
  return { name: "Bank March.csv", mimeType: "text/csv", buffer: Buffer.from(text) };
}

function asWorkbook(lines, name = "Bank March.xlsx") {
  const rows = lines.map(({ day, reference, payer, cents }) => [
    serialDate(day),
    reference,
    payer,
    cents / 100,
  ]);
  const sheets = { Cover: [["Statement"]], Lines: [["Day", "Reference", "Payer", "Amount"], ...rows] };
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(workbook(sheets)) };
}

const RECONCILE = `const amounts = (rows) => new Map(rows.map((row) => [row.reference, row.amount]));
  const [invoiced, paid, seen] = [amounts(invoices), amounts(payments), new Set(bank_march.map((line) => line.Reference))];
  const where = (test) => bank_march.filter(test).map((line) => line.Reference).join();
  ({
    no_invoice: where((line) => !invoiced.has(line.Reference)),
    differs: where((line) => invoiced.has(line.Reference) && invoiced.get(line.Reference) !== line.Amount),
    unrecorded: where((line) => invoiced.has(line.Reference) && !paid.has(line.Reference)),
    not_at_bank: payments.filter((row) => !seen.has(row.reference)).map((row) => row.reference).join(),
    last_day: bank_march.map((line) => line.Day).sort().at(-1),
  })`;
const answer = (step) =>
  ["no_invoice", "differs", "unrecorded", "not_at_bank", "last_day"]
    .map((key) => `{{${step}.${key}}}`)
    .join(" and ");

const UNRECORDED = 777;
const planted = ({ renamed, short }) => [
  ...[900_000 + renamed, short, UNRECORDED, renamed].map(reference),
  "2025-03-12",
];
const [MARCH, CORRECTED, APRIL] = [
  { renamed: 42, short: 4999 },
  { renamed: 43, short: 2500 },
  { renamed: 5000, short: 1 },
];

async function twoDatabases({ databases, serve, chrome, model }, privacy) {
  const [app, billing] = await Promise.all([databases.create("postgres"), databases.create("mysql")]);
  const table = (name) =>
    `CREATE TABLE ${name} (reference varchar(7), amount decimal(12, 2), note text); INSERT INTO ${name} VALUES`;
  await app.sql(`${table("invoices")} ${values(numbers, 10_000)}`);
  await billing.sql(
    `${table("payments")} ${values(
      numbers.filter((n) => n !== UNRECORDED),
      20_000,
    )}`,
  );
  const environments = { app: { connection: app.url }, billing: { connection: billing.url, privacy } };
  const [connector, panel] = await Promise.all([
    serve({ agent: model.agent(), environments }),
    chrome.openPanel(),
  ]);
  await panel.pair(connector);
  await panel.button("Add an environment").click();
  return { connector, panel };
}

async function reconcile(panel, model) {
  model.script(
    call("query", { sql: "SELECT * FROM invoices ORDER BY reference", dataset: "invoices" }),
    call("query", {
      sql: "SELECT * FROM payments ORDER BY reference",
      dataset: "payments",
      environment: "billing",
    }),
    runJS(RECONCILE),
    answer("s4"),
  );
  await panel.send("Which bank lines do not agree?");
  await expect(panel.references).toHaveText(planted(MARCH));
}

async function choose(page, label, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(file);
}

async function everythingKept(connector, model) {
  const audit = JSON.stringify(await connector.audit());
  await connector.kill();
  expect(audit).toContain("Read from Bank March");
  return model.received + audit + textUnder(connector.dataDir) + connector.logs;
}

test("a statement is reconciled with two databases, one sealed, and again as a report", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const { connector, panel } = await twoDatabases({ databases, serve, chrome, model }, "sealed");
  const preview = panel.page.getByRole("dialog");
  await choose(panel.page, "Attach a file", asCSV(statement(MARCH)));
  await expect(preview).toContainText("2 March 2025 or 3 February 2025");
  await expect(preview).toContainText("Row 5,004 looks like a total");
  await expect(panel.field("Name")).toHaveValue("bank_march");
  await expect(panel.button("Attach")).toBeDisabled();
  await expectAccessible(panel.page, "file-preview");
  await panel.field("Day").selectOption("date_dmy");
  await panel.turn(() => panel.button("Attach").click());
  await expect(panel.step("s1")).toContainText("5,000 rows");
  await expect(panel.step("s1")).toContainText("marker-1-end");
  await expectAccessible(panel.page, "file-step");
  await reconcile(panel, model);

  await test.step("an edit asks for the file again, and takes a workbook", async () => {
    await (await panel.details("s4")).getByRole("button", { name: "Edit and run again" }).click();
    await panel.submit(`/js ${RECONCILE} `);
    await expect(panel.button("Use the same rows again")).toBeVisible();
    await expectAccessible(panel.page, "file-request");
    await choose(panel.page, "Choose a file", asWorkbook(statement(CORRECTED)));
    await panel.button("Use this file").click();
    await expect(panel.references).toHaveText([...planted(MARCH), ...planted(CORRECTED)]);
    await panel.idle();
  });

  const report = await openEditor(panel, chrome);
  await expect(proof(report)).toContainText(/(\d) of \1 figures match/);
  await expect(report.locator("[data-reference]")).toHaveText(planted(CORRECTED));
  await editBlock(report, "File s1");
  const inDoubt = report.getByLabel("If Amount is in doubt");
  await expect(report.getByLabel("If Day is in doubt")).toHaveValue("date_dmy");
  await expect(inDoubt).toHaveValue("");
  await inDoubt.scrollIntoViewIfNeeded();
  await inDoubt.selectOption("number_comma");
  await expect(inDoubt).toHaveValue("number_comma");
  await expectAccessible(report, "file-editor");
  await button(report, "Save report").click();
  await button(report, "Run").click();
  await choose(report, "Choose a file", {
    name: "Other.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("Day,Reference,Payer,Sum\n"),
  });
  await expect(report.getByRole("alert")).toContainText("lacks “Amount”");
  await expect(button(report, "Use this file")).toBeDisabled();
  await choose(report, "Choose another", asWorkbook(statement(APRIL), "Bank April.xlsx"));
  await button(report, "Use this file").click();
  await finished(report);
  await expect(report.locator("[data-reference]")).toHaveText(planted(APRIL));
  await expect(report.locator(".byline")).toContainText("Bank April.xlsx");
  await expectAccessible(report, "file-report");

  await button(report, "Run again").click();
  await button(report, "Close").click();
  await expect(report.locator('[data-step="s1"]')).toContainText("No file was read");

  expect(markersIn(await everythingKept(connector, model))).toEqual([]);
});

test("under summaries only the samples leave, be it a dropped workbook or pasted cells", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const { connector, panel } = await twoDatabases({ databases, serve, chrome, model }, "summaries");
  const { name, buffer } = asWorkbook(statement(MARCH));
  await panel.page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, buffer.toString("base64")],
  );
  await expect(panel.field("Sheet")).toHaveValue("Lines");
  await panel.turn(() => panel.button("Attach").click());

  const cells = `account\tn\n${numbers
    .slice(0, 70)
    .map((n) => `marker-${30_000 + n}-end\t${n}`)
    .join("\n")}`;
  const paste = () =>
    panel.message.evaluate((box, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, cells);
  await reconcile(panel, model);
  await paste();
  await panel.button("Paste as text").click();
  await expect(panel.message).toHaveValue(cells);
  await paste();
  await panel.field("Name").fill("class");
  await panel.button("Attach").click();
  await expect(panel.page.getByRole("dialog").getByRole("alert")).toContainText("cannot name a dataset");
  await panel.field("Name").fill("accounts");
  await panel.turn(() => panel.button("Attach").click());
  model.script("There are {{s5.row_count}}.");
  await panel.send("How many accounts?");
  await expect(panel.references.last()).toHaveText("70");

  await (await panel.details("s4")).getByRole("button", { name: "Edit and run again" }).click();
  await panel.submit(`/js ${RECONCILE} `);
  for (const dataset of ["bank_march", "accounts"]) {
    await panel.page
      .getByRole("dialog", { name: dataset })
      .getByRole("button", { name: "Use the same rows again" })
      .click();
  }
  await expect(panel.step("s10")).toContainText("Done · 70 rows");
  await expect(panel.step("s9")).toContainText(planted(MARCH)[0]);

  const samples = [0, 10_000, 20_000, 30_000].flatMap((from) =>
    [1, 2, 3, 4, 5].map((n) => `marker-${from + n}-end`),
  );
  expect(new Set(markersIn(await everythingKept(connector, model)))).toEqual(new Set(samples));
});

const csv = (name, text, encoding = "utf8") => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from(text, encoding),
});

async function oneDatabase({ databases, serve, chrome, model }, privacy) {
  const { url } = await databases.create("sqlite");
  const [connector, panel] = await Promise.all([
    serve({ agent: model.agent(), environments: { app: { connection: url, privacy } } }),
    chrome.openPanel(),
  ]);
  await panel.pair(connector);
  return { connector, panel };
}

test("under sealed, the first address of a list with no header does not leave as a name", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const { connector, panel } = await oneDatabase({ databases, serve, chrome, model }, "sealed");
  const preview = panel.page.getByRole("dialog");
  const addresses = [1, 2, 3].map((n) => `marker-${n}-end@example.com`);
  // As Excel saves "Unicode text".
  await choose(
    panel.page,
    "Attach a file",
    csv("Bank March.txt", `\ufeff${addresses.join("\r\n")}`, "utf16le"),
  );
  const sent = preview.getByText("Sent to the model even when sealed");
  await expect(sent).toContainText(addresses[0]);
  await expect(preview).toContainText("Row 1 could be the columns' names, or data");
  await expect(panel.button("Attach")).toBeDisabled();
  await expectAccessible(panel.page, "file-names");

  await panel.field("First row").selectOption("Data");
  await expect(sent).toContainText("its columns, column_1");
  await panel.turn(() => panel.button("Attach").click());
  model.script("There are {{s1.row_count}}.");
  await panel.send("How many addresses?");
  await expect(panel.references).toHaveText(["3"]);
  expect(model.received).toContain("column_1");
  expect(markersIn(await everythingKept(connector, model))).toEqual([]);
});

test("a replay takes pasted cells, and reads them as they were chosen to be read", async ({
  databases,
  serve,
  chrome,
  model,
}) => {
  const { panel } = await oneDatabase({ databases, serve, chrome, model }, "summaries");
  const cells =
    "payee\tday\tamount\tfee\nAnn\t3/4/2025\t800.00 DR\t\nBob\t3/5/2025\t1,250.00 CR\t\nTOTAL\t3/6/2025\t60.00 DR\t";
  await choose(panel.page, "Attach a file", csv("lines.tsv", cells));
  await panel.field("day").selectOption("date_mdy");
  await panel.field("Negative in amount").selectOption("DR");
  await panel.page.getByLabel("Leave it out").uncheck();
  await expectAccessible(panel.page, "file-choices");
  await panel.turn(() => panel.button("Attach").click());
  const SUM = '/js lines.at(-1).day + ": " + lines.reduce((sum, line) => sum + line.amount + line.fee, 0)';
  await panel.send(SUM);
  await expect(panel.step("s2")).toContainText("2025-03-06: 390");

  await (await panel.details("s2")).getByRole("button", { name: "Edit and run again" }).click();
  await panel.submit(`${SUM} `);
  await expect(panel.button("Use the same rows again")).toBeVisible();
  await panel.page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    `${cells.replace("payee", "PAYEE")}0.25`,
  );
  await panel.page.keyboard.press("ControlOrMeta+v");
  await panel.button("Use this file").click();
  await expect(panel.step("s4")).toContainText("2025-03-06: 390.25");
});
