// A German business whose year starts in April and whose week starts on Sunday, read on an American machine. Figures are held to psql's.
import { readFile } from "node:fs/promises";
import { call, expect, runJS } from "./support";
import { define } from "./support/definitions";
import { test } from "./support/mailbox";
import { psql } from "./support/psql";
import { download, openEditor, runAgain, save } from "./support/report";

const BERLIN = "Europe/Berlin";
const environment = {
  timezone: BERLIN,
  currency: "EUR",
  locale: "de-DE",
  week_start: "sunday",
  fiscal_year_start: 4,
};
const definitions = `
[tables.sales]
about = "Orders"
sql   = "SELECT * FROM sold"
key   = ["id"]
time  = "at"

[metrics.revenue]
about  = "Order totals"
table  = "sales"
value  = "sum(total)"
format = "money"
`;
const euros = "translate(to_char(sum(total), 'FM999,999,990.00'), ',.', '.,') || ' €'";
const APRIL = "(date_trunc('year', now() - interval '3 months') + interval '3 months')";
const SUNDAY = (time: string) => `(${time}::date - extract(dow FROM ${time})::int)`;
const plain = (text: string) => text.replace(/\s/g, " ");

test("a locale, a fiscal year and a week hold in every form", async ({
  start,
  model,
  chrome,
  mailbox,
}, info) => {
  const { panel, database, connector } = await start({
    engine: "postgres",
    environment,
  });
  await database.sql(`CREATE TABLE sold AS SELECT id, at, ((id * 7919 % 100007) / 100.0)::numeric(8, 2) AS total
    FROM generate_series(now() - interval '4 years', now(), '7 hours') WITH ORDINALITY AS t (at, id)`);
  await define(connector, definitions);
  const ask = (sql: string) => psql(database, BERLIN, sql);
  const inLastYear = `FROM sold WHERE at >= ${APRIL} - interval '1 year' AND at < ${APRIL}`;
  const [[revenue, year]] = await ask(`SELECT ${euros}, extract(year FROM ${APRIL}) ${inLastYear}`);
  const weeks = await ask(`SELECT ${SUNDAY("at")}, ${euros} ${inLastYear} GROUP BY 1 ORDER BY 1`);
  const [[lastWeek]] = await ask(`SELECT ${euros} FROM sold WHERE ${SUNDAY("at")} = ${SUNDAY("now()")} - 7`);
  const sentence = `Umsatz Apr. ${Number(year) - 1} – März ${year}: ${revenue}, Woche ab ${weeks[0][0]}, 1.234,5.`;

  const measure = { metrics: ["revenue"], period: "last_fiscal_year" };
  model.script(
    [
      call("measure", { ...measure, every: "week", total: true, dataset: "weeks" }),
      call("render_chart", { dataset: "weeks", type: "line", x: "period", y: ["revenue"] }),
      call("render_table", { dataset: "weeks" }),
    ],
    runJS(`({ week: exact.bucket(params.from, "week"), text: (1234.5).toLocaleString() })`),
    "Umsatz {{period}}: {{s1.totals[0].revenue}}, Woche ab {{s4.week}}, {{s4.text}}.\n\n{{s2}}\n\n{{s3}}",
  );
  await panel.send("Umsatz im letzten Geschäftsjahr?");
  const answer = panel.log.locator(".answer").last();
  await expect(answer.getByText(/^Umsatz Apr/)).toHaveText(sentence);
  await panel.screenshot(info.outputPath("panel.png"), { height: 1400 });

  const page = await openEditor(panel, chrome);
  await save(page);
  const main = page.getByRole("main");
  await expect(main.getByText(/^Umsatz Apr/)).toHaveText(sentence);
  await expect(main.locator("tbody td:last-child")).toHaveText(weeks.map(([, amount]) => amount));
  await expect(main.locator("tbody tr").first()).toContainText(/^\d+\. (März|Apr\.) \d{4}/);
  await page.screenshot({ path: info.outputPath("report.png") });
  const html = await readFile(await (await download(page, "Download HTML")).path(), "utf8");
  expect(html).toContain('<html lang="de-DE">');
  expect(html.replaceAll("&nbsp;", " ")).toContain(revenue);

  connector.configure({ mail: mailbox.config });
  const { mail } = await mailbox.deliver(connector, new URL(page.url()).searchParams.get("id"));
  expect(mail.html).toContain('<html lang="de-DE">');
  expect(plain(mail.text)).toContain(revenue);

  await page.getByLabel("Period").selectOption("This fiscal year");
  await runAgain(page);
  await expect(main).toContainText(`Umsatz Apr. ${year} – März ${Number(year) + 1}`);

  const { stdout } = await connector.run("ask", "/measure revenue in last_week");
  expect(plain(stdout)).toContain(lastWeek);
});
