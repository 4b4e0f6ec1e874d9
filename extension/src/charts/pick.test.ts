import { expect, test } from "vitest";
import { init } from "./echarts";
import { layOut } from "./layout";
import { buildModel } from "./model";
import { chartOption } from "./option";
import { markAt } from "./pick";
import { readRequest } from "./request";
import "./svg";

const values = {
  x: ["a", "b", "a", "b"],
  s: ["p", "p", "q", "q"],
  name: ["a", "b", "c", "d"],
  y: [10, 20, 30, 40],
};
const columns = { available: Object.keys(values), length: 4, values };

test.each([
  ["bar", { x: "x", series: "s" }, 4],
  ["stacked_bar", { x: "x", series: "s" }, 4],
  ["line", { x: "x", series: "s" }, 4],
  ["area", { x: "x", series: "s" }, 4],
  ["scatter", { x: "x", series: "s" }, 4],
  ["heatmap", { x: "x", series: "s" }, 4],
  ["pie", { x: "name" }, 4],
  ["funnel", { x: "name" }, 4],
  ["waterfall", { x: "name" }, 5],
])("every mark of a %s can be pressed, and its caption is none", (type, more, count) => {
  const model = buildModel(readRequest({ dataset: "d", type, y: ["y"], ...more }, columns), "", {});
  const layout = layOut(model, 330);
  const chart = init(null, null, { renderer: "svg", ssr: true, width: 330, height: layout.height });
  chart.setOption(chartOption(model, layout, "light"));
  chart.renderToSVGString();
  const found = new Set();
  for (let left = 5; left < 330; left += 15)
    for (let top = 5; top < layout.height; top += 15)
      found.add(JSON.stringify(markAt(chart, model, layout.sideways, [left, top])));
  const all = model.series.flatMap(({ points }, series) =>
    points.map(([x, y]) => JSON.stringify({ series, x, y })),
  );
  expect(all).toHaveLength(count);
  expect(found).toEqual(new Set([undefined, ...all]));
  expect(markAt(chart, model, layout.sideways, [20, 16])).toBeUndefined();
  chart.dispose();
});
