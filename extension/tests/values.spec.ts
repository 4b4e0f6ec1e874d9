import fc from "fast-check";
import { atScale, type Database, ENGINES, type Engine, expect, query, runJS } from "./support";
import { expectAccessible } from "./support/axe";
import { FORMATS, test } from "./support/formats";

// Neither zone is UTC, they differ, and 02:30 on 9 March 2025 does not exist in the connector's.
test.use({ zone: "Pacific/Chatham" });
const env = { TZ: "America/Denver" };

/** Runs inside the sandbox: a cell as its type and every digit. */
const show = `const show = (v) => v === null ? null
  : typeof v === "object" ? (v.cmp ? "decimal " + String(v) : JSON.stringify(v, (_, x) => typeof x === "bigint" ? x + "n" : x))
  : typeof v + " " + String(v);`;

async function open(start, model, engine: Engine) {
  const { panel, database } = await start({ engine, env });
  /** Loads a query as `rows`, and returns a snippet's value. */
  async function compute(sql: string, code: string) {
    model.script([query(sql, "rows"), runJS(show + code)], "Done.");
    await panel.send("Go on.");
    const told = model.last.receipt();
    expect(told, model.last.results.at(-2)).toHaveProperty("value");
    return told.value;
  }
  return { database: database as Database, compute };
}

const cases: Record<Engine, [setUp: string, sql: string, cells: (string | null)[]][]> = {
  postgres: [
    [
      "CREATE TABLE ledger (amount numeric(24,8)); INSERT INTO ledger VALUES (40506070809.10203041),(0.00000001)",
      "SELECT sum(amount) AS total FROM ledger",
      ["decimal 40506070809.10203042"],
    ],
    ["", "SELECT amount FROM ledger ORDER BY amount", ["decimal 0.00000001", "decimal 40506070809.10203041"]],
    [
      "CREATE TABLE shift (wall timestamp, instant timestamptz); INSERT INTO shift VALUES ('2025-03-09 02:30:00.123456','2025-03-09 02:30:00+05:30')",
      "SELECT wall, instant FROM shift",
      ["string 2025-03-09T02:30:00.123456Z", "string 2025-03-08T21:00:00.000000Z"],
    ],
    [
      "CREATE TABLE gauge (n int, v float8); INSERT INTO gauge VALUES (1,'NaN'),(2,'-Infinity'),(3,NULL),(4,2.5)",
      "SELECT v FROM gauge ORDER BY n",
      ["number NaN", "number -Infinity", null, "number 2.5"],
    ],
    [
      "",
      `SELECT '{"id": 9007199254740993, "tag": {"$bigint": "1"}}'::jsonb, ARRAY[1, NULL], 1 AS "__proto__", 2 AS "a""b"`,
      ['{"id":"9007199254740993n","tag":{"$bigint":"1"}}', "[1,null]", "number 1", "number 2"],
    ],
  ],
  mysql: [
    [
      "CREATE TABLE parcel (id BIGINT UNSIGNED PRIMARY KEY); INSERT INTO parcel VALUES (1),(7300000000000000001),(7300000000000000002),(18446744073709551615)",
      "SELECT id FROM parcel ORDER BY id",
      ["bigint 1", "bigint 7300000000000000001", "bigint 7300000000000000002", "bigint 18446744073709551615"],
    ],
    [
      "SET SESSION sql_mode=''; CREATE TABLE permit (n INT, ends DATETIME NULL); INSERT INTO permit VALUES (1,'0000-00-00 00:00:00'),(2,'0001-01-01 00:00:00'),(3,NULL),(4,'2022-05-00 08:00:00')",
      "SELECT ends FROM permit ORDER BY n",
      [
        "string 0000-00-00 00:00:00",
        "string 0001-01-01T00:00:00.000000Z",
        null,
        "string 2022-05-00 08:00:00",
      ],
    ],
    [
      "CREATE TABLE valve (n INT, is_open BIT(1), mask BIT(10)); INSERT INTO valve VALUES (1,b'0',b'1000000001'),(2,b'1',b'0')",
      "SELECT is_open, mask FROM valve ORDER BY n",
      ["number 0", "number 513", "number 1", "number 0"],
    ],
    [
      "CREATE TABLE shelf (id INT, name VARCHAR(20)); CREATE TABLE jar (id INT, shelf_id INT, name VARCHAR(20)); INSERT INTO shelf VALUES (7,'top'); INSERT INTO jar VALUES (31,7,'honey')",
      "SELECT * FROM shelf JOIN jar ON jar.shelf_id = shelf.id",
      ["number 7", "string top", "number 31", "number 7", "string honey"],
    ],
  ],
  sqlite: [
    [
      "CREATE TABLE visit (n INTEGER, seen DATETIME); INSERT INTO visit VALUES (1,'14/08/2023 09:15'),(2,'2023-08-14'),(3,1692004500)",
      "SELECT seen FROM visit ORDER BY n",
      ["string 14/08/2023 09:15", "string 2023-08-14", "number 1692004500"],
    ],
    [
      "CREATE TABLE thumb (n INTEGER, body BLOB); INSERT INTO thumb VALUES (1,x'C0FFEE00'),(2,x''),(3,NULL)",
      "SELECT body FROM thumb ORDER BY n",
      ["string wP/uAA==", "string ", null],
    ],
  ],
};

/** A column's SQL type on each engine that has one, and random values as a literal and as `show` gives them. */
type Kind = [
  Partial<Record<Engine, string>>,
  fc.Arbitrary<[literal: (engine: Engine) => string, shown: string]>,
];

const everywhere = (type: string) => ({ postgres: type, mysql: type, sqlite: type });
const hex = (bytes: Uint8Array | string) => Buffer.from(bytes).toString("hex");
const quoted = (text: string) => () => `'${text}'`;
const instant = fc
  .tuple(
    fc.date({ min: new Date("1000-01-01"), max: new Date("9999-12-30"), noInvalidDate: true }),
    fc.nat(999),
  )
  .map(([date, micros]) => date.toISOString().replace("Z", String(micros).padStart(3, "0")));
const numeral = (whole: number, places: number) =>
  fc.stringMatching(new RegExp(`^-?[1-9]\\d{0,${whole - 1}}\\.\\d{${places - 1}}[1-9]$`));

const kinds: Record<string, Kind> = {
  small: [everywhere("integer"), fc.integer().map((n) => [() => `${n}`, `number ${n}`])],
  big: [
    everywhere("bigint"),
    fc.bigInt({ min: 1n - 2n ** 63n, max: 2n ** 63n - 1n }).map((n) => [() => `${n}`, `bigint ${n}`]),
  ],
  money: [everywhere("decimal(12,2)"), numeral(10, 2).map((n) => [() => n, `number ${n}`])],
  wide: [
    { postgres: "numeric(40,20)", mysql: "decimal(40,20)" },
    numeral(20, 20).map((n) => [() => n, `decimal ${n}`]),
  ],
  measure: [
    everywhere("double precision"),
    fc.double({ min: 1e-50, max: 1e50, noNaN: true }).map((n) => [() => n.toExponential(), `number ${n}`]),
  ],
  flag: [{ postgres: "boolean" }, fc.boolean().map((b) => [() => `${b}`, `boolean ${b}`])],
  on_day: [everywhere("date"), instant.map((at) => [quoted(at.slice(0, 10)), `string ${at.slice(0, 10)}`])],
  wall: [{ postgres: "timestamp", mysql: "datetime(6)" }, instant.map((at) => [quoted(at), `string ${at}Z`])],
  zoned: [{ postgres: "timestamptz" }, instant.map((at) => [quoted(`${at}+00`), `string ${at}Z`])],
  uid: [{ postgres: "uuid" }, fc.uuid().map((id) => [quoted(id), `string ${id}`])],
  words: [
    { ...everywhere("text"), mysql: "text CHARACTER SET utf8mb4" },
    fc
      .string({
        unit: fc.oneof(
          fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
          fc.constantFrom(..."\n\t\\\"'\u2028"),
        ),
        maxLength: 6,
      })
      .map((text) => [
        (engine) =>
          ({
            postgres: `convert_from('\\x${hex(text)}', 'UTF8')`,
            mysql: `x'${hex(text)}'`,
            sqlite: `CAST(x'${hex(text)}' AS text)`,
          })[engine],
        `string ${text}`,
      ]),
  ],
  bytes: [
    { ...everywhere("blob"), postgres: "bytea" },
    fc
      .uint8Array()
      .map((bytes) => [
        (engine) => (engine === "postgres" ? `'\\x${hex(bytes)}'` : `x'${hex(bytes)}'`),
        `string ${Buffer.from(bytes).toString("base64")}`,
      ]),
  ],
  list: [
    { postgres: "integer[]" },
    fc
      .array(fc.option(fc.integer()), { maxLength: 3 })
      .map((list) => [quoted(`{${list.map(String)}}`), JSON.stringify(list)]),
  ],
  doc: [
    { postgres: "jsonb" },
    fc.bigInt({ min: 2n ** 53n, max: 2n ** 70n }).map((n) => [quoted(`{"id": [${n}]}`), `{"id":["${n}n"]}`]),
  ],
};

/** Fills a table named sample, and returns each column's values as `show` should give them. */
async function seedSample(database: Database, rows: number) {
  const { engine } = database;
  const columns = Object.entries(kinds)
    .filter(([, [types]]) => types[engine])
    .map(([name, [types, values]], seed) => ({
      name,
      type: types[engine],
      cells: fc.sample(fc.option(values, { freq: 10 }), { seed, numRuns: rows }),
    }));
  const tuples = Array.from(
    { length: rows },
    (_, n) => `(${n}, ${columns.map(({ cells }) => cells[n]?.[0](engine) ?? "NULL")})`,
  );
  await database.sql(
    `CREATE TABLE sample (n integer, ${columns.map(({ name, type }) => `${name} ${type}`)}); INSERT INTO sample VALUES ${tuples}`,
  );
  return Object.fromEntries(columns.map(({ name, cells }) => [name, cells.map((cell) => cell?.[1] ?? null)]));
}

for (const format of atScale(FORMATS.slice(0, 1), [...FORMATS])) {
  test.describe(`in ${format}`, () => {
    test.use({ format });

    for (const engine of ENGINES) {
      test(`${engine}: values that other tools get wrong are right in the sandbox`, async ({
        start,
        model,
      }) => {
        const { database, compute } = await open(start, model, engine);
        for (const [setUp, sql, cells] of cases[engine]) {
          if (setUp) await database.sql(setUp);
          expect.soft(await compute(sql, "rows.flatMap(Object.values).map(show)"), sql).toEqual(cells);
        }
      });

      test(`${engine}: random values of every type are equal in the sandbox`, async ({ start, model }) => {
        const { database, compute } = await open(start, model, engine);
        const expected = await seedSample(database, 100);
        const compare = `
      const pairs = Object.entries(${JSON.stringify(expected)})
        .flatMap(([name, cells]) => cells.map((wanted, n) => ({ name, wanted, found: show(rows[n][name]) })));
      ({ compared: pairs.length, wrong: pairs.filter(({ wanted, found }) => wanted !== found).slice(0, 10) })`;
        const compared = Object.values(expected).flat().length;
        expect(await compute("SELECT * FROM sample ORDER BY n", compare)).toEqual({ compared, wrong: [] });
      });
    }

    test("exact agrees with PostgreSQL", async ({ start, model }) => {
      const { database, compute } = await open(start, model, "postgres");
      await seedSample(database, 500);

      for (const column of ["small", "big", "money", "wide"]) {
        // percentile_cont works in doubles, so the exact median is the mean of the two middle values.
        const [[sum, median, p95]] = await database.sql(`SELECT trim_scale(sum(${column})::numeric),
      trim_scale((percentile_disc(0.5) WITHIN GROUP (ORDER BY ${column})::numeric
        + percentile_disc(0.5) WITHIN GROUP (ORDER BY ${column} DESC)) * 0.5),
      percentile_cont(0.95) WITHIN GROUP (ORDER BY ${column}) FROM sample`);
        const found = await compute(
          `SELECT ${column} AS v FROM sample`,
          `[exact.sum(rows, "v"), exact.median(rows, "v"), exact.percentile(rows, "v", 0.95)].map(String)`,
        );
        expect(found.slice(0, 2), column).toEqual([sum, median]);
        expect(Number(found[2]) / Number(p95), column).toBeCloseTo(1, 13);
      }

      const times = `SELECT at, at + n * interval '1.000001 second' AS later, n * 1.000001 AS seconds,
      date_trunc('week', at AT TIME ZONE 'America/Sao_Paulo')::date AS week,
      date_trunc('quarter', at AT TIME ZONE 'Australia/Lord_Howe')::date AS quarter
    FROM generate_series(1, 5000) n, LATERAL (SELECT timestamptz '2017-01-01Z' + n * interval '211 minutes' AS at) t`;
      const agreeing = `rows.filter((r) => exact.diff(r.later, r.at) === r.seconds
    && exact.bucket(r.at, "week", "America/Sao_Paulo") === r.week
    && exact.bucket(r.at, "quarter", "Australia/Lord_Howe") === r.quarter).length`;
      expect(await compute(times, agreeing)).toBe(5000);
    });
  });
}

test("the database's caveats stand on the step, and the agent reads those that hold no data", async ({
  start,
  model,
}) => {
  const environment = { privacy: "sealed", timezone: "Asia/Tokyo" };
  const { panel, database } = await start({ engine: "mysql", environment });
  await database.sql(`SET time_zone = '+09:00'; CREATE TABLE sales (at TIMESTAMP, amount TEXT);
    INSERT INTO sales VALUES ('2025-03-01 08:00', '10'), ('2025-03-01 12:00', '20 yen')`);
  const sql = `SELECT sum(amount) AS total, min(at) AS first, min(at) + INTERVAL 1 DAY AS due
    FROM sales WHERE date(at) = '2025-03-01'`;
  model.script(query(sql, "day"), "{{s1.rows[0].total}} from {{s1.rows[0].first}}.");
  await panel.send("What did we sell on 1 March?");

  await expect(panel.references).toHaveText(["30", "Mar 1, 2025 08:00"]);
  const notes = panel.step("s1").getByRole("note");
  await expect(notes).toContainText(["due: a DATETIME has no zone", "'20 yen'"]);
  const told = JSON.stringify(model.last.receipt("s1"));
  expect(told).toContain("local time in Asia/Tokyo");
  expect(told).not.toContain("yen");
  await expectAccessible(panel.page, "notes");
});
