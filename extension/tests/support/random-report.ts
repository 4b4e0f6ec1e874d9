// Random rows and a random report on them. Each figure is written twice: for Reckon, and as SQL for psql.
import fc from "fast-check";
import { call, runJS } from "./model";
import { euros } from "./psql";

/** Each month has the day on which Berlin's clocks change, or else some other. */
const MONTHS = [
  { from: "2024-02-01", to: "2024-02-29", notable: "2024-02-29" },
  { from: "2024-03-01", to: "2024-03-31", notable: "2024-03-31" },
  { from: "2024-10-01", to: "2024-10-31", notable: "2024-10-27" },
  { from: "2024-12-01", to: "2024-12-31", notable: "2024-12-30" },
  { from: "2025-03-01", to: "2025-03-31", notable: "2025-03-30" },
  { from: "2025-10-01", to: "2025-10-31", notable: "2025-10-26" },
];
const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

/** Most times are within hours of a month's end or a change of the clocks, where zones disagree. */
function timeIn({ from, to, notable }) {
  const near = (ms: number) => fc.integer({ min: -150, max: 150 }).map((n) => ms + 2 * n * MINUTE);
  const days = fc.integer({ min: 1, max: 27 }).chain((n) => near(Date.parse(from) + n * DAY));
  return fc.oneof(near(Date.parse(from)), near(Date.parse(to) + DAY), near(Date.parse(notable)), days);
}

function rowsIn(month) {
  const written = (ms: number, length: number) => `'${new Date(ms).toISOString().slice(0, length)}'`;
  const orNull = (value: fc.Arbitrary<string>) => fc.option(value, { nil: "NULL", freq: 9 });
  const time = timeIn(month);
  const row = fc.tuple(
    time.map((ms) => written(ms, 24)),
    // An odd minute, since a snippet may not guess the kind of a value that both columns hold.
    orNull(time.map((ms) => written(ms + MINUTE, 19))),
    orNull(time.map((ms) => written(ms, 10))),
    orNull(fc.integer({ min: -50_000, max: 900_000 }).map((cents) => (cents / 100).toFixed(2))),
  );
  return fc.array(row, { minLength: 30, maxLength: 50 });
}

/** A snippet's `code`, or a `path` into the query's result. */
export interface Figure {
  code?: string;
  path?: string;
  format?: string;
  sql: string;
}

const COLUMNS = ["paid", "opened", "due"];
const grouped = (sql: string, places = "") => `to_char(${sql}, 'FM999,999,999,990${places}')`;
const inOrder = (sql: string, column: string) =>
  `(array_agg(${sql} ORDER BY id) FILTER (WHERE ${column} IS NOT NULL))`;

/** Every calendar method, on every kind of time. Each figure depends on every row. */
const CALENDAR: Figure[] = COLUMNS.flatMap((column) => [
  ...Object.entries({
    getFullYear: "extract(year FROM @)",
    getMonth: "(extract(month FROM @) - 1)",
    getDate: "extract(day FROM @)",
    getDay: "extract(dow FROM @)",
    getHours: "extract(hour FROM @::timestamp)",
  }).map(([method, sql]) => ({
    code: `exact.sum(sales, (s) => s.${column} && s.id * new Date(s.${column}).${method}())`,
    format: "number",
    sql: grouped(`sum(id * ${sql.replace("@", column)})`),
  })),
  ...[
    ["new Date(@).toLocaleDateString()", "to_char(@, 'FMMM/FMDD/YYYY')"],
    ['new Intl.DateTimeFormat(undefined, { weekday: "short" }).format(new Date(@))', "to_char(@, 'Dy')"],
    ...["day", "week", "month"].map((unit) => [
      `exact.bucket(@, "${unit}")`,
      `date_trunc('${unit}', @::timestamp)::date::text`,
    ]),
  ].map(([code, sql]) => ({
    code: `sales.filter((s) => s.${column}).slice(0, 8).map((s) => ${code.replace("@", `s.${column}`)}).join(" ") || null`,
    sql: `array_to_string(${inOrder(sql.replace("@", column), column)}[1:8], ' ')`,
  })),
]);

const amount = fc
  .tuple(
    fc.constantFrom(
      ['exact.sum(sales, "amount")', "sum(amount)"],
      ['exact.mean(sales, "amount")', "avg(amount)"],
      [
        'exact.median(sales, "amount")',
        "(percentile_cont(0.5) WITHIN GROUP (ORDER BY amount * 100))::numeric / 100",
      ],
      ["sales.findLast((s) => s.amount !== null)?.amount", `${inOrder("amount", "amount")}[count(amount)]`],
    ),
    fc.constantFrom<[string, (sql: string) => string]>(
      ["money", (sql) => `replace(${euros(sql)}, '€-', '-€')`],
      ["money:USD", (sql) => `replace('$' || ${grouped(sql, ".00")}, '$-', '-$')`],
      ["number:1", (sql) => grouped(sql, ".0")],
      ["percent:0", (sql) => `${grouped(`100 * ${sql}`)} || '%'`],
    ),
  )
  .map(([[code, sql], [format, write]]): Figure => ({ code, format, sql: write(sql) }));

const TIME_FORMATS = { month: "Mon YYYY", date: "Mon FMDD, YYYY", datetime: "Mon FMDD, YYYY HH24:MI" };

const cell = fc
  .tuple(fc.nat(4), fc.constantFrom(...COLUMNS), fc.constantFrom(...Object.keys(TIME_FORMATS)))
  .filter(([, column, format]) => column !== "due" || format !== "datetime")
  .map(
    ([at, column, format]): Figure => ({
      path: `rows[${at}].${column}`,
      format,
      sql: `to_char((array_agg(${column} ORDER BY id))[${at + 1}], '${TIME_FORMATS[format]}')`,
    }),
  );

const ALWAYS: Figure[] = [
  { path: "row_count", sql: "count(*)" },
  {
    code: "(sales.length * 1000.5 + 0.25).toLocaleString()",
    sql: grouped("count(*) * 1000.5 + 0.25", ".00"),
  },
];

const report = fc.constantFrom(...MONTHS).chain((month) =>
  fc.record({
    period: fc.constant({ from: month.from, to: month.to }),
    rows: rowsIn(month),
    figures: fc
      .tuple(
        fc.array(amount, { minLength: 8, maxLength: 8 }),
        fc.array(cell, { minLength: 10, maxLength: 10 }),
      )
      .map((drawn) => [...ALWAYS, ...CALENDAR, ...drawn.flat()])
      .chain((all) => fc.shuffledSubarray(all, { minLength: all.length })),
    /** The column by whose weekday the chart and the second table are grouped. */
    by: fc.constantFrom(...COLUMNS),
  }),
);

export function randomReport(seed: number) {
  const [{ period, rows, figures, by }] = fc.sample(report, { seed, numRuns: 1, unbiased: true });
  const inMonth = `sales WHERE paid::date BETWEEN '${period.from}' AND '${period.to}'`;
  const cited = figures.map(
    ({ path, format }, at) => `{{${path ? `s1.${path}` : `s2.f${at}`}${format ? `|${format}` : ""}}}`,
  );
  const weekdays = `SELECT to_char(${by}, 'FMDay') AS weekday, count(*) AS n, coalesce(sum(amount), 0) AS amount
    FROM ${inMonth} AND ${by} IS NOT NULL GROUP BY 1 ORDER BY 1`;
  return {
    period,
    figures,
    table: `CREATE TABLE sales (id serial, paid timestamptz, opened timestamp, due date, amount numeric(12, 2));
      INSERT INTO sales (paid, opened, due, amount) VALUES ${rows.map((row) => `(${row})`)}`,
    /** The model's replies. */
    script: [
      call("query", {
        title: "Sales",
        sql: "SELECT * FROM sales WHERE paid >= :from AND paid < :until ORDER BY id",
        dataset: "sales",
        period,
      }),
      runJS(`if (sales.some((s) => s.amount > 1e6)) throw new RangeError("An amount is too large");
        const named = (s) => new Date(s.${by}).toLocaleDateString(undefined, { weekday: "long" });
        const weekdays = [...Map.groupBy(sales.filter((s) => s.${by}), named)]
          .map(([weekday, rows]) => ({ weekday, n: rows.length, amount: exact.sum(rows, "amount") ?? 0 }))
          .sort((a, b) => a.weekday.localeCompare(b.weekday));
        ({ ${figures.flatMap(({ code }, at) => (code ? `f${at}: ${code}` : [])).join(",\n")} })`),
      call("render_chart", { dataset: "weekdays", type: "bar", x: "weekday", y: ["n"] }),
      call("render_table", {
        dataset: "weekdays",
        columns: [{ column: "weekday" }, { column: "amount", format: "money", total: "sum" }],
      }),
      [
        "# Sales of {{period}}",
        ...cited.map((reference, at) => `Figure ${at} is ${reference};`),
        "{{s1.rows}}",
        "{{s3}}",
        "{{s4}}",
      ].join("\n\n"),
    ],
    /** The same, for psql. */
    sql: {
      title: `SELECT to_char(date '${period.from}', '"Sales of" FMMonth YYYY')`,
      figures: `SELECT ${figures.map(({ sql }) => `coalesce((${sql})::text, '(none)')`)} FROM ${inMonth}`,
      sales: `SELECT id, to_char(paid, '${TIME_FORMATS.datetime}'), to_char(opened, '${TIME_FORMATS.datetime}'),
        to_char(due, '${TIME_FORMATS.date}'), ${grouped("amount", ".00")} FROM ${inMonth} ORDER BY id`,
      points: `SELECT weekday || ': ' || n FROM (${weekdays}) AS w`,
      weekdays: `SELECT coalesce(weekday, 'Total'), replace(${euros("sum(amount)")}, '€-', '-€') FROM (${weekdays}) AS w
        GROUP BY ROLLUP (weekday) ORDER BY weekday`,
    },
  };
}
