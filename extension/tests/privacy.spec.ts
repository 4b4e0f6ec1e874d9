import { call, expect, lateness, markersIn, query, runJS, test, textUnder } from "./support";

const FETCH = query("SELECT * FROM orders ORDER BY id", "orders");
const chart = (dataset, x, y) => call("render_chart", { dataset, type: "bar", x, y });

/** Each way for a cell to leave, and the outcome that shows that it was really tried. */
const WAYS_OUT = {
  sample: [FETCH, "ok"],
  "small result": [query("SELECT note FROM orders WHERE id = 11"), "ok"],
  "direct rows": [call("query", { sql: "SELECT note FROM orders WHERE id = 12", rows: true }), "ok"],
  "returned value": [runJS("({ note: orders[12].note })"), "ok"],
  "object key": [runJS("({ [orders[13].note]: 1 })"), "ok"],
  log: [runJS("console.log(orders[14].note)"), "ok"],
  "error's message": [runJS("throw new Error(orders[15].note)"), "failed"],
  "error's name": [runJS("throw Object.assign(new Error(), { name: orders[16].note })"), "failed"],
  "failing cast": [query("SELECT note::int FROM orders WHERE id = 18"), "failed"],
  plan: [query("EXPLAIN SELECT * FROM orders WHERE note = note_of(19)"), "ok"],
  "labels to chart": [runJS("twice = [orders[19], orders[19]]; 0"), "ok"],
  "chart's label": [chart("twice", "note", "total"), "failed"],
};

/** PostgreSQL works out an immutable call while it plans, so the plan quotes the cell. */
const NOTE_OF = `CREATE FUNCTION note_of(int) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT note FROM orders WHERE id = $1'`;

async function tryEveryWayOut({ start, model }, privacy) {
  const stack = await start({ engine: "postgres", orders: 900, environment: { privacy } });
  await stack.database.sql(NOTE_OF);
  model.script(...Object.values(WAYS_OUT).map(([attempt]) => attempt), "Done.");
  await stack.panel.send("Read me a note.");
  const outcomes = model.last.results.map((result) => JSON.parse(result).outcome ?? "ok");
  expect(outcomes).toEqual(Object.values(WAYS_OUT).map(([, outcome]) => outcome));
  return stack;
}

test("under summaries, each way out that the sealed test tries does carry a cell", async ({
  start,
  model,
}) => {
  await tryEveryWayOut({ start, model }, "summaries");
  const empty = Object.keys(WAYS_OUT).filter((_, i) => markersIn(model.last.results[i]).length === 0);
  expect(empty).toEqual(["labels to chart"]);
});

test("under sealed, no cell reaches the model or the store, and the user reads it all", async ({
  start,
  model,
}) => {
  const { panel, connector, database } = await tryEveryWayOut({ start, model }, "sealed");
  model.script(
    runJS(`const top = orders.toSorted((a, b) => b.total - a.total).slice(0, 3);
      ({ late: orders.filter(o => o.settled_at > o.due_at).length, dearest: top[0].note })`),
    chart("top", "note", "total"),
    "{{s13.late}} were late, and the dearest is {{s13.dearest}}. Order 11 is {{s2.rows[0].note}}.",
  );
  await panel.send("How many were late, and which is the dearest?");

  const { late } = await lateness(database);
  const top = (await database.sql("SELECT note FROM orders ORDER BY total DESC LIMIT 3")).flat();
  await expect(panel.references).toHaveText([String(late), top[0], "marker-11-end"]);
  expect(markersIn(await panel.chart("s14").getAttribute("alt"))).toEqual(top.toSorted());

  expect(markersIn(model.received)).toEqual([]);
  expect(model.last.results.join()).not.toMatch(new RegExp(`\\b${late}\\b`));
  await connector.kill();
  const stored = textUnder(connector.dataDir);
  expect(stored).toContain("which is the dearest?");
  expect(markersIn(stored + connector.logs)).toEqual([]);
});

test("under summaries, returning a whole dataset releases none of it", async ({ start, model }) => {
  const { panel } = await start({ orders: 900 });
  model.script(
    FETCH,
    runJS("orders"),
    runJS("({ count: orders.length, orders })"),
    runJS("orders.map(o => o.note)"),
    runJS("JSON.stringify(orders)"),
    runJS("console.log(orders)"),
    // Small enough to fit, but still a dataset's own rows.
    runJS("orders.slice(100, 106)"),
    "Here they are: {{s2}}",
  );
  await panel.send("Show me every order.");

  const [summary, ...returned] = model.last.results;
  expect(returned).toHaveLength(6);
  expect(markersIn(returned.join())).toEqual([]);
  expect(markersIn(model.received)).toEqual(markersIn(summary));
  expect(model.last.receipt("s3").value).toEqual({ count: 900 });
  await expect(panel.references).toContainText("marker-1-end");
});

test("under summaries, paging through a dataset stops at the budget until the user grants more", async ({
  start,
  model,
}) => {
  const budget = 10_000;
  const { panel, connector } = await start({ orders: 5000, limits: { release: "10KB" } });
  const sent = () => Buffer.byteLength(model.last.results.join(""));
  model.script(FETCH);
  model.always(({ results }) => runJS(`orders.slice(${results.length}00).slice(0, 100).map(o => o.note)`));
  await panel.send("Read me every note.");

  expect(sent()).toBeGreaterThan(budget / 2);
  expect(sent()).toBeLessThanOrEqual(budget);

  await panel.turn(() => panel.button("Allow more").click());
  expect(sent()).toBeGreaterThan(budget);
  expect(sent()).toBeLessThanOrEqual(2 * budget);
  expect((await connector.audit()).filter(({ event }) => event === "budget.grant")).toHaveLength(1);
});

for (const provider of ["openai", "anthropic"] as const) {
  test(`each receipt is the tool result that the ${provider} server got, byte for byte`, async ({
    start,
    model,
  }) => {
    const { panel, connector } = await start({ provider, orders: 900 });
    model.script(
      [call("find_tables"), call("describe_table", { table: "orders" })],
      FETCH,
      runJS(
        String.raw`console.log("two  spaces\n"); ({ text: "<b>&amp; é 😀 \u2028 \" \\", wide: 2n ** 70n, orders })`,
      ),
      runJS("few = orders.slice(0, 3); few.length"),
      chart("few", "note", "total"),
      [query("SELECT missing FROM orders"), runJS("1")],
      "Done.",
    );
    await panel.send("Look around.");

    const { results } = model.last;
    expect(results).toHaveLength(8);
    for (const [i, result] of results.entries()) expect(await panel.receipt(`s${i + 1}`)).toBe(result);
    const ends = (await connector.audit()).filter(({ event }) => event === "step.end");
    expect(ends.map(({ released }) => released)).toEqual(results);
  });
}

test("what goes upstream differs by under a tenth between 900 and 30,000 rows", async ({ start, model }) => {
  const { panel, database } = await start({ engine: "postgres", orders: 30_000 });
  async function analyse(rows) {
    const before = Buffer.byteLength(model.received);
    model.script(
      query(`SELECT id, total, due_at, settled_at, note FROM orders WHERE id <= ${rows}`, "orders"),
      runJS("({ late: orders.filter(o => o.settled_at > o.due_at).length, total: orders.length })"),
      "{{s2.late}} of {{s2.total}}.",
    );
    await panel.send("How many settled late?");
    const late = await database.number(
      `SELECT count(*) FROM orders WHERE id <= ${rows} AND settled_at > due_at`,
    );
    expect(model.last.receipt().value).toEqual({ late, total: rows });
    // The instructions are most of a request, so the results are also measured alone.
    return { all: Buffer.byteLength(model.received) - before, results: model.last.results.join("").length };
  }

  const few = await analyse(900);
  await panel.newInvestigation();
  const many = await analyse(30_000);

  expect(Math.abs(many.all / few.all - 1)).toBeLessThan(0.1);
  expect(Math.abs(many.results / few.results - 1)).toBeLessThan(0.1);
});
