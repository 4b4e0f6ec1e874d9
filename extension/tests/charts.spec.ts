import { call, expect, test } from "./support";
import { expectAccessible } from "./support/axe";
import { drawing, heights, open, pixels, ratios, save } from "./support/chart";
import { editBlock, openEditor, save as saveReport } from "./support/report";

const [BLUE, ORANGE] = ["#0072b2", "#e69f00"];

const ROWS = `/js
sales = [
  { month: "2025-01", shipper: "Air", late: 10n, cost: exact.decimal("1500.25") },
  { month: "2025-02", shipper: "Air", late: null, cost: 2500 },
  { month: "2025-03", shipper: "Air", late: 30n, cost: 500 },
  { month: "2025-04", shipper: "Air", late: 20n, cost: 1000 },
  { month: "2025-01", shipper: "Rail", late: 20n, cost: 3000 },
];
air = sales.filter((row) => row.shipper === "Air");
0`;

/** Searches a page's script and all that it imports. Resource timing does not list an extension's files. */
function loadsECharts(page) {
  return page.evaluate(async () => {
    const urls = new Set([document.querySelector("script").src]);
    for (const url of urls) {
      const source = await (await fetch(url)).text();
      if (source.includes("_echarts_instance_")) return true;
      for (const [path] of source.matchAll(/(?<=")\.\/[\w-]+\.js(?=")/g)) urls.add(new URL(path, url).href);
    }
    return false;
  });
}

const CHECKS = {
  "sales bar month late by shipper": async ({ marks, texts }, picture) => {
    expect(heights(marks)).toEqual([1, 3, 2, 2]);
    expect(marks.map(({ fill }) => fill)).toEqual([BLUE, BLUE, BLUE, ORANGE]);
    expect(marks[3].left).toBeGreaterThanOrEqual(marks[0].right);
    expect(texts).toEqual(expect.arrayContaining(["Air", "Rail", "Jan", "Apr", "2025"]));
    expect((await pixels(picture, BLUE)) / (await pixels(picture, ORANGE))).toBeCloseTo(3, 0);
  },
  "sales stacked_bar month late by shipper": ({ marks }) => {
    expect(heights(marks)).toEqual([1, 3, 2, 2]);
    expect(marks[3].left).toBeCloseTo(marks[0].left, 0);
    expect(marks[3].bottom).toBeCloseTo(marks[0].top, 0);
  },
  "air line month late,cost": ({ lines, texts }) => {
    expect(lines.map((outline) => outline.match(/[ML]/g).join(""))).toEqual(["MML", "MLLL"]);
    expect(texts).toEqual(expect.arrayContaining(["Late", "Cost", "1K"]));
  },
  "air area month cost": ({ areas, marks }) => {
    expect(areas).toHaveLength(1);
    const floor = Math.max(...areas[0].match(/(?<= )[\d.]+/g).map(Number));
    const tops = areas[0].match(/(?<= )[\d.]+/g).slice(0, 4);
    expect(ratios(tops.map((y) => floor - y))).toEqual([1, 1.7, 0.3, 0.7]);
    expect(marks.length).toBeGreaterThanOrEqual(4);
  },
  "sales scatter cost late": ({ marks }) => {
    expect(ratios(marks.slice(1).map(({ left }) => left - marks[0].left))).toEqual([1, 2, 5]);
    expect(ratios(marks.slice(1).map(({ top }) => top - marks[0].top))).toEqual([1, 2, 1]);
  },
  "air pie month late": async ({ marks, texts }, picture) => {
    expect(marks).toHaveLength(3);
    expect(await pixels(picture, "#5070dd"), "ECharts' own first colour").toBe(0);
    expect(texts).toEqual(
      expect.arrayContaining(["Jan 2025: 16.7%", "Feb 2025: –", "Mar 2025: 50%", "Apr 2025: 33.3%"]),
    );
    expect((await pixels(picture, "#009e73")) / (await pixels(picture, BLUE))).toBeCloseTo(3, 0);
  },
  "sales histogram late": ({ marks }) => {
    expect(heights(marks)).toEqual([1, 2, 1]);
  },
  "sales heatmap month late by shipper": ({ marks, texts }) => {
    const [lowest, highest, april, rail] = marks;
    expect([marks.length, lowest.fill, highest.fill]).toEqual([4, "rgb(230,241,249)", "rgb(6,54,92)"]);
    expect([rail.fill, rail.left]).toEqual([april.fill, lowest.left]);
    expect(texts).toEqual(expect.arrayContaining(["Air", "Rail", "Mar 2025", "30"]));
  },
};

test("draws each type", async ({ start, chrome }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send(ROWS);
  for (const [command, check] of Object.entries(CHECKS)) {
    await test.step(command, async () => {
      const { picture, viewer } = await open(panel, chrome, command);
      await check(await drawing(viewer), picture);
      await viewer.close();
    });
  }
});

test("a fault comes with its fix, in the words of whoever asked", async ({ start, model }) => {
  const { panel } = await start();
  await panel.send(ROWS);
  const chart = (more) =>
    call("render_chart", { dataset: "sales", type: "bar", x: "month", y: "late", ...more });
  model.script(chart({ y: "lat" }), chart({}), chart({ series: "shipper" }), "Here it is.");
  await panel.send("Chart it.");
  expect(model.last.receipt("s2").error).toContain("Use one of: month, shipper, late, cost");
  expect(model.last.receipt("s3").error).toContain("as series");
  await expect(panel.log.getByRole("img", { name: /^Bar chart/ })).toHaveCount(1);

  const typed = {
    "nothing bar month late": "Make it with /sql nothing = SELECT …, or with /js",
    "sales bar month late": 'add "by COLUMN"',
    "sales bar month shipper by cost": "convert it with /js",
    "sales heatmap month late": "Write /chart DATASET heatmap COLUMNS VALUES by ROWS.",
  };
  for (const [command, fix] of Object.entries(typed)) {
    await panel.send(`/chart ${command}`);
    await expect(panel.steps.last()).toContainText(fix);
  }
  await panel.submit("/chart sales bar month late as dollars");
  await expect(panel.page.getByRole("alert")).toContainText("use money, money:USD, percent");
});

test("the viewer has tooltips of plain text, a legend, zoom and files", async ({ start, chrome }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send(
    `/js rows = [..."abcdefgh"].map((x) => ({ x: "<i>" + x, "<b>y": 9007199254740993n, z: 1 })); 0`,
  );
  const { viewer } = await open(panel, chrome, "rows bar x <b>y,z # Wide numbers");

  const canvas = viewer.locator("canvas");
  await canvas.hover({ position: { x: 130, y: 300 } });
  await expect(viewer.locator(".chart-tooltip")).toHaveText("<i>a<b>y9,007,199,254,740,993Z1");

  await expectAccessible(viewer, "chart-viewer");

  await viewer.getByRole("button", { name: "Zoom in" }).click();
  const { texts } = await drawing(viewer);
  expect(texts).toEqual(expect.arrayContaining(["Wide numbers", "<i>d"]));
  expect(texts).not.toContain("<i>a");

  await canvas.click({ position: { x: 17, y: 38 } });
  expect(new Set((await drawing(viewer)).marks.map(({ fill }) => fill))).toEqual(new Set([ORANGE]));
  expect(String((await save(viewer, "Save PNG")).subarray(1, 4))).toBe("PNG");

  await viewer.goto(viewer.url().replace("step=s2", "step=s1"));
  await expect(viewer.getByRole("heading")).toHaveText("This chart cannot be opened");
  await expectAccessible(viewer, "chart-gone");
});

test("35,000 points are a small picture in the panel, and whole in the viewer", async ({ start, chrome }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send("/js dots = Array.from({ length: 35000 }, (_, x) => ({ x, y: (x * 7919) % 1000 })); 0");
  const { alt, viewer } = await open(panel, chrome, "dots scatter x y");
  expect(alt).toContain("35,000 values");
  expect(await panel.log.locator("*").count()).toBeLessThan(200);
  expect(await loadsECharts(viewer)).toBe(true);
  expect(await loadsECharts(panel.page)).toBe(false);
  expect((await drawing(viewer)).texts.join(" ")).not.toContain("Thinned");
  await viewer.close();

  await panel.send("/js dots = Array.from({ length: 60000 }, (_, x) => ({ x, y: (x * 7919) % 1000 })); 0");
  const larger = await open(panel, chrome, "dots line x y");
  expect((await drawing(larger.viewer)).texts.join(" ")).toMatch(/Thinned to [\d,]+ of 60,000 points/);
});

test("a heatmap that is slow to paint has every cell in its picture", async ({ start, chrome }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send("/js cells = [0, 1].map((n) => ({ x: n, row: 1, y: n })); 0");
  await (await chrome.page("offscreen.html")).evaluate(() => {
    let now = Date.now();
    Date.now = () => (now += 20);
  });
  await panel.send("/chart cells heatmap x y by row");
  const picture = panel.chart("s2");
  expect((await pixels(picture, "#06365c")) / (await pixels(picture, "#e6f1f9"))).toBeCloseTo(1, 1);
});

test.describe("west of Greenwich, in the dark", () => {
  test.use({ zone: "America/Los_Angeles", colorScheme: "dark" });

  test("dates are not shown a day early", async ({ start, chrome }) => {
    const { panel } = await start({ provider: "none" });
    expect(await panel.page.evaluate(() => new Date("2024-03-01").getDate())).toBe(29);
    await panel.send("/sql days = SELECT '2024-02-29' AS day, 1 AS n UNION ALL SELECT '2024-03-01', 2");
    const { picture, alt, viewer } = await open(panel, chrome, "days line day n");
    expect(alt).toBe("Line chart of n by day. Feb 29, 2024: 1; Mar 1, 2024: 2.");
    expect((await drawing(viewer)).texts.filter((text) => /^[A-Z]\w\w \d/.test(text))).toEqual([
      "Feb 29",
      "Mar 1",
    ]);
    expect(await pixels(picture, "#1d2221")).toBeGreaterThan(await pixels(picture, "#ffffff"));
  });
});

const COUNTRIES =
  "Argentina Austria Belgium Brazil Canada Denmark Finland France Germany Ireland Italy Mexico Norway Poland Portugal Spain Sweden Switzerland UK USA Venezuela".split(
    " ",
  );
const middle = (box, axis: "x" | "y") => box[axis] + box[axis === "x" ? "width" : "height"] / 2;

test("at 360 px each of 21 names is at its own mark, and a saved chart is the one on screen", async ({
  start,
  chrome,
}) => {
  const { panel } = await start({ provider: "none" });
  await panel.send(`/js names = ${JSON.stringify(COUNTRIES)};
    one = names.map((country, at) => ({ country, n: at + 1, kind: "All" }));
    pairs = one.flatMap((row) => names.map((to) => ({ n: row.n, country: "Sent from " + row.country, to: "Sent to " + to })));
    six = [0, 2, 5, 14, 17, 20].map((at) => one[at]); 0`);
  const narrow = async (command: string) => {
    const { viewer, picture } = await open(panel, chrome, command);
    await viewer.setViewportSize({ width: 360, height: 800 });
    await expect
      .poll(async () => (await viewer.locator("canvas").first().boundingBox()).width)
      .toBeLessThan(360);
    return { viewer, picture, ...(await drawing(viewer)) };
  };
  for (const [command, axis] of [
    ["one line country n", "x"],
    ["one bar country n", "y"],
    ["one heatmap country n by kind", "y"],
  ] as const) {
    const { marks, boxes } = await narrow(command);
    const own = marks.slice(-COUNTRIES.length);
    const offsets = COUNTRIES.map((name, at) => Math.abs(middle(boxes[name], axis) - middle(own[at], axis)));
    expect(Math.max(...offsets), command).toBeLessThan(3);
  }
  expect((await narrow("pairs heatmap country n by to")).texts.join(" ")).toMatch(/Only \d+ of 21 names fit/);

  const { viewer, picture, marks, width } = await narrow("six bar country n");
  expect(width).toBe((await viewer.locator("canvas").first().boundingBox()).width);
  expect(marks.map(({ width }) => Math.round((21 * width) / marks[5].width))).toEqual([1, 3, 6, 15, 18, 21]);
  await expectAccessible(viewer, "chart-viewer-narrow");
  const shown = await picture.evaluate((image) => image.currentSrc);
  const saved = await save(panel.page, "Save PNG");
  expect(`data:image/png;base64,${saved.toString("base64")}` === shown, "the panel's own picture").toBe(true);
});

test("periods read as the business's own, and a line breaks where one has no row", async ({
  start,
  chrome,
}) => {
  const { panel, database } = await start({
    engine: "postgres",
    provider: "none",
    environment: { timezone: "Asia/Jakarta" },
  });
  await database.sql(`CREATE TABLE sales AS SELECT t, s FROM unnest('{Air,Rail}'::text[]) s,
    generate_series(timestamptz '2022-01-15 00:00Z', '2025-12-16 00:00Z', '1 month') t`);
  const years = async (period: string) => {
    await panel.send(`/sql years = SELECT ${period} AS year, count(*) AS n FROM sales GROUP BY 1`);
    const { texts } = await drawing((await open(panel, chrome, "years bar year n")).viewer);
    return texts.filter((text) => /^20\d\d$|Dec/.test(text)).join(" ");
  };
  expect(await years("date_trunc('year', t, 'Asia/Jakarta')")).toBe("2022 2023 2024 2025");
  expect(await years("date_trunc('year', t AT TIME ZONE 'Asia/Jakarta')")).toBe("2022 2023 2024 2025");
  expect(await years("date_trunc('year', t, 'Asia/Tokyo')")).toBe(
    "Dec 31 2021 Dec 31 2022 Dec 31 2023 Dec 31 2024",
  );

  await panel.send(`/sql months = SELECT date_trunc('month', t, 'Asia/Jakarta') AS month, s, 1 AS n FROM sales
    WHERE t < '2022-09-01' AND extract(month FROM t) <> 6 AND (s = 'Rail' OR extract(month FROM t) <> 3)`);
  const { lines } = await drawing((await open(panel, chrome, "months line month n by s")).viewer);
  expect(lines.map((outline) => outline.match(/[ML]/g).join(""))).toEqual(["MLMLML", "MLLLLML"]);
});

test("in the viewer the wheel scrolls, and shares and axes follow what is in view", async ({
  start,
  chrome,
}) => {
  const { panel } = await start({ provider: "none" });
  await panel.send(`/js top50 = Array.from({ length: 50 }, (_, at) => ({ name: "Customer " + (at + 1), n: 50 - at }));
    eight = [..."abcdefgh"].map((x, at) => ({ x, y: at + 1, z: 100 }));
    three = eight.slice(0, 3);
    tail = Array.from({ length: 1000 }, (_, at) => ({ v: at < 990 ? 0.5 : at - 989.5 })); 0`);
  const full = async (command: string) => (await open(panel, chrome, command)).viewer;
  const says = (viewer, words: RegExp) => expect(viewer.getByRole("img", { name: words })).toBeVisible();
  const zoomIn = (viewer) => viewer.getByRole("button", { name: "Zoom in" }).click({ force: true });
  const firstInLegend = (viewer) => viewer.locator("canvas").click({ position: { x: 17, y: 38 } });

  const ranking = await full("top50 bar name n");
  await ranking.setViewportSize({ width: 900, height: 600 });
  await ranking.mouse.move(400, 300);
  await ranking.mouse.wheel(0, 200);
  await expect.poll(() => ranking.evaluate(() => scrollY)).toBeGreaterThan(0);
  await ranking.mouse.wheel(0, -200);
  expect((await drawing(ranking)).marks).toHaveLength(50);
  await ranking.mouse.move(400, 300);
  await ranking.keyboard.down("Control");
  await ranking.mouse.wheel(0, -300);
  await ranking.keyboard.up("Control");
  await says(ranking, /Zoomed in on 25 of 50/);
  await ranking.mouse.down();
  await ranking.mouse.move(400, 590, { steps: 3 });
  await ranking.mouse.up();
  await says(ranking, /Zoomed in on 25 of 50: from Customer 1 to Customer 25/);

  const pie = await full("three pie x y");
  await firstInLegend(pie);
  await says(pie, /Hidden: a/);
  expect((await drawing(pie)).texts).toEqual(expect.arrayContaining(["a", "b: 40%", "c: 60%"]));

  const histogram = await full("tail histogram v");
  await histogram.getByRole("slider", { name: "From" }).press("ArrowRight");
  await says(histogram, /Zoomed in/);
  expect(Math.max(...(await drawing(histogram)).marks.map(({ height }) => height))).toBeGreaterThan(200);

  const bars = await full("eight bar x z,y");
  for (let times = 0; times < 3; times++) await zoomIn(bars);
  await firstInLegend(bars);
  await says(bars, /Y, d: 4; Y, e: 5\. Zoomed in on 2 of 8: from d to e\. Hidden: Z\./);
  const { marks, texts } = await drawing(bars);
  expect(marks.map(({ height }) => Math.round((4 * height) / marks[0].height))).toEqual([4, 5]);
  expect(marks[0].height).toBeGreaterThan(200);
  expect(texts.join(" ")).toContain("Zoomed in on 2 of 8");
  await expectAccessible(bars, "chart-viewer-zoomed");

  await bars.locator("canvas").click({ position: { x: 50, y: 38 } });
  await firstInLegend(bars);
  await says(bars, /Z, d: 100; Z, e: 100; Y, d: 4; Y, e: 5\. Zoomed in on 2 of 8: from d to e\.$/);
});

test("formats, a second axis, a funnel and a cohort table, from the agent to a saved report", async ({
  start,
  chrome,
  model,
}) => {
  const { panel } = await start({ environment: { currency: "EUR" } });
  await panel.send(`/js months = [1000, 1500.5, 1200.4].map((net_sales, at) =>
      ({ month: "2025-0" + (at + 1), net_sales, growth: [null, 0.5005, -0.2][at] }));
    stages = Object.entries({ Visited: 1000, Tried: 400, Paid: 100 }).map(([stage, users]) => ({ stage, users }));
    cohorts = Array.from({ length: 144 }, (_, n) => ({ c: Math.floor(n / 12), age: n % 12 }))
      .filter(({ c, age }) => c + age < 12)
      .map(({ c, age }) => ({ cohort: new Date(Date.UTC(2025, c)), months_since: age, kept: 1 - age * 0.0625 })); 0`);
  const asked = { dataset: "months", type: "bar", x: "month", y: "net_sales" };
  model.script(
    call("render_chart", { ...asked, format: "money", y2: "growth", y2_format: "change" }),
    "Done.",
  );
  await panel.send("Chart sales and growth.");
  const alt = await panel.chart("s2").getAttribute("alt");
  expect(alt).toContain("Net sales, Feb 2025: €1,500.50;");
  expect(alt).toContain("Growth, Feb 2025: +50.1%; Growth, Mar 2025: -20.0%.");
  const viewer = await chrome.opens("chart.html", () =>
    panel.chart("s2").click({ position: { x: 4, y: 4 } }),
  );
  const both = await drawing(viewer);
  expect(both.texts).toEqual(expect.arrayContaining(["Net sales", "Growth (right axis)", "€1.5K", "-20%"]));
  const dots = both.marks.filter(({ width }) => width < 10);
  expect(dots[1].y - dots[0].y, "growth has the height of the plot").toBeGreaterThan(200);
  await viewer.locator("canvas").hover();
  await expect(viewer.locator(".chart-tooltip")).toHaveText("Feb 2025Net sales€1,500.50Growth+50.1%");

  const funnel = (await open(panel, chrome, "stages funnel stage users")).viewer;
  const { marks, texts } = await drawing(funnel);
  const stages = marks.filter(({ fill }) => fill === BLUE);
  expect(ratios(stages.map(({ width }) => width))).toEqual([1, 0.4, 0.1]);
  expect(middle(stages[2], "x")).toBeCloseTo(middle(stages[0], "x"), 0);
  expect(texts).toEqual(expect.arrayContaining(["Tried", "400 (40%)", "100 (10%)"]));
  await funnel.locator("canvas").hover();
  await expect(funnel.locator(".chart-tooltip")).toHaveText("TriedUsers400Of the stage before40%");

  const table = (await open(panel, chrome, "cohorts heatmap months_since kept as percent by cohort")).viewer;
  const cells = (await drawing(table)).texts;
  expect(cells).toEqual(expect.arrayContaining(["Months since", "Dec 2025"]));
  expect(cells.filter((text) => text === "93.8%")).toHaveLength(11);
  await table.setViewportSize({ width: 360, height: 800 });
  await expect.poll(async () => (await drawing(table)).texts).toContain("Values are in percent.");
  expect((await drawing(table)).texts.filter((text) => text === "94")).toHaveLength(11);

  const page = await openEditor(panel, chrome);
  await expect((await editBlock(page, "Chart s3")).getByLabel("Type")).toHaveValue("funnel");
  const block = await editBlock(page, "Chart s2");
  await expect(block.getByLabel("Lines on a second axis")).toHaveValue("growth");
  await expect(block.getByLabel("Their format")).toHaveValue("change");
  await block.getByLabel("Format", { exact: true }).fill("money:JPY");
  await block.scrollIntoViewIfNeeded();
  await expectAccessible(page, "chart-fields");
  await saveReport(page);
  await expect(page.getByRole("img", { name: /¥1,501;.*\+50\.1%/ })).toBeVisible();
  await expect(page.getByRole("img", { name: /^Funnel of users by stage/ })).toBeVisible();
});
