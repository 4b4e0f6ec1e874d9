// What a snippet computes does not depend on the zone or the language of the machine that runs it.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, output, query, reckonBinary, runJS, test } from "./support";
import { recipeOf } from "./support/headless";

test.use({ zone: "America/Los_Angeles" });

const ZONE = "Europe/Berlin";
const SEED = `CREATE TABLE sales (at timestamptz, total int);
  INSERT INTO sales VALUES ('2025-02-28 20:00Z', 1), ('2025-02-28 23:30Z', 20), ('2025-03-01 03:00Z', 300),
    ('2025-03-15 12:00Z', 4000), ('2025-03-31 22:30Z', 50000)`;
const SNIPPET = `const total = (inMarch) => exact.sum(sales.filter(inMarch), "total");
({
  month: total((s) => new Date(s.at).getMonth() === 2),
  bucket: total((s) => exact.bucket(s.at, "month") === "2025-03-01"),
  bounds: total((s) => new Date(s.at) >= new Date(2025, 2, 1) && new Date(s.at) < new Date("2025-04-01T00:00")),
  offset: -new Date(Date.now()).getTimezoneOffset(),
  zone: Temporal.Now.zonedDateTimeISO().timeZoneId,
  time: new Date(sales[1].at).toLocaleString(),
  temporal: Temporal.Instant.from(sales[1].at).toLocaleString(),
  number: (1234.5).toLocaleString(),
  order: ["z", "ä"].sort((a, b) => a.localeCompare(b)).join(""),
})`;
const KEYS = ["month", "bucket", "bounds", "offset", "zone", "time", "temporal", "number", "order"];
const TEXT = KEYS.map((key) => `{{s2.${key}}}`).join(" / ");

test("March is the business's March in a browser and at a terminal, wherever they are", async ({
  start,
  model,
  folder,
}) => {
  const { panel, database, connector } = await start({ engine: "postgres", environment: { timezone: ZONE } });
  await database.sql(SEED);
  const [[march, offset, time]] = await database.sql(`SET timezone = '${ZONE}';
    SELECT sum(total), extract(timezone FROM now())::int / 60, to_char(min(at), 'FMMM/FMDD/YYYY, HH12:MI:SS AM')
    FROM sales WHERE date_trunc('month', at) = '2025-03-01'`);
  expect(march).toBe("4320");
  const expected = [march, march, march, offset, ZONE, time, time, "1,234.5", "äz"].join(" / ");

  const fetchSales = query("SELECT * FROM sales ORDER BY at", "sales");
  model.script(fetchSales, runJS(SNIPPET), TEXT);
  await panel.send("What did we sell in March?");
  await expect(panel.log).toContainText(expected);

  const path = join(folder, "march.reckon.json");
  const recipe = recipeOf("March", ["query", fetchSales.args], ["run_js", { code: SNIPPET }], TEXT);
  await writeFile(path, JSON.stringify(recipe));
  // Chromium obeys LANG only where its language packs are installed. The unit tests change the locale everywhere.
  for (const env of [
    { TZ: "UTC" },
    { TZ: "Asia/Tokyo", LANG: "sv_SE.UTF-8", LANGUAGE: "sv", LC_ALL: "sv_SE.UTF-8" },
  ]) {
    const text = await output(reckonBinary, ["report", "run", path, "--config", connector.configPath], {
      env,
    });
    expect(text.replaceAll("\u202f", " "), env.TZ).toContain(expected);
  }
});

test("instants, wall clocks and dates are each read as PostgreSQL reads them", async ({ start, model }) => {
  const { panel } = await start({ engine: "postgres", environment: { timezone: ZONE } });
  const fields = (column: string) => `to_char(${column}, 'YYYY-FMMM-FMDD FMHH24:FMMI') AS ${column}_read`;
  // A year of times, each of which is in one column only.
  const times = `SELECT *, ${["at", "wall", "day"].map(fields)}, at::date AS at_day
    FROM (SELECT timestamptz '2025-01-01Z' + n * interval '110 min' AS at,
      timestamp '2025-01-01 00:01' + n * interval '110 min' AS wall, date '2020-01-01' + n AS day
      FROM generate_series(0, 4999) n) t`;
  const agreeing = `const read = (d) => \`\${d.getFullYear()}-\${d.getMonth() + 1}-\${d.getDate()} \${d.getHours()}:\${d.getMinutes()}\`;
    rows.filter((r) => ["at", "wall", "day"].every((name) => read(new Date(r[name])) === r[name + "_read"])
      && exact.bucket(r.at, "day") === r.at_day && exact.bucket(r.wall, "day") === r.wall.slice(0, 10)).length`;
  model.script(
    query(times, "rows"),
    runJS(agreeing),
    runJS("({ at: new Date(rows[0].at), wall: new Date(rows[0].wall), day: new Date(rows[0].day) })"),
    query("SELECT timestamp '2025-01-01' AS wall", "twin"),
    runJS("new Date(twin[0].wall).getHours()"),
    runJS("exact.wallClock(twin[0].wall).getHours()"),
    "{{s3.at | datetime}} {{s3.wall | datetime}} {{s3.day | date}}",
  );
  await panel.send("Read the times.");
  expect(model.last.receipt("s2").value).toBe(5000);
  expect(model.last.receipt("s5").error).toContain("exact.wallClock(time)");
  expect(model.last.receipt("s6").value).toBe(0);
  await expect(panel.references).toHaveText([/^Jan 1, 2025 01:00/, "Jan 1, 2025 00:01", "Jan 1, 2020"]);
});
