// Runs the worker's harness in a realm of its own. The reference is the engine's own Date, with TZ set to the zone.
import { constants, createContext, runInContext, runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";

const [{ text: bundle }] = buildSync({
  entryPoints: [`${import.meta.dirname}/../worker/harness.ts`],
  bundle: true,
  write: false,
  globalName: "worker",
  target: "node20",
}).outputFiles;

const BERLIN = "Europe/Berlin";
const DENVER = "America/Denver";
const HOST = "Asia/Kathmandu";
/** In Berlin, this instant is in April. */
const LATE = "2025-03-31T23:30:00.000000Z";
const EARLY = "2025-03-01T02:00:00.000000Z";
const DOUBT = /exact\.instant\(time\).*exact\.wallClock\(time\)/;

beforeEach(() => vi.stubEnv("TZ", HOST));
afterEach(() => vi.unstubAllEnvs());

/** A dataset is given as each column's type and cells. */
async function sandbox(zone, datasets = {}, locale = "en-US") {
  const context = createContext(constants.DONT_CONTEXTIFY);
  Object.assign(context, { setTimeout, TextEncoder, TextDecoder, Blob });
  const harness = runInContext(`(() => { "use strict"; ${bundle}; return new worker.Harness() })()`, context);
  const ask = async (request) => {
    const { value, error } = JSON.parse(await harness.answer(request));
    if (error) throw new Error(error);
    return value;
  };
  const load = async (dataset, table, header = (types) => ({ kinds: types })) => {
    const columns = Object.values(table);
    const rows = columns[0].slice(1).map((_, row) => columns.map((cells) => cells[row + 1]));
    const head = { columns: Object.keys(table), ...header(columns.map(([type]) => ({ type }))) };
    const lines = [head, rows, { complete: true, rows: rows.length }].map((line) => JSON.stringify(line));
    await ask({ op: "begin", dataset });
    await ask({ op: "chunk", bytes: new TextEncoder().encode(`${lines.join("\n")}\n`) });
    await ask({ op: "finish" });
  };
  const run = async (code) => {
    const params = { from: "2025-03-01" };
    const { snippet, value } = await ask({ op: "run", step: "s1", snippet: { code, params, zone, locale } });
    if (snippet.error) throw new Error(snippet.error.message);
    return value;
  };
  for (const [name, table] of Object.entries(datasets)) await load(name, table);
  return { run, load, ask, csv: async (table) => (await harness.answer({ op: "csv", table })).text() };
}

function natively(zone, code) {
  vi.stubEnv("TZ", zone);
  const value = JSON.parse(JSON.stringify(runInNewContext(code)));
  vi.stubEnv("TZ", HOST);
  return value;
}

const READ = `(d) => [
  ..."FullYear Year Month Date Day Hours Minutes Seconds Milliseconds TimezoneOffset".split(" ").map((f) => d["get" + f]()),
  d.getTime(), d.toISOString(), d.toDateString(), d.toLocaleString("en-US"), d.toLocaleDateString("de-DE"),
  d.toLocaleTimeString("en-GB"), d.toLocaleString("en-US", { month: "long" }), d.toLocaleDateString("en-US", { hour: "numeric" }),
  d.toLocaleTimeString("en-US", { weekday: "short", hour12: false }), d.toLocaleString("en-US", { dateStyle: "full" }),
  d.toLocaleString("en-US", { timeZone: "Asia/Tokyo" }), format.format(d), format.formatToParts(d), format.formatRange(d, d),
]`;
const FORMAT = `var format = Intl.DateTimeFormat("en-US", { dateStyle: "short", timeStyle: "short" });`;
const SETTERS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "UTCDate"];

/** Half are in the small hours of a Sunday in a month when clocks change. */
const readings = fc.oneof(
  fc.date({ min: new Date("1973-01-01"), max: new Date("2040-01-01"), noInvalidDate: true }).map(Number),
  fc
    .tuple(fc.integer({ min: 2005, max: 2025 }), fc.constantFrom(1, 2, 3, 9, 10), fc.nat(4), fc.nat(20))
    .map(([year, month, week, quarter]) => {
      const sunday = 8 - new Date(Date.UTC(year, month)).getUTCDay();
      return Date.UTC(year, month, sunday + 7 * (week - 1), 0, 15 * (quarter - 4));
    }),
);
const cases = fc.sample(fc.tuple(readings, fc.constantFrom(...SETTERS), fc.integer({ min: -2, max: 8 })), {
  seed: 1,
  numRuns: 300,
});

test.each([BERLIN, DENVER, "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "UTC"])(
  "instants are read, made, parsed and changed as on a machine in %s",
  async (zone) => {
    const code = `${FORMAT} ${JSON.stringify(cases)}.map(([ms, field, by]) => {
      const d = new Date(ms), text = d.toISOString(), moved = new Date(d);
      return [
        (${READ})(d), String(d).replace(/ \\(.*/, ""), Date.parse(String(d)), Date.parse(d.toUTCString()),
        moved["set" + field](moved["get" + field]() + by), new Date(d).setHours(by, 30, 0, 0),
        +new Date(...text.match(/\\d+/g).map((n, i) => n - (i === 1))),
        ...[text.slice(0, -1), text.slice(0, 16).replace("T", " "), d.toUTCString().slice(0, -4), d.toDateString(),
          d.toLocaleString("en-US"), text.replace("Z", "-03:30")].map(Date.parse),
      ];
    })`;
    expect(await (await sandbox(zone)).run(code)).toEqual(natively(zone, code));
  },
);

test.each([
  ["timestamp", (iso) => iso.replace("Z", "000Z")],
  ["date", (iso) => iso.slice(0, 10)],
  ["instant", (iso) => iso.slice(0, 19).replace("T", " ")],
  ["text", (iso) => iso.slice(0, 16)],
])("a %s column's readings stay as written, as on a machine in UTC", async (type, write) => {
  const cells = cases.map(([ms]) => write(new Date(ms).toISOString()));
  const code = `${FORMAT} ${JSON.stringify(cases)}.map(([, field, by], i) => {
    const d = new Date(rows[i].at), moved = new Date(d), later = d.getTime() + by * 864e5;
    moved["set" + field](moved["get" + field]() + by);
    const derived = [new Date(d.getTime() + 36e5), new Date(later), new Date(d.toISOString()), new Date(d.getFullYear(), d.getMonth())];
    return [(${READ})(d), [moved, ...derived].map((e) => [+e, e.getDate(), e.getHours()])];
  })`;
  const { run } = await sandbox(DENVER, { rows: { at: [type, ...cells] } });
  const rows = JSON.stringify(cells.map((at) => ({ at })));
  expect(await run(code)).toEqual(natively("UTC", `const rows = ${rows}; ${code}`));
  expect(await run(`rows.map((r) => exact.bucket(r.at, "day"))`)).toEqual(cells.map((at) => at.slice(0, 10)));
});

describe("beside instants", () => {
  const orders = { orders: { at: ["instant", EARLY], epoch: ["integer", Date.parse(EARLY) / 1000] } };

  test.each([
    ["new Date(params.from).getDate()", 1],
    ["new Date(new Date(params.from).getTime() + 864e5).getDate()", 2],
    ["new Date(new Date(params.from).toISOString()).getDate()", 1],
    ["new Date(params.from).toLocaleString('default', { month: 'long' })", "March"],
    ["const t = +new Date(orders[0].at); +new Date(params.from); new Date(t).getDate()", 28],
    ["+new Date(params.from); new Date(orders[0].epoch * 1000).getDate()", 28],
    ["exact.bucket(orders[0].at, 'month')", "2025-02-01"],
    ["new Date(orders[0].at) < new Date(2025, 2, 1)", true],
    ["new Date(orders[0].at) < exact.instant(params.from)", true],
    ["exact.wallClock(new Date(orders[0].at))", { $date: "2025-02-28T19:00:00.000" }],
    ["exact.instant('2025-03-09 02:30')", { $date: "2025-03-09T09:30:00.000Z" }],
    ["exact.instant('2025-11-02 01:30')", { $date: "2025-11-02T07:30:00.000Z" }],
    ["String(new Date(orders[0].at))", "Fri Feb 28 2025 19:00:00 GMT-0700 (Mountain Standard Time)"],
    ["String(new Date(params.from))", "Sat Mar 01 2025 00:00:00"],
    ["new Intl.DateTimeFormat().resolvedOptions().timeZone", DENVER],
    ["[new Date(8.64e15).getFullYear(), new Date(null).getFullYear()]", [275760, 1969]],
    ["[String(new Date(NaN)), new Date('soon').toLocaleString()]", ["Invalid Date", "Invalid Date"]],
    ["new Date(NaN).setFullYear(2025, 2, 1) === +new Date(2025, 2, 1)", true],
    ["class Day extends Date {}; [new Day(0) instanceof Day, new Day(0).getHours()]", [true, 17]],
    ["[typeof Date(), new Date().constructor === Date, exact.instant(null)]", ["string", true, null]],
  ])("%s", async (code, expected) =>
    expect(await (await sandbox(DENVER, orders)).run(code)).toEqual(expected),
  );
});

describe("an instant beside a plain date", () => {
  // In Denver, the first is in February.
  const orders = {
    orders: {
      at: ["instant", EARLY, "2025-03-01T07:00:00.000000Z"],
      due: ["date", "2025-03-01", "2025-03-01"],
    },
  };

  test.each([
    "new Date(o.at) >= new Date(params.from)",
    "new Date(o.due) /* < */ < (new Date(o.at))",
    "(new Date() - new Date(o.due)) / 864e5 > 30",
    "exact.diff(new Date(), o.due, 'days')",
  ])("%s is refused, but not in UTC", async (code) => {
    const each = `orders.map((o) => ${code})`;
    await expect((await sandbox(DENVER, orders)).run(each)).rejects.toThrow("exact.instant(params.from)");
    await expect((await sandbox("UTC", orders)).run(each)).resolves.toHaveLength(2);
  });

  test.each([
    ["o.at >= params.from", [false, true]],
    ["o.at.replace('-01T', '-15T') < '2025-03-15'", [true, false]],
    ["'2025-03' > o.at", [true, false]],
    ["exact.diff(o.at, o.due, 'hours')", [-5, 0]],
    ["new Date(o.at) >= exact.instant(params.from)", [false, true]],
    ["exact.wallClock(new Date(o.at)) >= new Date(params.from)", [false, true]],
  ])("%s goes by the business's midnight", async (code, expected) => {
    expect(await (await sandbox(DENVER, orders)).run(`orders.map((o) => ${code})`)).toEqual(expected);
  });

  test("a wall clock's text stays as written", async () => {
    const { run } = await sandbox(DENVER, { shifts: { at: ["timestamp", EARLY] } });
    expect(await run("shifts[0].at >= params.from")).toBe(true);
  });

  test("operators keep their meaning, precedence and order", async () => {
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("n++", "'7'", "2", "null", "[n]", "({ valueOf: () => n-- - n })"),
        fc
          .tuple(
            tie("expression"),
            fc.constantFrom(..."< <= > >= - - + * << == && ,".split(" ")),
            tie("expression"),
          )
          .map((parts) => parts.join(" ")),
        tie("expression").map((inner) => `( /* - < */ ${inner} // >\n)`),
        tie("expression").map((inner) => `(() => { return(${inner})-n })()`),
      ),
    }));
    const code = `let n = 0; [${fc.sample(expression, { seed: 1, numRuns: 500 })}, n].map(String)`;
    expect(await (await sandbox(DENVER)).run(code)).toEqual(natively(DENVER, code));
  });
});

test("beside wall clocks, the present and an epoch are still instants", async () => {
  const { run } = await sandbox(DENVER, {
    rows: { at: ["timestamp", LATE], epoch: ["integer", 1740794400] },
  });
  const present = `+new Date(rows[0].at);
    [new Date(), new Date(Date.now() - 864e5), new Date(new Date().toISOString()), new Date(rows[0].epoch * 1000)]
      .map((d) => d.getTimezoneOffset() >= 360)`;
  expect(await run(present)).toEqual([true, true, true, true]);
});

describe("with both kinds loaded", () => {
  const both = {
    orders: { at: ["instant", LATE, EARLY] },
    shifts: { at: ["timestamp", "2025-03-31T23:45:00.000000Z", LATE] },
  };

  test("a value is of the kind of the columns that hold it", async () => {
    const { run } = await sandbox(BERLIN, both);
    expect(await run("[new Date(orders[1].at), new Date(shifts[0].at)].map((d) => d.getHours())")).toEqual([
      3, 23,
    ]);
    expect(await run("exact.bucket(shifts[0].at, 'month')")).toBe("2025-03-01");
  });

  test.each([
    "new Date(orders[0].at).getMonth()",
    "new Date(orders[0].at).setHours(0)",
    "new Date(orders[0].at).toLocaleDateString()",
    "new Intl.DateTimeFormat().format(new Date(shifts[1].at))",
    "new Date(new Date(orders[0].at).getTime() + 1).getMonth()",
    "exact.bucket(orders[0].at, 'month')",
    "new Date(orders[0].at)",
    "new Date('2025-03-31T23:00:00Z').getMonth()",
    "new Date(orders[1].at) >= new Date(2025, 2, 1)",
    "const t = [+new Date(orders[1].at), +new Date(shifts[0].at)]; new Date(t[0] + 1).getHours()",
  ])("%s is refused, but not in UTC", async (code) => {
    await expect((await sandbox(BERLIN, both)).run(code)).rejects.toThrow(DOUBT);
    await expect((await sandbox("UTC", both)).run(code)).resolves.toBeDefined();
  });

  test.each([
    ["exact.instant(orders[0].at).getMonth()", 3],
    ["exact.wallClock(shifts[1].at).getMonth()", 2],
    ["exact.bucket(exact.instant(orders[0].at), 'month')", "2025-04-01"],
    ["exact.bucket(orders[0].at, 'month', 'UTC')", "2025-03-01"],
    ["new Date(orders[0].at).getFullYear()", 2025],
    ["new Date(orders[0].at).toISOString()", "2025-03-31T23:30:00.000Z"],
    ["new Date(shifts[0].at) - new Date(shifts[1].at)", 900_000],
    ["new Date(2025, 2, 0).getDate()", 28],
  ])("%s is not in doubt", async (code, expected) => {
    expect(await (await sandbox(BERLIN, both)).run(code)).toEqual(expected);
  });
});

test("a value that outlives its dataset is not taken for the new kind", async () => {
  const { run, load } = await sandbox(BERLIN, { rows: { at: ["timestamp", LATE] } });
  await run("const kept = rows[0].at");
  await load("rows", { at: ["instant", EARLY] });
  expect(await run("new Date(rows[0].at).getHours()")).toBe(3);
  await expect(run("new Date(kept).getMonth()")).rejects.toThrow(DOUBT);
});

test("an array does not say which kind it holds", async () => {
  const { run } = await sandbox(BERLIN, { rows: { times: ["other", [], [null, LATE]] } });
  await expect(run("new Date(rows[1].times[1]).getMonth()")).rejects.toThrow(DOUBT);
});

test("a file's columns have kinds too", async () => {
  const { run, load } = await sandbox(BERLIN);
  await load("bank", { at: ["timestamp", LATE] }, (kinds) => ({
    file: { columns: kinds.map((kind) => ({ kind })) },
  }));
  expect(await run("new Date(bank[0].at).getHours()")).toBe(23);
});

test("a Date keeps its kind in tables, files and charts' columns", async () => {
  const { run, ask, csv } = await sandbox(BERLIN, { rows: { at: ["timestamp", LATE, EARLY] } });
  const value = await run("const made = rows.map((r) => ({ at: new Date(r.at) })); made");
  const [late, early] = [{ $date: "2025-03-31T23:30:00.000" }, { $date: "2025-03-01T02:00:00.000" }];
  expect(value).toEqual([{ at: late }, { at: early }]);
  const looks = [{ column: "at", holds: "times", grain: "datetime", conventions: { timezone: BERLIN } }];
  for (const table of [{ value }, { dataset: "made" }]) {
    const page = async (selection) => (await ask({ op: "page", table, offset: 0, limit: 9, selection })).rows;
    expect(await page({ sort: { column: "at" } })).toEqual([[early], [late]]);
    expect(await page({ looks, filters: [{ column: "at", test: "is", text: "2025-03-31" }] })).toEqual([
      [late],
    ]);
    expect(await csv(table)).toContain(`at\r\n${late.$date}\r\n${early.$date}\r\n`);
  }
  expect((await ask({ op: "columns", dataset: "made", names: ["at"] })).values.at).toEqual([late, early]);
});

test.each(["en-US", "sv-SE", "tr-TR"])("every default locale is the setting's: %s", async (locale) => {
  const code = (given) => `[
    (1234.5).toLocaleString(${given}), 12345n.toLocaleString(${given}), [1234.5].toLocaleString(${given}),
    "ä".localeCompare("z", ${given}), "i".toLocaleUpperCase(${given}), "I".toLocaleLowerCase(${given}),
    new Date(0).toLocaleString(${given}), Intl.NumberFormat(${given}).format(0.5),
    ...["Collator", "DateTimeFormat", "ListFormat", "PluralRules", "RelativeTimeFormat", "Segmenter"]
      .map((name) => new Intl[name](${given}).resolvedOptions().locale),
  ]`;
  const { run } = await sandbox(BERLIN, {}, locale);
  for (const given of ["undefined", "[]", "'default'", "['zz']"])
    expect(await run(code(given)), given).toEqual(natively(BERLIN, code(`"${locale}"`)));
});

test("the clock outlasts a snippet's changes to it", async () => {
  const { run } = await sandbox(BERLIN);
  await run(
    "Date = Date.now = Date.prototype.getHours = Intl.DateTimeFormat = null; delete Date.prototype.getDate",
  );
  const code =
    "const d = new Date(-1); [d.getHours(), d.getDate(), Intl.DateTimeFormat().format(d), Date.now() > 0]";
  expect(await run(code)).toEqual([0, 1, "1/1/1970", true]);
});
