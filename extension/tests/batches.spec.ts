// One connector sends the same queries to a browser that asks for batches, and to one that does not.
import fc from "fast-check";
import {
  atScale,
  test as base,
  type Connector,
  type Engine,
  expect,
  type Panel,
  query,
  runJS,
} from "./support";
import { Chrome } from "./support/chrome";
import { extensionFor } from "./support/formats";

/** Runs inside the sandbox: each column's name, its types, and a hash of every cell's type and code units. */
const digest = `
  const show = (v) => v === null ? "null"
    : typeof v !== "object" ? typeof v + " " + (Object.is(v, -0) ? "-0" : v)
    : v.cmp ? "decimal " + String(v)
    : (Array.isArray(v) ? "array " : "object ") + Object.entries(v).map(([key, inner]) => key + ":" + show(inner));
  ({ rows: rows.length, columns: Object.keys(rows[0] ?? {}).map((name) => {
    let hash = 0;
    const types = new Set();
    for (const row of rows) {
      const text = show(row[name]) + ";";
      types.add(/^\\w+/.exec(text)[0]);
      for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 16777619);
    }
    return [name, [...types].sort().join(" "), hash];
  }) })`;

const test = base.extend<{ inBoth: Awaited<ReturnType<typeof opener>> }>({
  inBoth: async ({ start, model, defer, launchOptions }, use) =>
    use(await opener(start, model, defer, launchOptions.args)),
});

async function opener(start, model, defer, flags) {
  const browser = await Chrome.launch(
    {
      zone: "UTC",
      colorScheme: "light",
      extension: extensionFor("lines"),
    },
    flags,
  );
  defer(() => browser.remove());
  return async (engine: Engine, dataset = "20MB") => {
    const { panel, database, connector } = await start({ engine, limits: { dataset, run_js: "1m" } });
    const other = await browser.openPanel();
    await other.pair(connector, "--user", "lines");
    const load = async (into: Panel, sql: string) => {
      model.script(query(sql, "rows"), runJS(digest), "Done.");
      await into.send("Go on.");
      const [fetched, read] = model.last.results.slice(-2).map((receipt: string) => JSON.parse(receipt));
      return { ...read.value, error: fetched.error };
    };
    /** What both sandboxes then hold, or the error that both queries end with. */
    const same = async (sql: string) => {
      const inBatches = await load(panel, sql);
      expect(inBatches, sql.slice(0, 200)).toEqual(await load(other, sql));
      return inBatches;
    };
    return { database, connector, same };
  };
}

/** A query's row stream, a character for each byte, as a driver with these features is sent it. */
async function wire(connector: Connector, sql: string, features: string[]) {
  const headers = { Authorization: `Bearer ${await connector.token()}` };
  const post = (path: string, body: object) =>
    fetch(`${connector.address}/v1/investigations${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
  const { id } = await (await post("", {})).json();
  const driver = { id: "test", sandbox: "test", features };
  await (await post(`/${id}/messages`, { driver, id: "m", text: `/sql rows = ${sql}` })).text();
  return Buffer.from(await (await post(`/${id}/steps/s1/rows`, { driver })).arrayBuffer()).toString("latin1");
}

const hex = (text: string) => Buffer.from(text).toString("hex");
const quoted = (values: fc.Arbitrary<string>) => values.map((text) => `'${text}'`);
const words = fc.string({
  unit: fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
    fc.constantFrom(...'\n\\",]\ufeff'),
  ),
});
const moment = fc
  .date({ min: new Date("0001-01-02"), max: new Date("9999-12-30"), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, -1));
const whole = (bits: number) =>
  fc.bigInt({ min: -(2n ** BigInt(bits)), max: 2n ** BigInt(bits) - 1n }).map(String);
const numeral = (digits: number, places: number) =>
  fc.stringMatching(new RegExp(`^-?[1-9]\\d{0,${digits - 1}}\\.\\d{${places}}$`));
const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n.toExponential());
const sqliteText = words.map((text) => `CAST(x'${hex(text)}' AS text)`);

/** A column's name, its type, its usual literals, and those that come only after the first batch. */
type Column = [string, string, fc.Arbitrary<string>, fc.Arbitrary<string>?];

const columns: Partial<Record<Engine, Column[]>> = {
  postgres: [
    ["__proto__", "bigint", whole(31), whole(63)],
    ["constructor", "bigint", whole(50)],
    ['"];throw 1//', "numeric(9,2)", numeral(7, 2)],
    ["2024", "numeric", numeral(3, 6), fc.oneof(numeral(30, 30), fc.constant("'NaN'"))],
    ["\\", "float8", quoted(double), quoted(fc.constantFrom("-0", "NaN", "-Infinity", "1e-320"))],
    [
      "batch",
      "timestamp",
      quoted(moment),
      quoted(fc.constantFrom("0044-03-15 BC", "294276-12-31", "infinity")),
    ],
    ["größe 😀", "timestamptz", quoted(moment.map((at) => `${at}123+05:30`))],
    ["length", "text", words.map((text) => `convert_from('\\x${hex(text)}', 'UTF8')`)],
    ["toString", "boolean", fc.boolean().map(String)],
    [
      "halves",
      "json",
      quoted(fc.constantFrom('"\\ud800"', '"a\\udc00"', '"a repeated text"')),
      quoted(fc.constantFrom('{"\\ud800":[1e999]}', '{"$bigint":"1"}', '{"__proto__":1}')),
    ],
  ],
  sqlite: [
    [
      "__proto__",
      "",
      whole(31),
      fc.oneof(whole(63), double, sqliteText, fc.constantFrom("x'C0FFEE'", "9e999", "-0.0")),
    ],
    ["mixed", "", fc.oneof(whole(8), double, sqliteText, quoted(moment))],
    [
      "at",
      "",
      quoted(moment.map((at) => `${at}000Z`)),
      quoted(fc.constantFrom("9999-99-99T99:99:99.999999Z", "2025-03-01T10:00:00.00000aZ")),
    ],
    ["few", "", fc.constantFrom("'null'", "'Railway'", "1", "'1'")],
    ["amount", "", numeral(4, 2), double],
    ["measure", "", double],
    ["nothing", "", fc.constant("NULL")],
  ],
};

const ROWS = 2500;
const FIRST_BATCH = 1000;

function sampleSQL(engine: Engine) {
  const cells = columns[engine].map(([, , usual, late = usual], seed) => [
    ...fc.sample(fc.option(usual, { freq: 50 }), { seed, numRuns: FIRST_BATCH, unbiased: true }),
    ...fc.sample(fc.option(fc.oneof(usual, late), { freq: 10 }), { seed, numRuns: ROWS - FIRST_BATCH }),
  ]);
  const tuples = Array.from(
    { length: ROWS },
    (_, n) => `(${n}, ${cells.map((column) => column[n] ?? "NULL")})`,
  );
  const declared = columns[engine].map(([name, type]) => `"${name.replaceAll('"', '""')}" ${type}`);
  return `CREATE TABLE sample (n integer, ${declared}); INSERT INTO sample VALUES ${tuples}`;
}

for (const engine of atScale<Engine[]>(["postgres"], ["postgres", "sqlite"])) {
  test(`${engine}: random rows are identical in batches and in lines`, async ({ inBoth }) => {
    const { database, connector, same } = await inBoth(engine);
    await database.sql(sampleSQL(engine));
    const sql = "SELECT * FROM sample ORDER BY n";
    const found = await same(sql);
    expect(found.rows).toBe(ROWS);
    expect(found.columns.map(([name]) => name).sort()).toEqual(
      ["n", ...columns[engine].map(([name]) => name)].sort(),
    );
    const types = found.columns.find(([name]) => name === "__proto__")[1];
    expect(types).toBe(engine === "postgres" ? "bigint null" : "bigint null number string");

    const packings = (await wire(connector, sql, ["batches"])).match(/(?<="packing":")\w+/g);
    expect(new Set(packings)).toEqual(new Set(["scaled", "float", "time", "dictionary", "json"]));
    expect(await wire(connector, sql, [])).not.toContain('"packing"');
  });
}

const text = (bytes: number) => `replace(hex(zeroblob(${bytes / 2})), '00', 'é')`;

if (atScale(false, true)) {
  test("the largest row ends alike in both", async ({ inBoth }) => {
    const { same } = await inBoth("sqlite", "17MB");
    expect((await same(`SELECT ${text(16_000_000 - 4)} AS v UNION ALL SELECT 'next'`)).rows).toBe(2);
    expect(JSON.stringify(await same(`SELECT ${text(16_000_000 - 2)} AS v`))).toContain("One row is larger");
  });
}

test("the limit and text that is not UTF-8 end alike in both", async ({ inBoth }) => {
  const { same } = await inBoth("sqlite", "3MB");
  // As a dictionary these would be a five-hundredth of the limit. Each row is 1,000 bytes of a line.
  const repeated = (rows: number) =>
    `WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < ${rows}) SELECT ${text(994)} || 'x' AS v FROM c`;
  expect((await same(repeated(2999))).rows).toBe(2999);
  const refused = await same(repeated(3000));
  expect(JSON.stringify(refused)).toContain("passed at row 3,000");
  expect(refused.rows).toBeUndefined();

  // A lone surrogate, as the three bytes that some programs write for one.
  expect(JSON.stringify(await same("SELECT CAST(x'EDA080' AS text) AS v"))).toContain("not valid UTF-8");
});

test("a batch that is damaged on its way binds nothing, and the next query works", async ({
  start,
  chrome,
}) => {
  const { panel } = await start({ orders: 2500 });
  await panel.send("/sql o = SELECT * FROM orders");
  const offscreen = await chrome.page("offscreen.html");
  await offscreen.route(
    "**/rows",
    async (route) => {
      const response = await route.fetch();
      const body = await response.body();
      // The last batch's last column is no longer an array.
      body[body.lastIndexOf('["marker-')] = 0;
      await route.fulfill({ response, body });
    },
    { times: 1 },
  );
  await panel.send("/sql o = SELECT * FROM orders");
  await expect(panel.step("s2")).toHaveAttribute("data-outcome", "failed");
  await expect(panel.step("s2")).toContainText("A batch of rows arrived damaged. Run the query again.");
  await panel.send('/js "o is " + typeof o');
  await expect(panel.step("s3")).toContainText("o is undefined");
  await panel.send("/sql o = SELECT * FROM orders");
  await expect(panel.step("s4")).toContainText("2,500 rows");
});

test("batches arrive on a socket, once four turns hold the browser's connections", async ({
  start,
  chrome,
  model,
}) => {
  const { panel, database } = await start({ engine: "postgres", orders: 35_000 });
  let release: (reply: string) => void;
  const held = new Promise<string>((resolve) => {
    release = resolve;
  });
  for (let waiting = 1; waiting <= 4; waiting++) {
    model.script(() => held);
    await (await chrome.openPanelInTab()).submit("Take your time.");
    await expect.poll(() => model.requests.length).toBe(waiting);
  }
  const fetched: string[] = [];
  (await chrome.page("offscreen.html")).on("request", (request) => fetched.push(request.url()));
  model.script(query("SELECT * FROM orders", "o"), runJS('exact.sum(o, "total")'), "Done.");
  await panel.send("What is the total?");
  release("Done.");
  expect(model.last.receipt().value).toBe(await database.number("SELECT sum(total) FROM orders"));
  expect(fetched.join()).toContain("/v1/investigations/");
  expect(fetched.join()).not.toContain("/rows");
});
