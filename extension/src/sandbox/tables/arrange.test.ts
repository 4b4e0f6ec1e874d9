import fc from "fast-check";
import { expect, test } from "vitest";
import { arrange } from "./arrange";
import { View } from "./view";

const pivot = { rows: "r", columns: "c", value: "v" };

function laidOut(rows, args, conventions?) {
  const { columns, rows: made, totals } = arrange(new View(rows), { dataset: "t", ...args }, conventions);
  return [columns, ...made.map((row) => columns.map((name) => row[name])), ...(totals ? [totals] : [])];
}

test("a pivot's means are of the rows, its dates run upward, and its headings stay apart", () => {
  const rows = [
    { r: "a", c: "2025-02-01", v: 1 },
    { r: "a", c: "2025-02-01", v: 2 },
    { r: "b", c: null, v: null },
    { r: "a", c: "2025-01-01", v: 9 },
  ];
  expect(laidOut(rows, { pivot, columns: [{ column: "v", total: "mean" }] })).toEqual([
    ["r", "2025-01-01", "2025-02-01", "(none)", "Mean"],
    ["a", 9, 1.5, null, 4],
    ["b", null, null, null, null],
    [null, 9, 1.5, null, 4],
  ]);
  const alike = ["Total", "r", 1, "1"].map((c) => ({ r: "a", c, v: 1 }));
  expect(laidOut(alike, { pivot, columns: [{ column: "v", total: "sum" }] })[0]).toEqual([
    "r",
    "Total",
    "r (2)",
    "1",
    "1 (2)",
    "Total (2)",
  ]);
});

test("each cell and total of a pivot is the exact sum of its cents", () => {
  const row = fc.record({ r: fc.nat(3), c: fc.nat(3), cents: fc.integer() });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), (given) => {
      const rows = given.map((one) => ({ ...one, v: one.cents / 100 }));
      const [[, ...across], ...lines] = laidOut(rows, { pivot, columns: [{ column: "v", total: "sum" }] });
      for (const [r, ...cells] of lines) {
        const sums = across.map((c) => {
          const members = rows.filter(
            (one) => (r === null || one.r === r) && (c === "Total" || String(one.c) === c),
          );
          return members.length > 0 ? members.reduce((sum, { cents }) => sum + cents, 0) / 100 : null;
        });
        expect(cells).toEqual(sums);
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});

test("a table of no rows has its headings, and no total of 0", () => {
  expect(laidOut([], { columns: [{ column: "v", total: "sum" }] })).toEqual([["v"], [null]]);
});

test.each([
  [[{ a: 1 }], { columns: [{ column: "b" }] }, 't has no column "b". Choose from a.'],
  [
    [{ a: "x" }],
    { columns: [{ column: "a", format: "money" }] },
    'a holds the text "x", and money needs numbers',
  ],
  [[{ a: 3 }], { columns: [{ column: "a", format: "month" }] }, "a holds 3, and month needs dates"],
  [Array(2).fill({ r: 1, c: 1, v: 1 }), { pivot }, "2 rows have the same r and c. Aggregate first"],
  [Array.from({ length: 101 }, (_, c) => ({ r: 1, c, v: 1 })), { pivot }, "c has 101 values"],
])("refuses case %#, with its fix", (rows, args, message) => {
  expect(() => laidOut(rows, args)).toThrow(message);
});

test("a pivot has one line for each month or day that it shows, on the column's clock", () => {
  const times = [
    "2025-04-02T12:00:00Z",
    "2025-02-01T03:00:00Z",
    "2025-01-05T12:00:00Z",
    "2025-01-05T13:00:00Z",
  ];
  const rows = times.map((c, at) => ({ r: "a", c, v: 10 ** at }));
  const by = (format) => [
    { column: "c", format },
    { column: "v", total: "sum" },
  ];
  const newYork = { timezone: "America/New_York" };
  expect(laidOut(rows, { pivot, columns: by("month") }, newYork).slice(0, 2)).toEqual([
    ["r", "2025-01", "2025-04", "Total"],
    ["a", 1110, 1, 1111],
  ]);
  expect(laidOut(rows, { pivot, columns: by("month") }, { ...newYork, wall_clocks: ["c"] })[1]).toEqual([
    "a",
    1100,
    10,
    1,
    1111,
  ]);
  expect(
    laidOut(rows, { pivot: { ...pivot, rows: "c", columns: "r" }, columns: by("date") }, newYork).slice(
      1,
      -1,
    ),
  ).toEqual([
    ["2025-01-05", 1100, 1100],
    ["2025-01-31", 10, 10],
    ["2025-04-02", 1, 1],
  ]);
});

test.each([
  ["m", ["2025-04-01", "2025-06-01", "2025-02-01"], ["2025-02-01", "2025-04-01", "2025-06-01"]],
  ["m", ["Apr", "Jun", "Feb"], ["Feb", "Apr", "Jun"]],
  ["m", ["November", "December", "January"], ["November", "December", "January"]],
  ["m", ["2025-Q2", "2024-Q4"], ["2024-Q4", "2025-Q2"]],
  ["month", [4, 11, 2], [2, 4, 11]],
  ["customer_id", [4, 11, 2], [4, 11, 2]],
  ["m", ["West", "East", "May"], ["West", "East", "May"]],
])("down a pivot's side, %s of %j runs %j", (name, keys, order) => {
  const rows = keys.map((key) => ({ [name]: key, c: "x", v: 1 }));
  expect(
    laidOut(rows, { pivot: { ...pivot, rows: name } })
      .slice(1)
      .map(([key]) => key),
  ).toEqual(order);
});

test("amounts in several currencies have a total each, or none", () => {
  const rows = ["USD", "EUR", "JPY", "usd"].map((currency, at) => ({
    currency,
    r: "a",
    c: "x",
    v: 100,
    amount: 10 ** at,
    amount_usd: 2,
    item_count: 1,
  }));
  const sum = (column, format?) => ({ columns: [{ column, format, total: "sum" }] });
  const refusal = "has no one total, because currency holds USD, EUR and JPY.";
  for (const args of [
    sum("amount"),
    sum("v", "money"),
    sum("v", "money:USD"),
    { ...sum("v", "money"), pivot },
  ])
    expect(() => laidOut(rows, args)).toThrow(refusal);
  expect(laidOut(rows, sum("amount_usd", "money")).at(-1)).toEqual([8]);
  expect(laidOut(rows, sum("item_count")).at(-1)).toEqual([4]);
  expect(laidOut([rows[0], rows[3], { ...rows[1], amount: null }], sum("amount")).at(-1)).toEqual([1001]);
  const each = { ...sum("amount"), pivot: { rows: "r", columns: "currency", value: "amount" } };
  expect(laidOut(rows.slice(0, 3), each)).toEqual([
    ["r", "USD", "EUR", "JPY", "Total"],
    ["a", 1, 10, 100, null],
    [null, 1, 10, 100, null],
  ]);
});

test("each subtotal of a deep pivot is of its own rows, which are the rows behind it", () => {
  const row = fc.record({
    r: fc.constantFrom("a", "b", null),
    s: fc.constantFrom("x", "Subtotal", null),
    t: fc.constantFrom(1, 2),
    c: fc.constantFrom("p", "q"),
    cents: fc.integer({ min: -9999, max: 9999 }),
  });
  const check = fc.property(fc.array(row, { minLength: 1, maxLength: 30 }), (drawn) => {
    const rows = drawn.map((one) => ({ ...one, v: one.cents / 100 }));
    const args = {
      dataset: "d",
      pivot: { ...pivot, subrows: ["s", "t"] },
      columns: [{ column: "v", total: "sum" }],
    };
    const made = arrange(new View(rows), args);
    const distinct = (...names) =>
      new Set(rows.map((one) => JSON.stringify(names.map((name) => one[name])))).size;
    expect(made.subtotals).toHaveLength(distinct("r") + distinct("r", "s"));
    expect(made.rows).toHaveLength(made.subtotals.length + distinct("r", "s", "t"));
    for (const [at, line] of made.rows.entries()) {
      const side = ["r", "s", "t"].slice(0, !made.subtotals.includes(at) ? 3 : line.t === "" ? 1 : 2);
      for (const [column, name] of [...made.columns.entries()].slice(3)) {
        const own = rows.filter(
          (one) => side.every((key) => one[key] === line[key]) && ["Total", one.c].includes(name),
        );
        expect(line[name]).toBe(own.length > 0 ? own.reduce((sum, one) => sum + one.cents, 0) / 100 : null);
        expect(made.membersAt(at, column).map((member) => rows[member])).toEqual(own);
      }
    }
  });
  fc.assert(check, { seed: 25, numRuns: 50 });
});

test("a subtotal is never of two currencies, and a mean is never one of means", () => {
  const rows = [
    { r: "a", currency: "EUR", c: "p", amount: 1 },
    { r: "a", currency: "EUR", c: "p", amount: 2 },
    { r: "a", currency: "USD", c: "p", amount: 9 },
  ];
  const deep = (subrows, total) => ({
    pivot: { ...pivot, subrows, value: "amount" },
    columns: [{ column: "amount", total }],
  });
  expect(laidOut(rows, deep(["currency"], "sum"))[3]).toEqual(["a", "Subtotal", null, null]);
  const plain = rows.map(({ currency, ...rest }) => ({ ...rest, s: currency }));
  expect(laidOut(plain, deep(["s"], "mean"))[3]).toEqual(["a", "Mean", 4, 4]);
});
