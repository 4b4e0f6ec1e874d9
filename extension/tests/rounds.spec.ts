import { call, expect, markersIn, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";

test("two requests give a figure, a table and a chart, since the first has the schema", async ({
  start,
  model,
}) => {
  const { panel, database } = await start({ orders: 900 });
  model.script(
    [
      query("SELECT placed_at, due_at, total FROM orders WHERE placed_at < '2025-05-07'", "orders"),
      runJS(`const groups = Map.groupBy(orders, (o) => exact.bucket(o.placed_at, "month", "UTC"));
        var months = [...groups].map(([month, rows]) => ({ month, revenue: exact.sum(rows, "total") }));
        months.sort((a, b) => a.month.localeCompare(b.month));
        ({ months, change: months[4].revenue - months[3].revenue })`),
      call("render_chart", { dataset: "months", type: "bar", x: "month", y: "revenue", title: "Revenue" }),
      call("render_table", { dataset: "months" }),
    ],
    "Revenue {{s2.change|sign:rose/fell/held steady}} to {{s2.months[4].revenue}}.\n\n{{s2.months|first:3}}",
  );
  await panel.send("How is revenue going?");

  expect(model.requests).toHaveLength(2);
  const may = "placed_at BETWEEN '2025-05' AND '2025-05-07'";
  const revenue = await database.number(`SELECT round(sum(total), 2) FROM orders WHERE ${may}`);
  await expect(panel.log.locator(".markdown")).toContainText(`Revenue fell to ${revenue}.`);
  await expect(panel.references.last().locator("tbody tr")).toHaveCount(3);
  await expect(panel.chart("s3")).toBeVisible();
  await expect(panel.step("s4").locator("tbody tr")).toHaveCount(5);

  const { notes } = model.last.receipt("s1");
  expect(notes).toEqual([
    expect.stringMatching(
      /^placed_at runs from 2025-01-01 .* to 2025-05-06 .* month is incomplete \(6 of 31 days\)/,
    ),
    expect.stringMatching(/^due_at runs from 2025-01-15 /),
  ]);
  await expect(panel.step("s1").getByRole("note")).toHaveText(notes[0]);
  await expect(panel.step("s1")).toContainText(notes[1]);
  await expectAccessible(panel.page, "two-requests");

  await panel.button(/^The model has seen/).click();
  await panel.page.locator('[data-kind="schema"] summary').click();
  const schema = panel.page.locator('[data-kind="schema"] pre');
  await expect(schema).toContainText("orders(id integer, customer varchar(40),");
  expect(model.requests[0].body.messages[0].content).toContain(
    `<schema>\n${await schema.textContent()}\n</schema>`,
  );
  await expectAccessible(panel.page, "schema");
});

test("under sealed, the model learns open columns and what the user picks, and no more", async ({
  start,
  model,
}) => {
  const environment = { privacy: "sealed", open_columns: ["orders.shipper"] };
  const { panel } = await start({ orders: 900, environment });
  model.script(
    [
      query("SELECT count(*) AS n, sum(total) AS total FROM orders WHERE note = 'urgent'"),
      query("SELECT placed_at, due_at, settled_at FROM orders WHERE placed_at < '2025-05-07'", "orders"),
      query(`SELECT note || iif(id = 5, char(8203), '') AS note, count(*) AS orders
        FROM orders WHERE id <= 30 GROUP BY id ORDER BY id`),
    ],
    "{{s1.rows[0].n|if:One says/None says}} urgent. Which do you mean?\n\n{{s3.rows|choices}}",
    "Thank you.",
  );
  await panel.send("How many are urgent?");
  await expect(panel.references.first()).toHaveText("None says");
  await expect(panel.step("s1").getByRole("note")).toContainText("zero or empty");
  await expect(panel.step("s2").getByRole("note")).toContainText("6 of 31 days");
  await panel.step("s2").getByText("2 more notes").click();
  await expect(panel.step("s2").getByText("settled_at runs from")).toBeVisible();
  expect(model.last.body.messages[0].content).toContain('orders.shipper: ["Air","Rail","Road"]');
  expect(model.last.body.messages[0].content).toContain("{{s2.rows|choices}}");
  expect(markersIn(model.last.raw)).toEqual([]);

  const choices = panel.page.getByRole("group", { name: "Choose note" });
  await expect(choices.getByRole("checkbox")).toHaveCount(30);
  await expect(panel.button("Use these")).toBeDisabled();
  for (const value of ["marker-2-end", "marker-3-end", "marker-5-end\\u{200b}", "marker-3-end"]) {
    await choices.getByText(value, { exact: true }).click();
  }
  await expectAccessible(panel.page, "choices");
  await panel.message.fill("half a thought");
  await panel.turn(() => panel.button("Use these").click());

  expect(model.last.question).toBe('I mean note: "marker-2-end", "marker-5-end\\u{200b}"');
  expect(markersIn(model.last.raw)).toEqual(["marker-2-end", "marker-5-end"]);
  expect(model.last.results.join()).not.toMatch(/2025-0|zero or empty|incomplete/);
  await expect(panel.message).toHaveValue("half a thought");

  await panel.submit(
    "/sql WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
  );
  await expect(panel.button("Use these")).toBeDisabled();
  await expect(choices).toContainText("Wait for this turn to end");
  await panel.button("Stop").click();
  await panel.idle();
  await expect(panel.button("Use these")).toBeEnabled();
});
