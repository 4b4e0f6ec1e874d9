import { readFileSync } from "node:fs";
import { call, expect, test } from "./support";
import { expectAccessible } from "./support/axe";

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

/** Types a chart, and opens it full size. */
async function open(panel, chrome, command: string) {
  await panel.send(`/chart ${command}`);
  const picture = panel.log.getByRole("img", { name: /\bof .* by / }).last();
  const alt = await picture.getAttribute("alt");
  await picture.click();
  const viewer = await chrome.page("chart.html");
  await expect(viewer.getByRole("img", { name: alt })).toBeVisible();
  return { picture, alt, viewer };
}

async function save(page, button: string) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return readFileSync(await file.path());
}

/** What a saved SVG holds: its texts, and the outline of each mark with the box that it fills. */
async function drawing(viewer) {
  return viewer.evaluate(
    (text) => {
      const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
      document.body.append(svg);
      const marks = [...svg.querySelectorAll('[ecmeta_ssr_type="chart"]')].map((mark) => ({
        fill: mark.getAttribute("fill"),
        ...mark.getBoundingClientRect().toJSON(),
      }));
      const outlines = (selector) =>
        [...svg.querySelectorAll(selector)].map((path) => path.getAttribute("d"));
      const found = {
        texts: [...svg.querySelectorAll("text")].map(({ textContent }) => textContent),
        marks: marks.filter(({ width, height }) => width > 0 && height > 0),
        lines: outlines('path[fill="none"][stroke-linejoin="bevel"]'),
        areas: outlines('path[fill-opacity="0.24"]'),
      };
      svg.remove();
      return found;
    },
    String(await save(viewer, "Save SVG")),
  );
}

/** How many of a picture's pixels are just that colour. */
function pixels(picture, colour: string) {
  return picture.evaluate(async (image, colour) => {
    const bitmap = await createImageBitmap(await (await fetch(image.currentSrc)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const wanted = new Uint32Array(Uint8Array.fromHex(`${colour.slice(1)}ff`).buffer)[0];
    const all = new Uint32Array(context.getImageData(0, 0, bitmap.width, bitmap.height).data.buffer);
    return all.filter((pixel) => pixel === wanted).length;
  }, colour);
}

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

/** Sizes as multiples of the first. */
const ratios = (sizes: number[]) => sizes.map((size) => Math.round((10 * size) / sizes[0]) / 10);
const heights = (marks) => ratios(marks.map(({ height }) => height));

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
    expect(texts).toEqual(expect.arrayContaining(["late", "cost", "1K"]));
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

for (const [command, check] of Object.entries(CHECKS)) {
  test(`draws ${command}`, async ({ start, chrome }) => {
    const { panel } = await start({ provider: "none" });
    await panel.send(ROWS);
    const { picture, viewer } = await open(panel, chrome, command);
    await check(await drawing(viewer), picture);
  });
}

test("a fault goes back to the agent with its fix", async ({ start, model }) => {
  const { panel } = await start();
  await panel.send(ROWS);
  const chart = (more) =>
    call("render_chart", { dataset: "sales", type: "bar", x: "month", y: "late", ...more });
  model.script(chart({ y: "lat" }), chart({}), chart({ series: "shipper" }), "Here it is.");
  await panel.send("Chart it.");
  expect(model.last.receipt("s2").error).toContain("Use one of: month, shipper, late, cost");
  expect(model.last.receipt("s3").error).toContain("as series");
  await expect(panel.log.getByRole("img", { name: /^Bar chart/ })).toHaveCount(1);
});

test("the viewer has tooltips of plain text, a legend, zoom and files", async ({ start, chrome }) => {
  const { panel } = await start({ provider: "none" });
  await panel.send(
    `/js rows = [..."abcdefgh"].map((x) => ({ x: "<i>" + x, "<b>y": 9007199254740993n, z: 1 })); 0`,
  );
  const { viewer } = await open(panel, chrome, "rows bar x <b>y,z # Wide numbers");

  const canvas = viewer.locator("canvas");
  await canvas.hover({ position: { x: 130, y: 300 } });
  await expect(viewer.locator(".chart-tooltip")).toHaveText("<i>a<b>y9,007,199,254,740,993z1");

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
