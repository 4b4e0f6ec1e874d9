// An answer about one month is saved with no edit, and runs for any other.
import { call, Database, expect, runJS, test } from "./support";
import { euros, psql } from "./support/psql";
import { openEditor, proof, runFor, save } from "./support/report";

const BERLIN = "Europe/Berlin";
const NOVEMBER = { from: "2024-11-01", to: "2024-11-30" };
const QUESTION = "November against October, with twelve months";
/** A February of 29 days, the month in which the clocks go forward, and one whose month before is in another year. */
const OTHERS = [
  ["2024-02-01", "2024-02-29"],
  ["2025-03-01", "2025-03-31"],
  ["2025-01-01", "2025-01-31"],
];

/** An order every 47 minutes until today, so that each month's first and last hour have one. */
async function shop(start) {
  const stack = await start({ engine: "postgres", environment: { timezone: BERLIN, currency: "EUR" } });
  await stack.database.sql(`CREATE TABLE orders AS
    SELECT placed_at, ((n * 7919 % 10007) / 100.0)::numeric(8, 2) AS total
    FROM generate_series('2023-01-01Z'::timestamptz, now(), '47 minutes') WITH ORDINALITY AS t (placed_at, n)`);
  return stack;
}

function comparison(period: object | string, opening: string) {
  const totals = `SELECT sum(total) FILTER (WHERE placed_at >= :from) AS revenue,
      sum(total) FILTER (WHERE placed_at < :previous_until) AS before
    FROM orders WHERE placed_at >= :previous_from AND placed_at < :until`;
  const months = `SELECT date_trunc('month', placed_at) AS month, sum(total) AS revenue
    FROM orders WHERE placed_at >= :until::date - interval '12 months' AND placed_at < :until GROUP BY 1 ORDER BY 1`;
  return [
    [
      call("query", { title: "{{period}} and {{previous_period}}", sql: totals, dataset: "totals", period }),
      call("query", { title: "Twelve months to {{period}}", sql: months, dataset: "months", period }),
    ],
    runJS(`const [{ revenue, before }] = totals;
      ({ daily: revenue / params.days, change: revenue / before - 1 })`),
    call("render_table", {
      title: "Revenue up to {{period}}",
      dataset: "months",
      columns: [
        { column: "month", format: "month" },
        { column: "revenue", format: "money" },
      ],
    }),
    `${opening}In {{period}} revenue {{s3.change|sign:rose/fell/held}} to {{s1.rows[0].revenue|money}}, from ` +
      "{{s1.rows[0].before|money}} in {{previous_period}} ({{s3.change|change:2}}). " +
      "That is {{s3.daily|money}} a day.\n\n{{s4}}",
  ];
}

/** What psql makes of the month that starts on a day, which is given as SQL. */
async function monthOf(database, first: string) {
  const months = await psql(
    database,
    BERLIN,
    `WITH months AS (SELECT date_trunc('month', placed_at)::date AS month, sum(total) AS revenue FROM orders GROUP BY 1),
      pairs AS (SELECT *, lag(revenue) OVER (ORDER BY month) AS before FROM months)
    SELECT to_char(month, 'Mon YYYY'), ${euros("revenue")}, to_char(month, 'FMMonth YYYY'),
      CASE WHEN revenue > before THEN 'rose' ELSE 'fell' END, to_char(100 * (revenue / before - 1), 'FMS990.00"%"'),
      ${euros("revenue / extract(day FROM month + interval '1 month - 1 day')")}
    FROM pairs WHERE month <= ${first} ORDER BY month DESC LIMIT 12`,
  );
  const [[, revenue, name, moved, change, daily], [, before, previous]] = months;
  return {
    name,
    previous,
    prose: `In ${name} revenue ${moved} to ${revenue}, from ${before} in ${previous} (${change}). That is ${daily} a day.`,
    rows: months.map(([month, revenue]) => month + revenue).reverse(),
  };
}

async function expectMonth(place, { name, prose, rows }) {
  await expect(place.getByText(/^In .* a day\.$/)).toHaveText(prose);
  await expect(place.locator("tbody tr")).toHaveText(rows);
  await expect(place).toContainText(`Revenue up to ${name}`);
}

async function savedUnedited(panel, chrome) {
  const page = await openEditor(panel, chrome);
  await expect(proof(page)).toContainText(/\b([1-9]\d*) of \1 figures match/);
  await save(page);
  return page;
}

const title = (page) => page.getByRole("heading", { level: 1 });

test(`"${QUESTION}" is saved with no edit, and gives psql's figures for three other months`, async ({
  start,
  model,
  chrome,
}) => {
  const { panel, database, connector } = await shop(start);
  model.script(...comparison(NOVEMBER, "# {{period}} against {{previous_period}}\n\n"));
  await panel.send(QUESTION);
  const answer = panel.log.locator(".answer").last();
  await expectMonth(answer, await monthOf(database, "'2024-11-01'"));
  await expect(answer.getByRole("heading").first()).toHaveText("November 2024 against October 2024");
  await expect(panel.step("s1")).toContainText("November 2024 and October 2024");

  await database.sql("INSERT INTO orders VALUES ('2024-11-30 22:59Z', 1000), ('2024-11-30 23:00Z', 5000)");
  const november = await monthOf(database, "'2024-11-01'");
  const reopened = await chrome.reopen(panel);
  await reopened.recompute();
  await expectMonth(reopened.log.locator(".answer").last(), november);

  const page = await savedUnedited(reopened, chrome);
  await expectMonth(page.getByRole("main"), november);
  const id = new URL(page.url()).searchParams.get("id");
  for (const [from, to] of OTHERS) {
    const month = await monthOf(database, `'${from}'`);
    const heading = `${month.name} against ${month.previous}`;
    await runFor(page, from, to);
    await expect(title(page)).toHaveText(heading);
    await expectMonth(page.getByRole("main"), month);
    const { code, stdout } = await connector.run("report", "run", id, "--from", from, "--to", to);
    expect({ code, start: stdout.split("\n\n").slice(0, 2) }).toEqual({
      code: 0,
      start: [heading, month.prose],
    });
    expect(stdout + (await page.getByRole("main").innerText())).not.toMatch(/November|October|\{\{/);
  }
});

test("with no heading, the question's month does not become the title of another month's figures", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, database } = await shop(start);
  model.script(...comparison(NOVEMBER, ""));
  await panel.send(QUESTION);
  const page = await savedUnedited(panel, chrome);
  await runFor(page, "2024-02-01", "2024-02-29");
  await expectMonth(page.getByRole("main"), await monthOf(database, "'2024-02-01'"));
  await expect(title(page)).toHaveText(/\w/);
  await expect(title(page)).not.toHaveText(/Nov|Oct|\{\{/);
});

test("an answer about last month is recomputed for its own days, and its report follows the calendar", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, database, connector } = await shop(start);
  model.script(...comparison("last_month", "# {{period}} against {{previous_period}}\n\n"));
  await panel.send("Last month against the one before");
  const last = await monthOf(database, "date_trunc('month', now()) - interval '1 month'");
  await expectMonth(panel.log.locator(".answer").last(), last);
  const page = await savedUnedited(panel, chrome);
  await expect(page.getByLabel("Period")).toHaveValue("last_month");
  await expect(title(page)).toHaveText(`${last.name} against ${last.previous}`);
  await expectMonth(page.getByRole("main"), last);
  await page.close();

  // No test can wait for next month, so the stored steps are made those of an answer given in December 2024.
  const [[from, to]] = await psql(
    database,
    BERLIN,
    "SELECT (date_trunc('month', now()) - interval '1 month')::date, date_trunc('month', now())::date - 1",
  );
  await new Database("sqlite", `sqlite://${connector.dataDir}/reckon.db`).sql(
    `UPDATE steps SET body = replace(replace(body, '${from}', '${NOVEMBER.from}'), '${to}', '${NOVEMBER.to}')`,
  );
  const reopened = await chrome.reopen(panel);
  await reopened.recompute();
  await expectMonth(reopened.log.locator(".answer").last(), await monthOf(database, "'2024-11-01'"));
});

test("MySQL binds a period after an escaped quote, and a snippet may pass params to a function", async ({
  start,
  model,
  chrome,
}) => {
  const { panel, database } = await start({ engine: "mysql" });
  await database.sql(`CREATE TABLE visits (customer text, day date);
    INSERT INTO visits VALUES ('O''Brien', '2024-11-30'), ('O''Brien', '2025-02-01'), ('O''Brien', '2025-02-28'),
      ('Other', '2025-02-10'), ('O''Brien', '2025-03-01')`);
  const sql = String.raw`SELECT day FROM visits WHERE customer = 'O\'Brien' AND day >= :from AND day < :until AND customer <> ''`;
  model.script(
    call("query", { sql, dataset: "visits", period: NOVEMBER }),
    runJS("function describe(p) { return [p.from, p.to, p.days].join(' ') }\ndescribe(params)"),
    "## Regulars\n\nVisits in {{period}}: {{s1.row_count}}, over {{s2}} days.",
  );
  await panel.send("How often did they come?");
  await expect(panel.log).toContainText("Visits in November 2024: 1, over 2024-11-01 2024-11-30 30 days.");
  const page = await savedUnedited(panel, chrome);
  await runFor(page, "2025-02-01", "2025-02-28");
  await expect(page.getByRole("heading")).toHaveText(["Regulars: February 2025"]);
  await expect(page.getByRole("main")).toContainText(
    "Visits in February 2025: 2, over 2025-02-01 2025-02-28 28 days.",
  );
});
