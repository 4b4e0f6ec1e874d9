import { readFile } from "node:fs/promises";
import { atScale, call, expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";
import { copied } from "./support/clipboard";
import { download } from "./support/report";
import { workbook } from "./support/workbook";

const csvOf = async (panel) =>
  (await readFile(await (await download(panel.page, "Download CSV")).path(), "utf8"))
    .slice(1)
    .trimEnd()
    .split("\r\n");

async function gridOf(panel, place) {
  await panel.page.keyboard.press("Escape");
  await place.getByRole("button", { name: "Show rows" }).click();
  return panel.page.getByRole("dialog");
}

test("a table reads as PostgreSQL's own client has it: order, places, sorting and clocks", async ({
  start,
  model,
}) => {
  const { panel, database } = await start({
    engine: "postgres",
    environment: { timezone: "America/New_York" },
  });
  await database.sql(`CREATE TABLE t (order_id int, price numeric(8,2), quantity int, wait interval, fee money, due timestamp, paid_at timestamptz);
    INSERT INTO t VALUES (10248, 2.50, 1, '10 days', 1000, '2024-07-01', '2024-07-01 00:00Z'),
      (10249, 53781.30, 1, '2 days 03:00', -20, '2024-07-13', '2024-07-13 18:05:09Z'), (10250, NULL, 12000, '1 mon -1 day', 3, '2024-08-01', NULL)`);

  await test.step("with no help, headings are words, and numbers and dates read as such", async () => {
    await panel.send("/sql t = SELECT order_id, price, quantity, due, paid_at FROM t");
    await expect(panel.step("s1").getByRole("columnheader")).toHaveText([
      "Order ID",
      "Price",
      "Quantity",
      "Due",
      "Paid at",
    ]);
    await expect(panel.step("s1").getByRole("cell")).toHaveText([
      ...["10248", "2.50", "1", "Jul 1, 2024", "Jun 30, 2024 20:00"],
      ...["10249", "53,781.30", "1", "Jul 13, 2024", "Jul 13, 2024 14:05:09"],
      ...["10250", "–", "12,000", "Aug 1, 2024", "–"],
    ]);
    await expect(await gridOf(panel, panel.step("s1"))).toContainText("times in America/New_York");
    expect((await csvOf(panel)).map((line) => line.split(",")[1])).toEqual(["price", "2.50", "53781.30", ""]);
    await panel.page.keyboard.press("Escape");
  });

  await test.step("columns named as years keep the query's order", async () => {
    model.script(
      [
        query(`SELECT 'x' region, 1 "2025", 2 "2024" UNION SELECT 'y', 3, 4`, "years"),
        runJS("years"),
        query("SELECT * FROM t ORDER BY 1"),
      ],
      "{{s2.rows}}\n\n{{s3}}\n\n{{s4.rows[0].price}} {{s4.rows[0].due|month}} {{s4.rows[0].paid_at|month}}",
    );
    await panel.send("By year?");
    await expect(panel.references.getByRole("columnheader")).toHaveText([
      "Region",
      "2025",
      "2024",
      "Region",
      "2025",
      "2024",
    ]);
    await expect(panel.log).toContainText("2.50 Jul 2024 Jun 2024");
    for (const place of [panel.step("s2"), panel.references.nth(0), panel.references.nth(1)]) {
      await gridOf(panel, place);
      expect(await csvOf(panel)).toEqual(["region,2025,2024", "x,1,2", "y,3,4"]);
    }
    await panel.page.keyboard.press("Escape");
  });

  await test.step("intervals and money sort by value", async () => {
    await panel.send("/sql w = SELECT order_id, wait, fee FROM t");
    const grid = await gridOf(panel, panel.step("s5"));
    for (const column of ["Wait", "Fee"]) {
      await grid.getByRole("button", { name: column }).click();
      const ids = await database.sql(`SELECT order_id FROM t ORDER BY ${column}`);
      await expect(grid.locator("td:first-child")).toHaveText(ids.flat());
    }
    await panel.page.keyboard.press("Escape");
  });

  await test.step("an average is a number in the CSV, one record is a card, and no rows still have a header", async () => {
    const average = "SELECT avg(quantity) mean, count(*) n FROM t";
    await panel.send(`/sql ${average}`);
    await expect(panel.step("s6").getByRole("rowheader")).toHaveText(["Mean", "N"]);
    await gridOf(panel, panel.step("s6"));
    expect(await csvOf(panel)).toEqual(["mean,n", (await database.sql(average))[0].join()]);
    await panel.page.keyboard.press("Escape");
    await panel.send("/sql none = SELECT order_id, price FROM t WHERE false");
    await expect((await gridOf(panel, panel.step("s7"))).getByRole("status")).toHaveText("No rows");
    expect(await csvOf(panel)).toEqual(["order_id,price"]);
    await panel.page.keyboard.press("Escape");
  });

  await test.step("a long cell says how much is hidden", async () => {
    await panel.send("/sql long = SELECT repeat('😀', 1000000) AS text");
    await expect(panel.step("s8").getByRole("cell")).toHaveText(
      `${"😀".repeat(500)}… 999,500 more characters`,
    );
    await expect((await gridOf(panel, panel.step("s8"))).getByRole("cell")).toContainText(
      "… 999,500 more characters",
    );
    await panel.page.keyboard.press("Escape");
  });

  await test.step("a typed table keeps its rows, and can be edited", async () => {
    await panel.send("/table t due month, price money:EUR sum as Net price, quantity mean");
    await panel.send("/js t.splice(1); 0");
    await expect(panel.step("s9").locator("tfoot td")).toHaveText(["Total", "€53,783.80", "Mean 4,000.67"]);
    await expect((await gridOf(panel, panel.step("s9"))).locator("td:first-child")).toHaveText([
      "Jul 2024",
      "Jul 2024",
      "Aug 2024",
      "Total",
    ]);
    await panel.page.keyboard.press("Escape");
    await (await panel.details("s9")).getByRole("button", { name: "Edit and run again" }).click();
    await expect(panel.message).toHaveValue(
      '/table t due month, price money:EUR sum as "Net price", quantity mean',
    );
    await panel.button("Add it as a new step").click();
    await panel.send("/table w fee sum");
    await expect(panel.step("s11")).toContainText('fee holds the text "$1,000.00", and sum needs numbers.');
  });
});

const GRID_ROWS = atScale(50_000, 1_000_000);

test(`the grid scrolls through ${GRID_ROWS} rows, and searches, filters and sums them`, async ({ start }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send(
    `/js const big = Array.from({ length: ${GRID_ROWS} }, (_, i) => ({ id: i + 1, customer_name: 'Customer number ' + i % 997, amount: (i % 1000) / 10, rank: -i })); big`,
  );
  const grid = await gridOf(panel, panel.step("s1"));
  const box = grid.locator(".table");
  const ids = grid.locator("td:first-child");
  const status = grid.getByRole("status");
  const all = GRID_ROWS.toLocaleString("en-US");
  await expect(status).toHaveText(new RegExp(`^1–\\d\\d of ${all}$`));

  await box.hover();
  await panel.page.mouse.wheel(0, 120);
  await expect(ids.first()).not.toHaveText("1");
  await box.evaluate((box) => box.scrollTo({ top: box.scrollHeight }));
  await expect(ids.last()).toHaveText(String(GRID_ROWS));
  await box.evaluate((box) => box.scrollTo({ left: box.scrollWidth }));
  await expectAccessible(panel.page, "grid-end");
  for (const kept of [ids.last(), grid.getByRole("columnheader", { name: "Rank" })])
    await expect(kept).toBeInViewport({ ratio: 0.9 });

  await panel.field("Search rows").fill("NUMBER 996");
  const named = Array.from({ length: Math.floor(GRID_ROWS / 997) }, (_, n) => 996 + 997 * n);
  const count = named.length.toLocaleString("en-US");
  await expect(status).toHaveText(new RegExp(`^1–\\d\\d of ${count} found in ${all}$`));
  await panel.button("Add filter").click();
  await panel.field("Filter column").selectOption("Amount");
  await panel.field("Filter value").fill("ninety");
  await expect(grid.getByRole("alert")).toContainText("Type a number for Amount");
  await panel.field("Filter value").fill("99.5");
  await panel.field("Sum of").selectOption("Sum of Amount");

  const found = named.filter((i) => i % 1000 >= 995);
  await expect(ids).toHaveText(found.map((i) => String(i + 1)));
  await expect(grid.locator(".grid-sum")).toHaveText(
    (found.reduce((sum, i) => sum + (i % 1000), 0) / 10).toFixed(1),
  );
  expect(await csvOf(panel)).toHaveLength(1 + found.length);
  await expectAccessible(panel.page, "grid-filtered");
});

test("text stays text and digits stay whole in a workbook, and one that Excel cannot hold is refused", async ({
  start,
  model,
}) => {
  const { panel, connector, database } = await start();
  const texts = ["=1+1", "constructor", "00123", "<b>&</b>", " edge "];
  const rows = `${JSON.stringify(texts)}.map((text, i) => ({ text, id: 9007199254740993n + BigInt(i), n: i + 0.5 }))`;
  model.script(
    [
      runJS(`const rows = ${rows}, none = []`),
      call("render_table", { dataset: "rows", title: "History: a/b" }),
      call("render_table", { dataset: "none", title: "None", columns: [{ column: "n", total: "sum" }] }),
    ],
    "As asked.\n\n{{s3}}",
  );
  await panel.send("List them.");

  const { sheets, xml } = await workbook(panel.page);
  expect(sheets["History a b"]).toEqual([
    ["Text", "ID", "N"],
    ...texts.map((text, i) => [text.trim(), String(9007199254740993n + BigInt(i)), i + 0.5]),
  ]);
  expect(sheets.None).toEqual([["N"]]);
  await expect(panel.references.last()).toContainText("0 rows");
  expect(xml("worksheets/sheet2")).not.toContain("<f>");
  expect(xml("sharedStrings")).toContain('xml:space="preserve"> edge <');
  expect(sheets.About.at(-1)[1]).toContain("ID: The shaded numbers are text");
  const html = await copied(panel.button("Copy answer"), "text/html");
  expect(html).toContain("&lt;b&gt;&amp;&lt;/b&gt;");
  expect(html).toMatch(/<td style="[^>]*mso-number-format[^>]*><span>=1\+1/);

  model.script("{{s4|first:2}}");
  await panel.send("/js rows");
  await panel.send("The first two.");
  expect(
    (await copied(panel.page.getByRole("button", { name: /^Cop/ }).last())).match(/\d{16}/g),
  ).toHaveLength(2);

  model.script(runJS("new Uint8Array(1048575)"), "{{s5}}");
  await panel.send("And more.");
  await panel.button("Download Excel").last().click();
  await expect(panel.page.getByRole("alert")).toContainText(
    "has 1,048,575 rows, and a sheet in Excel holds 1,048,574",
  );

  connector.configure({
    agent: model.agent("openai"),
    environments: { shop: { connection: database.url, export: false } },
  });
  await connector.restart();
  for (const name of ["Download Excel", "Download HTML", "Print", /^Cop/]) {
    const answer = panel.page.locator(".answer").first();
    if (name === "Download HTML") await answer.getByRole("button", { name: "More" }).click();
    if (name instanceof RegExp) await panel.page.keyboard.press("Escape");
    await answer.getByRole("button", { name }).click();
    await expect(answer.getByRole("alert")).toContainText("Downloads are turned off");
  }
  expect((await connector.audit()).filter(({ event }) => event === "export")).toHaveLength(3);
});

test("the grid's files have the rows and times on screen, and typed steps are handed over", async ({
  start,
}) => {
  const { panel, database } = await start({
    engine: "postgres",
    provider: "none",
    environment: { timezone: "America/New_York", currency: "USD" },
  });
  await database.sql(`CREATE TABLE t AS SELECT n AS id, (ARRAY['USD', 'EUR', 'JPY'])[n % 3 + 1] AS currency,
    CASE WHEN n > 250 THEN n * 1.5 END::numeric(8,2) AS amount, n * interval '1 hour' AS wait,
    CASE WHEN n > 250 THEN timestamptz '2025-04-01 06:00Z' - (n - 250) * interval '1 hour' END AS paid_at
    FROM generate_series(1, 400) n`);
  const local = "paid_at AT TIME ZONE 'America/New_York'";
  const march = await database.sql(
    `SELECT id, to_char(${local}, 'YYYY-MM-DD"T"HH24:MI:SS') FROM t WHERE ${local} < '2025-04-01' ORDER BY id DESC`,
  );
  await panel.send("/sql t = SELECT * FROM t ORDER BY id");
  await panel.send("/js t.slice()");

  for (const step of ["s1", "s2"]) {
    await test.step(`${step}'s columns start with nulls, and are searched, filtered, summed and saved`, async () => {
      const grid = await gridOf(panel, panel.step(step));
      await expect(grid.getByRole("status")).toContainText("times in America/New_York");
      await panel.field("Sum of").selectOption("Sum of Amount");
      await expect(grid.locator(".grid-sum")).toContainText("amount has no one total");
      await panel.field("Search rows").fill(step === "s1" ? "553.50" : "553.5");
      await expect(grid.locator("td:first-child")).toHaveText(["369"]);
      await expect(grid.locator(".grid-sum")).toContainText("553.5");
      await panel.field("Search rows").fill("");
      await panel.button("Add filter").click();
      await panel.field("Filter column").selectOption("Paid at");
      await panel.field("Filter test").selectOption("is");
      await panel.field("Filter value").fill("2025-03");
      await expect(grid.getByRole("status")).toContainText(`of ${march.length} found in 400`);
      for (const order of ["ascending", "descending"]) {
        await grid.getByRole("button", { name: "ID", exact: true }).click();
        await expect(grid.getByRole("columnheader").first()).toHaveAttribute("aria-sort", order);
      }
      expect((await csvOf(panel)).slice(1).map((line) => line.split(",")[4].replace(/\.0+/, ""))).toEqual(
        march.map(([, time]) => `${time}-04:00`),
      );
      const { About, ...sheets } = (await workbook(panel.page, grid)).sheets;
      expect(
        Object.values(sheets)[0]
          .slice(1)
          .map((row) => [row[0], Math.round(row[4] / 1000)]),
      ).toEqual(march.map(([id, time]) => [Number(id), Date.parse(`${time}Z`) / 1000]));
      expect(About).toContainEqual(["Filter", "Paid at is 2025-03"]);
      await expectAccessible(panel.page, "grid-march");
      await panel.page.keyboard.press("Escape");
    });
  }

  await panel.send("/table t amount money sum");
  await expect(panel.step("s3")).toContainText("currency holds JPY, USD and EUR");
  await panel.send("/sql paid = SELECT * FROM t WHERE id > 250 ORDER BY id");
  await panel.send("/table paid paid_at month, amount sum pivot paid_at by currency of amount # By month");
  await expect(panel.step("s5").locator("td:first-child")).toHaveText(["Mar 2025", "Apr 2025", "Total"]);
  const [[euros]] = await database.sql(
    `SELECT sum(amount) FROM t WHERE currency = 'EUR' AND ${local} < '2025-04-01'`,
  );
  const { About, ...sheets } = (await workbook(panel.page)).sheets;
  expect(Object.values(sheets).map(({ length }) => length)).toEqual([401, 401, 4]);
  const [headings, first] = sheets["By month"];
  expect(first[headings.indexOf("EUR")]).toBe(Number(euros));
  const text = await copied(panel.button("Copy results"));
  expect(text).toContain("Mar 2025");
  expect(text).not.toContain("failed");
  await expectAccessible(panel.page, "typed-hand-over");
});
