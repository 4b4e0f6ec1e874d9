import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { altText, xText } from "./describe";
import { drawChart } from "./draw";
import { yText } from "./figures";
import { layOut } from "./layout";
import { buildModel, rowsOfMark } from "./model";
import { chartOption } from "./option";
import { readRequest } from "./request";
import { toSvg } from "./svg";
import { notesOf, range, thin } from "./thin";
import { parseTime } from "./time";
import { Places } from "./view";

const SEEDED = { seed: 5, numRuns: 100 };

function columnsOf(rows) {
  const available = Object.keys(rows[0] ?? {});
  const values = Object.fromEntries(available.map((name) => [name, rows.map((row) => row[name])]));
  return { available, length: rows.length, values };
}

/** Rows from pairs or triples of x, y and s. */
const rowsOf = (cells) => cells.map(([x, y, s]) => ({ x, y, s }));
const argsOf = (type, more) => ({
  dataset: "rows",
  type,
  x: "x",
  y: type === "histogram" ? [] : ["y"],
  ...more,
});

function modelOf(type, cells, more = {}, timezone = "UTC") {
  return buildModel(readRequest(argsOf(type, more), columnsOf(rowsOf(cells))), "A title", {
    timezone,
    currency: "EUR",
  });
}

/** Each series as a tooltip would say it. */
function said({ scale, series, locale }) {
  const say = (point, format) => `${xText({ scale, locale }, point[0])}: ${yText(point, format, locale)}`;
  return Object.fromEntries(
    series.map(({ name, points, format }) => [name, points.map((point) => say(point, format))]),
  );
}

function svgOf(model) {
  const layout = layOut(model, 330);
  return toSvg(chartOption(model, layout, "light"), 330, layout.height);
}

describe("x", () => {
  test("times are sorted and spaced by time, and nulls are gaps", () => {
    const model = modelOf("line", [
      ["2024-03-05", 3],
      ["2024-02-29", 1],
      ["2024-03-01", null],
      [null, 9],
    ]);
    expect(model.series[0].points).toEqual([
      [Date.UTC(2024, 1, 29), 1],
      [Date.UTC(2024, 2, 1), null],
      [Date.UTC(2024, 2, 5), 3],
    ]);
    expect(model.notes).toEqual(["Left out: 1 row with no x."]);
  });

  test.each([
    ["2025-03", "Mar 2025"],
    ["2025-03-01", "Mar 1, 2025"],
    ["2025-03-01T00:00:00.000000Z", "Mar 1, 2025"],
    ["2025-03-09 02:30:00", "Mar 9, 2025 02:30"],
    ["2025-03-09T02:30:05+05:30", "Mar 8, 2025 21:00:05"],
    [{ $date: "2024-02-29T00:00:00.000Z" }, "Feb 29, 2024"],
    ["2025-02-30", "2025-02-30"],
    ["0000-00-00", "0000-00-00"],
    [2024, "2024"],
    [{ $bigint: "7300000000000000001" }, "7300000000000000001"],
    ["", "(blank)"],
    [null, "(none)"],
  ])("%j reads %s", (x, text) => {
    expect(said(modelOf("bar", [[x, 1]])).Y).toEqual([`${text}: 1`]);
  });

  test("any ISO time is read as it is", () => {
    const dates = fc.date({ min: new Date("0001-01-01"), max: new Date("9999-12-31"), noInvalidDate: true });
    fc.assert(
      fc.property(dates, (date) => parseTime(date.toISOString()) === date.getTime()),
      SEEDED,
    );
  });

  test("times of day are on the business's clock, unless it shows two alike", () => {
    const read = (...xs) => {
      const { series, notes } = modelOf(
        "line",
        xs.map((x) => [x, 1]),
        {},
        "America/New_York",
      );
      return [new Date(series[0].points[0][0]).getUTCHours(), ...notes];
    };
    expect(read("2025-03-01T10:00:00Z")).toEqual([5, "Times are in America/New_York."]);
    expect(read("2025-11-02T05:00:00Z", "2025-11-02T06:00:00Z")).toEqual([5, "Times are in UTC."]);
    expect(read("2025-03-01 10:00")).toEqual([10]);
    expect(read("2025-03-01")).toEqual([0]);
  });

  test("bars keep a ranking's order, and ids that a double would merge", () => {
    const ids = ["7300000000000000002", "7300000000000000001"];
    expect(
      modelOf(
        "bar",
        ids.map((id) => [{ $bigint: id }, 1]),
      ).scale.labels,
    ).toEqual(ids);
  });
});

describe("y", () => {
  test("wide numbers are plotted as doubles and said with every digit", () => {
    const cells = [
      ["a", { $decimal: "40506070809.10203042" }],
      ["b", { $bigint: "-9007199254740993" }],
      ["c", "12.50"],
      ["d", 0.1 + 0.2],
      ["e", 12345678901234.56],
    ];
    const model = modelOf("bar", cells);
    expect(model.series[0].points[2][1]).toBe(12.5);
    expect(said(model).Y).toEqual([
      "a: 40,506,070,809.10203042",
      "b: -9,007,199,254,740,993",
      "c: 12.50",
      "d: 0.3",
      "e: 12,345,678,901,234.56",
    ]);
  });

  test("NaN and infinities are gaps, and the chart says so", () => {
    const model = modelOf("line", [
      [1, { $number: "NaN" }],
      [2, { $number: "Infinity" }],
      [3, { $undefined: true }],
      [4, 5],
    ]);
    expect(model.series[0].points.map(([, y]) => y)).toEqual([null, null, null, 5]);
    expect(altText(model)).toBe("Line chart of y by x. 4: 5. Left out: 2 NaN or infinite values of y.");
  });

  test("stacked series line up though each lacks a month", () => {
    const model = modelOf(
      "stacked_bar",
      [
        ["2025-02", 1, "Air"],
        ["2025-01", 2, "Rail"],
      ],
      { series: "s" },
    );
    expect(said(model)).toEqual({
      Air: ["Jan 2025: no value", "Feb 2025: 1"],
      Rail: ["Jan 2025: 2", "Feb 2025: no value"],
    });
  });

  test("several y and a series multiply", () => {
    const model = modelOf(
      "line",
      [
        [1, 10, "a"],
        [1, 20, "b"],
      ],
      { y: ["y", "x"], series: "s" },
    );
    expect(said(model)).toEqual({ "a: Y": ["1: 10"], "b: Y": ["1: 20"], "a: X": ["1: 1"], "b: X": ["1: 1"] });
  });
});

describe("a histogram", () => {
  test("puts a value on an edge in the bin above", () => {
    const { Count } = said(modelOf("histogram", [[0], [0.1], [0.3], [0.3], [0.45]]));
    expect(Count).toEqual([
      "0 to under 0.1: 1",
      "0.1 to under 0.2: 1",
      "0.2 to under 0.3: 0",
      "0.3 to under 0.4: 2",
      "0.4 to under 0.5: 1",
    ]);
  });

  test("counts every value once, in few bins", () => {
    const values = fc.array(
      fc.oneof(
        fc.integer(),
        fc.integer({ min: -999, max: 999 }).map((n) => n / 100),
      ),
      { minLength: 1 },
    );
    fc.assert(
      fc.property(values, (values) => {
        const { points } = modelOf(
          "histogram",
          values.map((x) => [x]),
        ).series[0];
        expect(points.reduce((sum, [, y]) => sum + y, 0)).toBe(values.length);
        expect(points.length).toBeLessThanOrEqual(32);
      }),
      SEEDED,
    );
  });
});

describe("thinning", () => {
  const cells = Array.from({ length: 35_000 }, (_, x) => [
    x,
    { 777: 9000, 20001: -9000 }[x] ?? (x * 7919) % 1000,
  ]);
  cells[30000][1] = null;

  test.each(["line", "scatter"])("keeps a %s's extremes, and says how many points are left", (type) => {
    const thinned = thin(modelOf(type, cells), 4000);
    const shown = thinned.series[0].points.filter(([, y]) => y !== null).length;
    expect(shown).toBeGreaterThan(2000);
    expect(shown).toBeLessThanOrEqual(4000);
    expect(range(thinned.series)).toEqual([-9000, 9000]);
    expect(notesOf(thinned)[0]).toContain(`Thinned to ${shown.toLocaleString("en-US")} of 34,999 points`);
    expect(svgOf(thinned)).toContain("Thinned to");
  });

  test("keeps a line's gap and its ends", () => {
    const { points } = thin(modelOf("line", cells), 4000).series[0];
    expect(points).toContainEqual([30000, null]);
    expect([points[0][0], points.at(-1)[0]]).toEqual([0, 34_999]);
  });
});

test.each([
  ["no_column", "bar", [["a", 1]], { y: ["total"] }, 'no column "total". Use one of: x, y, s.'],
  ["no_column", "bar", [["a", 1]], { x: "constructor" }, 'no column "constructor"'],
  ["not_numeric", "bar", [["a", "1,200"]], {}, 'holds "1,200"'],
  ["not_numeric", "histogram", [["a"]], {}, "Choose a numeric column"],
  [
    "repeated_x",
    "bar",
    [
      ["a", 1],
      ["a", 2],
    ],
    {},
    "tells them apart as series",
  ],
  [
    "repeated_x",
    "line",
    [
      [1, 1, "s"],
      [1, 2, "s"],
    ],
    { series: "s" },
    'in the series "s"',
  ],
  [
    "too_many",
    "bar",
    Array.from({ length: 51 }, (_, n) => [`c${n}`, n]),
    {},
    "51 values and this chart shows 50",
  ],
  ["too_many", "pie", Array.from({ length: 13 }, (_, n) => [n, n]), {}, '"Other"'],
  ["too_many", "bar", Array.from({ length: 501 }, (_, n) => [n, n]), {}, "Use a line"],
  ["too_many", "line", Array.from({ length: 13 }, (_, n) => [1, 1, n]), { series: "s" }, "13 series"],
  [
    "wrong_for_chart",
    "pie",
    [
      ["a", -1],
      ["b", 2],
    ],
    {},
    "Use a bar chart",
  ],
  ["wrong_for_chart", "heatmap", [["a", 1]], {}, "series for its rows"],
  ["wrong_for_chart", "histogram", [[1, 1]], { y: ["y"] }, "Leave y out"],
  ["wrong_for_chart", "funnel", [["a", -1]], {}, "Use a bar chart"],
  ["wrong_for_chart", "funnel", [["a", 1, "s"]], { series: "s" }, "no series"],
  ["no_column", "bar", [["a", 1]], { y2: ["rate"] }, 'no column "rate"'],
  ["no_dataset", "bar", undefined, {}, 'no array of objects named "rows"'],
])("the fault %s on a %s comes with its fix (%#)", async (fault, type, cells, more, fix) => {
  const draw = (typed) =>
    drawChart(
      { args: argsOf(type, more), title: "", conventions: {}, typed },
      async () => cells && columnsOf(rowsOf(cells)),
    );
  const drawn = await draw(false);
  expect((await draw(true)).result.message).not.toMatch(/run_js|as series|\b(Give|Leave|one) [xy]\b/);
  expect(drawn).toEqual({ result: { points: 0, fault, message: expect.stringContaining(fix) } });
});

test("markup and templates in labels stay text in an SVG", () => {
  const svg = svgOf(
    modelOf(
      "bar",
      [
        ["<a>&", 1, "<script>"],
        ["{b|c}", 2, "{a}"],
      ],
      { series: "s" },
    ),
  );
  expect(svg).not.toMatch(/<script|<a>/);
  for (const text of ["&lt;a&gt;&amp;", "&lt;script&gt;", "{b|c}", "{a}"])
    expect(svg).toContain(`>${text}</text>`);
});

test("a pie's legend parts a name from its share, and calls no slice nothing", () => {
  const pie = modelOf("pie", [
    ["Tier 1", 99_999],
    ["Tier 2", 1],
    ["Tier 3", 0],
  ]);
  expect(layOut(pie, 720).legend.texts).toEqual(["Tier 1: 100%", "Tier 2: <0.1%", "Tier 3: 0%"]);
});

test("the figure of a negative bar that lies sideways is clear of its name", () => {
  const model = modelOf(
    "bar",
    ["first", "second", "third"].map((nth, at) => [`The ${nth} department`, -100 * (at + 1)]),
  );
  const layout = layOut(model, 330);
  expect(layout.sideways).toBe(true);
  expect(chartOption(model, layout, "light").series[0].label.position).toBe("right");
});

const ones = (xs) => xs.map((x) => [x, 1]);
const textsOf = (model) => [...svgOf(model).matchAll(/>([^<]+)<\/text>/g)].map(([, text]) => text);

test.each([
  [["2021-12-31T17:00:00.000000Z", "2022-12-31T17:00:00.000000Z"], "Asia/Jakarta", ["2022", "2023"]],
  [["2022-01-01T00:00:00.000000Z", "2023-01-01T00:00:00.000000Z"], "UTC", ["2022", "2023"]],
  [["2022-01-01 00:00:00+07", "2023-01-01T00:00:00+07:00"], "Asia/Jakarta", ["2022", "2023"]],
  [["2025-03-01T05:00:00Z", "2025-04-01T04:00:00Z"], "America/New_York", ["Mar 2025", "Apr 2025"]],
  [["2025-03-02T15:00:00Z", "2025-03-09T15:00:00Z"], "Asia/Tokyo", ["Mar 3, 2025", "Mar 10, 2025"]],
  [["2021-12-31T17:00:00Z", "2022-12-31T17:00:00Z"], "UTC", ["Dec 31, 2021 17:00", "Dec 31, 2022 17:00"]],
  [["2025-Q1", "2024-Q4"], "UTC", ["2024-Q4", "2025-Q1"]],
  [[202412, 202501], "UTC", ["202412", "202501"]],
])("the periods %j in %s read %j", (xs, zone, labels) => {
  const model = modelOf("line", ones(xs), {}, zone);
  expect(said(model).Y).toEqual(labels.map((label) => `${label}: 1`));
  expect(textsOf(model)).toEqual(expect.arrayContaining(labels.map((label) => /\d{4}\S*/.exec(label)[0])));
});

test("a time is placed where a table shows it: an instant in the zone, and a wall clock as written", () => {
  const read = (cell, conventions) => {
    const request = readRequest(argsOf("bar"), columnsOf(rowsOf([[cell, 1]])));
    const model = buildModel(request, "A title", { timezone: "America/New_York", ...conventions });
    return [...said(model).Y, ...model.notes];
  };
  const moved = ["Feb 28, 2025 19:00: 1", "Times are in America/New_York."];
  expect(read("2025-03-01T00:00:00Z")).toEqual(moved);
  expect(read("2025-03-01T02:00:00Z", { wall_clocks: ["x"] })).toEqual(["Mar 1, 2025 02:00: 1"]);
  expect(read({ $date: "2025-03-01T00:00:00Z" }, { all_wall_clocks: true })).toEqual(moved);
  expect(read("2025-03-01T05:00:00Z", { zone_in_doubt: true })).toEqual(["Mar 1, 2025: 1", moved[1]]);
});

test.each([
  ["months", ["2025-01", "2025-02", "2025-05"], "11 1"],
  ["quarters", ["2024-10-01", "2025-01-01", "2025-07-01"], "11 1"],
  ["month ends", ["2025-01-31", "2025-02-28", "2025-03-31", "2025-05-31"], "111 1"],
  ["weeks", ["2025-03-03", "2025-03-10", "2025-03-17", "2025-03-31"], "111 1"],
  ["hours", ["01", "02", "03", "07"].map((hour) => `2025-03-03T${hour}:00Z`), "111 1"],
  ["years as numbers", [2019, 2020, 2021, 2024], "111 1"],
  ["three years", [2021, 2022, 2024], "11 1"],
  ["every fifth year", [2000, 2005, 2015], "11 1"],
  ["three days", ["2025-03-03", "2025-03-04", "2025-03-06"], "11 1"],
  ["three month ends", ["2025-01-31", "2025-02-28", "2025-04-30"], "11 1"],
  ["quarter ends", ["2024-12-31", "2025-03-31", "2025-06-30"], "111"],
  ["the 15th of each month", ["2025-01-15", "2025-02-15", "2025-04-15"], "11 1"],
  ["three uneven dates", ["2025-01-03", "2025-01-20", "2025-03-01"], "111"],
  ["uneven dates", ["2025-01-03", "2025-02-17", "2025-02-20", "2025-06-01"], "1111"],
  ["uneven numbers", [50, 75, 90, 95, 99], "11111"],
])("a line over %s breaks only where a period has no row", (_, xs, shape) => {
  expect(
    modelOf("line", ones(xs))
      .series[0].points.map(([, y]) => y ?? " ")
      .join(""),
  ).toBe(shape);
});

test.each([
  "2025-Q1,2025-Q2,(2025-Q3),2025-Q4",
  "Q3 2024,(Q4 2024),(Q1 2025),Q2 2025",
  "Q1,(Q2),Q3",
  "2023-Q1,2024-Q1,2025-Q1",
  "2024H1,(2024H2),2025H1,2025H2",
  "2020-W52,(2020-W53),(2021-W01),2021-W02",
  "2024-W52,2025-W01",
  "202501,202502,(202503),(202504),202505",
  "202410,202501,(202504),202507",
  "20250227,20250228,(20250301),20250302",
  "20250131,20250228,(20250331),20250430",
  "2021,2022,(2023),2024",
  "Nov,Dec,(Jan),Feb",
  "May,(June),July,August",
  "Dec 2024,(Jan 2025),Feb 2025",
  "Mar,Jan,Jul,Feb",
  "North,South",
])("a line and a second axis over %s have a gap at each name in brackets", (run) => {
  const names = run.split(",");
  const texts = names.filter((name) => !name.startsWith("("));
  const expected = names.map((name) =>
    name.startsWith("(") ? `${name.slice(1, -1)}: no value` : `${name}: 1`,
  );
  expect(said(modelOf("line", ones(texts))).Y).toEqual(expected);
  const cells = texts.map((text) => [Number(text) || text, 1, 1]);
  expect(said(modelOf("bar", cells, { y2: ["s"] }))).toEqual({ Y: expected, S: expected });
  expect(modelOf("bar", cells).scale.labels).toEqual(texts);
});

test("a second axis has gaps when the years run backwards, and a ranking of years has none", () => {
  const labels = (...years) =>
    modelOf(
      "bar",
      years.map((year) => [year, 1, 1]),
      { y2: ["s"] },
    ).scale.labels.join();
  expect(labels(2024, 2022, 2021)).toBe("2024,2023,2022,2021");
  expect(labels(2022, 2024, 2021)).toBe("2022,2024,2021");
});

test("a line breaks at months kept as numbers, however many there are or are missing", () => {
  const shape = (keys) =>
    modelOf("line", ones(keys))
      .series[0].points.map(([, y]) => y ?? " ")
      .join("");
  expect(shape([202501, 202502, 202505])).toBe("11  1");
  expect(shape([190001, 190002, 202505])).toBe("11 1");
  const keys = Array.from({ length: 600 }, (_, n) => (1970 + Math.floor(n / 12)) * 100 + (n % 12) + 1);
  expect(shape(keys.toSpliced(5, 1))).toBe(`11111 ${"1".repeat(594)}`);
});

describe("names come in the order that every series agrees on", () => {
  const cellsOf = (runs) => runs.flatMap((run, series) => run.map((name) => [name, 1, `s${series}`]));
  const months = [
    ["Mar", "Apr", "May"],
    ["Jan", "Feb", "Mar", "Apr"],
  ];

  test.each(["line", "bar", "stacked_bar", "heatmap"])("on a %s", (type) => {
    expect(said(modelOf(type, cellsOf(months), { series: "s" })).s0).toEqual([
      "Jan: no value",
      "Feb: no value",
      "Mar: 1",
      "Apr: 1",
      "May: 1",
    ]);
  });

  test("down a heatmap", () => {
    const { series } = modelOf("heatmap", cellsOf(months), { x: "s", series: "x" });
    expect(series.map(({ name }) => name).join()).toBe("Jan,Feb,Mar,Apr,May");
  });

  test("or in the rows' order, if they disagree", () => {
    expect(
      modelOf(
        "bar",
        cellsOf([
          ["b", "a"],
          ["c", "a", "b"],
        ]),
        { series: "s" },
      ).scale.labels,
    ).toEqual(["b", "a", "c"]);
  });

  test("whichever names each lacks", () => {
    const runs = fc.array(fc.subarray([..."qwertyui"], { minLength: 1 }), { minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(runs, (runs) => {
        const { labels } = modelOf("bar", cellsOf(runs), { series: "s" }).scale;
        for (const run of runs) expect(labels.filter((name) => run.includes(name))).toEqual(run);
      }),
      SEEDED,
    );
  });
});

test.each([
  [["2025-01-31", "2025-02-28", "2025-04-30", "2025-05-31"], "Jan 31,Feb 28,Apr 30,May 31"],
  [["2025-01-31", "2025-02-28", "2025-03-31", "2025-05-30"], "Jan 31,Feb 28,Mar 31,May 30"],
  [["2025-03-01"], "Mar 1"],
])("an axis over %j names those days and no others", (days, ticks) => {
  expect(
    textsOf(modelOf("line", ones(days)))
      .filter((text) => /^\w{3} \d+$/.test(text))
      .join(),
  ).toBe(ticks);
});

test("the figure of a negative bar that reaches the axis's foot is clear of its name", () => {
  const svg = svgOf(
    modelOf("bar", [
      ["a", 300],
      ["b", -99],
    ]),
  );
  const heightOf = (text) =>
    Number(new RegExp(`translate\\([\\d.]+ ([\\d.]+)\\)[^>]*>${text}<`).exec(svg)[1]);
  expect(heightOf("b") - heightOf("-99")).toBeGreaterThan(22);
});

test("however many names and however narrow, all are written or the chart says how many are", () => {
  const names = fc.uniqueArray(fc.stringMatching(/^Q[a-z]{1,7}$/), {
    minLength: 1,
    maxLength: 50,
    size: "max",
  });
  fc.assert(
    fc.property(names, fc.constantFrom("bar", "line", "scatter", "heatmap"), (names, type) => {
      const cells = names.map((name, at) => [name, at, "row"]);
      const texts = textsOf(modelOf(type, cells, { series: "s" }));
      const written = texts.filter((text) => names.includes(text)).length;
      if (written < names.length)
        expect(texts.join(" ")).toContain(`Only ${written} of ${names.length} names fit`);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test("long names that start alike keep their ends", () => {
  const names = ["north", "south"].map((side) => `Enterprise customers of the region, ${side}`);
  expect(textsOf(modelOf("bar", ones(names))).filter((text) => /….*(north|south)$/.test(text))).toHaveLength(
    2,
  );
});

test("formats keep every digit of a wide number, and reach a histogram's bins and a pie's legend", () => {
  const wide = modelOf("bar", [["a", { $decimal: "9007199254740993.005" }]], { format: "money" });
  expect(said(wide).Y).toEqual(["a: €9,007,199,254,740,993.01"]);
  const bins = modelOf("histogram", [[0.05], [0.45]], { format: "percent:0" });
  expect(said(bins).Count[0]).toBe("0% to under 10%: 1");
  expect(textsOf(modelOf("pie", ones(["a", "b"]), { format: "money:USD" }))).toContain("a: $1.00 (50%)");
  expect(
    textsOf(
      modelOf(
        "line",
        [
          [1, 600],
          [2, 5000],
        ],
        { format: "duration" },
      ),
    ),
  ).toContain("1h 30m");
});

test("no zooming, moving or hiding leaves a chart with nothing, or a window out of range", () => {
  const cells = Array.from({ length: 16 }, (_, n) => [`c${n >> 1}`, n + 1, n % 2]);
  const moves = fc.array(
    fc.oneof(
      fc.tuple(fc.constant("zoomed"), fc.constantFrom(0.1, 0.5, 0.99, 2)),
      fc.tuple(fc.constantFrom("from", "to"), fc.nat(7)),
      fc.tuple(fc.constant("moved"), fc.integer({ min: -9, max: 9 })),
      fc.tuple(fc.constant("toggled"), fc.nat(1)),
    ),
  );
  const places = new Places(modelOf("bar", cells, { series: "s" }));
  fc.assert(
    fc.property(moves, (moves) => {
      const view = moves.reduce((view, [move, by]) => places[move](view, by), places.whole);
      const { points, scale, notes } = places.shown(view);
      expect(scale.labels.length).toBeGreaterThanOrEqual(2);
      expect(view.hidden.length).toBeLessThan(2);
      expect(points).toBe(scale.labels.length * (2 - view.hidden.length));
      expect(notes.length > 0).toBe(points < 16);
    }),
    SEEDED,
  );
});

test("the second axis has its own ticks when the first one's series is hidden", () => {
  const cells = [
    ["a", 900, 0.1],
    ["b", 500, -0.2],
  ];
  const places = new Places(modelOf("bar", cells, { y2: ["s"], y2_format: "change" }));
  expect(textsOf(places.shown(places.toggled(places.whole, 0)))).toEqual(
    expect.arrayContaining(["-20%", "+10%"]),
  );
});

test("months kept as numbers are evenly spaced across a new year", () => {
  const { points } = modelOf("line", ones([202501, 202411, 202412])).series[0];
  expect(points.map(([x]) => x)).toEqual([0, 1, 2]);
});

test.each([
  ["bar", []],
  ["line", [[1, null]]],
  ["pie", [[null, null]]],
])("a %s of no rows, or only nulls, has no points and is no fault", async (type, cells) => {
  const asked = { args: argsOf(type), title: "A title", conventions: {}, typed: false };
  expect(await drawChart(asked, async () => columnsOf(rowsOf(cells)))).toEqual({ result: { points: 0 } });
});

describe("a waterfall", () => {
  const between = (cells) => modelOf("waterfall", cells, { y: ["y", "s"] });

  test("ranks each change between totals that it works out, and counts null as zero", () => {
    const model = between([
      ["North", 0.1, 0.3],
      [null, 5, null],
      ["New", null, { $decimal: "9007199254740993.01" }],
    ]);
    expect(altText(model)).toBe(
      "Waterfall of change in s by x. Y: 5.1; New: +9,007,199,254,740,993.01; (none): -5; North: +0.2; S: 9,007,199,254,740,993.31.",
    );
    expect(svgOf(model)).toContain("+0.2");
  });

  test("with one column, it keeps the rows' order and starts from zero", () => {
    const model = modelOf("waterfall", [
      ["Sales", 10],
      ["Costs", -25],
    ]);
    expect(said(model).Amount).toEqual(["Sales: 10", "Costs: -25", "Total: -15"]);
    expect(model.levels).toEqual([
      { from: 0, to: 10 },
      { from: 10, to: -15 },
      { from: null, to: -15 },
    ]);
  });

  test("however many rows fold into Other, the bars lead exactly from one total to the other", () => {
    const cents = fc.integer({ min: -1e9, max: 1e9 });
    const check = fc.property(
      fc.array(fc.tuple(cents, cents), { minLength: 1, maxLength: 40, size: "max" }),
      (pairs) => {
        const { series } = between(pairs.map(([a, b], at) => [`g${at}`, a / 100, b / 100]));
        const bars = series[0].points.map(([, , exact]) => {
          const [whole, fraction = ""] = exact.split(".");
          return Number(whole + fraction.padEnd(2, "0")) + 0;
        });
        const sum = (values) => values.reduce((a, b) => a + b, 0);
        expect(bars).toHaveLength(Math.min(12, pairs.length) + 2);
        expect(bars[0]).toBe(sum(pairs.map(([a]) => a)));
        expect(bars.at(-1)).toBe(sum(pairs.map(([, b]) => b)));
        expect(sum(bars.slice(0, -1))).toBe(bars.at(-1));
      },
    );
    fc.assert(check, SEEDED);
  });
});

test("axes, marks and tooltips follow the locale", () => {
  const rows = rowsOf([
    ["2026-03-01", 1234567.5],
    ["2026-05-01", -0.5],
  ]);
  const request = readRequest(argsOf("line", { format: "money" }), columnsOf(rows));
  const model = buildModel(request, "", { currency: "EUR", locale: "de-DE" });
  expect(said(model).Y).toEqual([
    "März 2026: 1.234.567,50\u00a0€",
    "Apr. 2026: no value",
    "Mai 2026: -0,50\u00a0€",
  ]);
  expect(svgOf(model)).toMatch(/1,2\sMio\.\s€/);
  expect(svgOf(model)).toContain(">Mai<");
});

describe("the rows behind a mark", () => {
  const behind = (type, cells, more, series, at, now = cells) => {
    const model = modelOf(type, cells, more);
    const [x, y] = model.series[series].points.at(at);
    const request = readRequest(argsOf(type, more), columnsOf(rowsOf(now)));
    return rowsOfMark(request, { timezone: "UTC" }, model, { series, x, y });
  };
  const stacked = [
    ["a", 1, "p"],
    [null, 2, null],
    ["a", 3, null],
  ];

  test("are one series' own, null groups too", () => {
    expect(behind("stacked_bar", stacked, { series: "s" }, 1, -1)?.rows).toHaveLength(1);
    expect([0, 1].map((at) => behind("stacked_bar", stacked, { series: "s" }, 1, at).rows[0]).sort()).toEqual(
      [1, 2],
    );
    expect(behind("bar", [["a", 1, 2]], { y2: ["s"] }, 1, 0)).toEqual({ rows: [0], columns: ["s"] });
  });

  test("are all that a bin, a point or Other joins", () => {
    const values = [0.3, -0.25, 0.31, 0.1, 0.29].map((x) => [x]);
    const { series } = modelOf("histogram", values);
    const counts = series[0].points.map((_, at) => behind("histogram", values, {}, 0, at).rows.length);
    expect(counts).toEqual(series[0].points.map(([, y]) => y));
    expect(
      behind(
        "scatter",
        [
          [1, 5],
          [1, 6],
          [1, 5],
        ],
        {},
        0,
        0,
      ).rows,
    ).toEqual([0, 2]);
    const many = Array.from({ length: 14 }, (_, at) => [`g${at}`, 0, at + 1]);
    expect(behind("waterfall", many, { y: ["y", "s"] }, 0, -2)).toEqual({
      rows: [0, 1, 2],
      columns: ["y", "s"],
    });
  });

  test("are not given once the dataset draws another chart", () => {
    expect(behind("bar", [["a", 1]], {}, 0, 0, [["a", 2]])).toBeUndefined();
  });
});
