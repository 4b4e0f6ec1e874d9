// A random report says the same in every form and on every host, and what it says is what psql does.
// RECKON_DOCUMENT_SEEDS=20 tries more reports.
import { readFile } from "node:fs/promises";
import readExcelFile from "read-excel-file/node";
import { atScale, expect, query, runJS } from "./support";
import { imported, recipeOf } from "./support/headless";
import { test } from "./support/mailbox";
import { psql } from "./support/psql";
import { randomReport } from "./support/random-report";
import { download, openEditor, runAgain, save } from "./support/report";

const SEEDS = Number(process.env.RECKON_DOCUMENT_SEEDS ?? 1);
const BERLIN = "Europe/Berlin";
const HOSTS = [
  { zone: "Asia/Tokyo", locale: "de-DE" },
  { zone: "America/Los_Angeles", locale: "en-US" },
  { zone: "UTC", locale: "de-DE" },
];
const MISSING = "No figure";

/** What befalls the rows once the report is saved, and what a run must then lack. */
const TWISTS = [
  { name: "a month with no rows", sql: () => "DELETE FROM sales", lacks: undefined },
  {
    name: "a table past 200 rows",
    sql: (day) => `INSERT INTO sales (paid, amount) SELECT '${day} 12:00Z', n FROM generate_series(1, 200) n`,
    lacks: "table",
  },
  {
    name: "a snippet that throws",
    sql: (day) => `INSERT INTO sales (paid, amount) VALUES ('${day} 12:00Z', 2e6)`,
    lacks: "snippet",
  },
];

/** All that one form says. A table is its rows, and the chart its points. */
interface Said {
  failed: boolean;
  title?: string;
  figures: string[];
  rows: unknown[][];
  points?: string[];
}

async function byPsql(database, { sql, figures }, lacks?: string): Promise<Said> {
  const ask = (text: string) => psql(database, BERLIN, text);
  const [[[title]], [values], sales, weekdays, points] = await Promise.all(
    [sql.title, sql.figures, sql.sales, sql.weekdays, sql.points].map(ask),
  );
  const computed = lacks !== "snippet";
  return {
    failed: Boolean(lacks),
    title,
    figures: values.map((value, at) => (figures[at].code && !computed ? MISSING : value)),
    rows: [...(lacks === "table" ? [] : sales), ...(computed ? weekdays : [])].map((row) =>
      row.map((cell) => cell || "–"),
    ),
    points: computed ? points.flat() : [],
  };
}

function read(text: string, rows: unknown[][]): Said {
  return {
    failed: text.includes("This run failed"),
    title: /Sales of \w+ \d{4}/.exec(text)?.[0],
    figures: Array.from(text.matchAll(/Figure \d+ is +(.*?);/g), ([, figure]) =>
      figure.startsWith(MISSING) ? MISSING : figure,
    ),
    rows: rows.filter(([first]) => /^(\d+|\w+day|Total)$/.test(String(first)) && first !== "Weekday"),
    points: text.match(/\w+day: \d+/g) ?? [],
  };
}

function fromText(text: string) {
  const lines = text.split("\n").filter((line) => line.startsWith("  "));
  return read(
    text,
    lines.map((line) => line.trim().split(/ {2,}/)),
  );
}

async function fromMarkup(chrome, html: string) {
  const { text, rows } = await chrome.control.evaluate((html) => {
    const { body } = new DOMParser().parseFromString(html, "text/html");
    for (const forPaper of body.querySelectorAll(".table-part")) forPaper.remove();
    const charts = new Set([...body.querySelectorAll("img")].map(({ alt }) => alt));
    return {
      text: [body.textContent, ...charts].join("\n"),
      rows: [...body.querySelectorAll("tr")].map((row) => [...row.cells].map((cell) => cell.textContent)),
    };
  }, html);
  return read(text, rows);
}

async function fromWorkbook(file: string | Buffer) {
  const sheets = await readExcelFile(file);
  const about = sheets.pop().data.flat().join("\n");
  const rows = sheets.flatMap(({ data }) => data);
  const toSecond = (cell) => (cell instanceof Date ? new Date(Math.round(+cell / 1000) * 1000) : cell);
  const { points: _, ...said } = read(
    about,
    rows.map((row) => row.map(toSecond)),
  );
  return said;
}

/** A workbook has no charts, and holds numbers and dates as such. */
function asWorkbook({ points: _, rows, ...said }: Said): Said {
  const held = (cell: string) => {
    if (cell === "–") return null;
    if (/^[-€\d,.]+$/.test(cell)) return Number(cell.replace(/[€,]/g, ""));
    return /\d{4}/.test(cell) ? new Date(`${cell} UTC`) : cell;
  };
  return { ...said, rows: rows.map((row) => row.map(held)) };
}

/** Checks an answer or a report on screen, and the two files that it gives. */
async function expectPage(name: string, chrome, place, expected: Said) {
  const onScreen = async () => fromMarkup(chrome, await place.innerHTML());
  await expect.poll(onScreen, { message: name }).toEqual(expected);
  const saved = async (label: string) => (await download(place.page(), label)).path();
  const html = await readFile(await saved("Download HTML"), "utf8");
  expect(await fromMarkup(chrome, html), `${name}, as HTML`).toEqual(expected);
  expect(await fromWorkbook(await saved("Download Excel")), `${name}, in Excel`).toEqual(
    asWorkbook(expected),
  );
}

async function expectUnattended(chrome, connector, mailbox, report: string, expected: Said) {
  const [printed, { code, mail }] = await Promise.all([
    connector.run("report", "run", report),
    mailbox.deliver(connector, report),
  ]);
  expect(fromText(printed.stdout), "reckon report run").toEqual(expected);
  expect([printed.code, code], "the exit status of each").toEqual(expected.failed ? [1, 1] : [0, 0]);
  if (expected.failed) {
    expect(mail.subject).toMatch(/^Failed: /);
    expect(fromText(mail.text)).toMatchObject({ figures: [], rows: [], points: [] });
    expect(mail.attachments).toEqual([]);
    return;
  }
  expect(mail.subject).toBe(expected.title);
  expect(fromText(mail.text), "the mail's text").toEqual(expected);
  expect(await fromMarkup(chrome, mail.html), "the mail's HTML").toEqual(expected);
  const { content } = mail.attachments.find(({ filename }) => filename.endsWith(".xlsx"));
  expect(await fromWorkbook(Buffer.from(content)), "the mail's workbook").toEqual(asWorkbook(expected));
}

for (const { zone, locale } of atScale(HOSTS.slice(0, 1), HOSTS)) {
  test.describe(`on a host in ${zone}, in ${locale}`, () => {
    test.use({ zone, locale });

    for (let seed = 1; seed <= SEEDS; seed++) {
      test(`seed ${seed}: every form has psql's figures and one verdict, and again as the rows change`, async ({
        databases,
        serve,
        chrome,
        model,
        mailbox,
      }) => {
        test.slow();
        const report = randomReport(seed);
        const database = await databases.create("postgres");
        await database.sql(report.table);
        const shop = { connection: database.url, timezone: BERLIN, currency: "EUR" };
        const connector = await serve(
          { agent: model.agent(), mail: mailbox.config, environments: { shop } },
          { env: { TZ: zone, LC_ALL: `${locale.replace("-", "_")}.UTF-8` } },
        );
        let panel = await chrome.openPanel();
        await panel.pair(connector);
        const host = await panel.page.evaluate(() => new Intl.DateTimeFormat().resolvedOptions());
        expect(host).toMatchObject({ timeZone: zone, locale });

        model.script(...report.script);
        // The figures' labels are the user's numbers, or they would be marked as the model's own.
        await panel.send(`What did we sell? Label the figures ${[...report.figures.keys()].join(", ")}.`);
        const page = await openEditor(panel, chrome);
        await save(page);
        const id = new URL(page.url()).searchParams.get("id");
        async function expectEverywhere(lacks?: string) {
          const expected = await byPsql(database, report, lacks);
          await expectPage("the answer", chrome, panel.log.locator(".answer").last(), expected);
          await expectPage("the report", chrome, page.locator("body"), expected);
          await expectUnattended(chrome, connector, mailbox, id, expected);
        }
        await expectEverywhere();

        for (const twist of TWISTS) {
          await test.step(twist.name, async () => {
            await database.sql(`DROP TABLE sales; ${report.table}; ${twist.sql(report.period.to)}`);
            panel = await chrome.reopen(panel);
            await panel.recompute();
            await runAgain(page);
            await expectEverywhere(twist.lacks);
          });
        }
      });
    }
  });
}

test("an alert and an answer read the first of 300 rows, and the length of a list past 1 MB", async ({
  databases,
  configure,
  model,
  mailbox,
}) => {
  const database = await databases.create("sqlite");
  await database.sql(`CREATE TABLE orders AS WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 300)
    SELECT id, id + 6 AS total FROM n`);
  const connector = await configure({
    agent: model.agent(),
    mail: mailbox.config,
    environments: { shop: { connection: database.url } },
  });
  const sql = "SELECT * FROM orders ORDER BY id";
  const code = `({ late: orders.filter((o) => o.id > 50).map((o) => ({ ...o, note: "late ".repeat(1000) })) })`;
  const text = "The first is {{s1.rows[0].total}}, and {{s2.late.length}} are late.";
  const filled = "The first is 7, and 250 are late.";
  const report = await imported(
    connector,
    recipeOf("Late", ["query", { sql, dataset: "orders" }], ["run_js", { code }], text),
  );

  for (const [holds, doesNot] of [
    ["s1.rows[0].total > 5", "s1.rows[0].total > 7"],
    ["s2.late.length = 250", "s2.late.length > 250"],
  ]) {
    expect(await mailbox.deliver(connector, report, "--when", holds), holds).toMatchObject({
      code: 0,
      mail: { subject: "Alert: Late", text: expect.stringContaining(filled) },
    });
    const quiet = await mailbox.deliver(connector, report, "--when", doesNot);
    expect(quiet, doesNot).toMatchObject({ code: 0, mail: undefined });
  }

  model.script(query(sql, "orders"), runJS(code), text);
  expect(await connector.run("ask", "--browser", "How many are late?")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(filled),
  });
});

test("an alert whose chart has only nulls is sent, and its times are on the business's clock", async ({
  databases,
  configure,
  mailbox,
}) => {
  const database = await databases.create("postgres");
  // 25 hours apart, so the two never have the same date.
  const [timezone, TZ] = ["Pacific/Kiritimati", "Pacific/Pago_Pago"];
  const connector = await configure(
    { mail: mailbox.config, environments: { shop: { connection: database.url, timezone } } },
    { env: { TZ } },
  );
  const sql =
    "SELECT day::date, NULL::numeric AS total FROM generate_series(date '2025-03-01', '2025-03-05', '1 day') day";
  const report = await imported(
    connector,
    recipeOf(
      "No sales",
      ["query", { sql, dataset: "days" }],
      ["render_chart", { dataset: "days", type: "line", x: "day", y: ["total"] }],
    ),
  );
  const clock = async () => (await psql(database, timezone, "SELECT localtimestamp(0), current_date")).flat();
  const [before, firstDay] = await clock();
  const { code, mail } = await mailbox.deliver(connector, report, "--when", "s1.row_count > 0");
  const [after, lastDay] = await clock();

  expect({ code, subject: mail.subject }).toEqual({ code: 0, subject: "Alert: No sales" });
  const asWritten = (time: string) => Date.parse(`${time} UTC`);
  for (const body of [mail.text, mail.html]) {
    expect(body).toContain("There are no rows to draw.");
    const [, stamp, zone] = /Figures as of (.*? [AP]M) ([\w/]+)/.exec(body);
    expect(zone).toBe(timezone);
    expect(asWritten(stamp)).toBeGreaterThanOrEqual(asWritten(before));
    expect(asWritten(stamp)).toBeLessThanOrEqual(asWritten(after));
  }
  expect(mail.attachments.map(({ filename }) => filename)).toEqual([
    expect.stringMatching(`^No sales (${firstDay}|${lastDay}).xlsx$`),
  ]);
});
