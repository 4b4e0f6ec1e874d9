import { type ChartModel, isBar, isListed, type Mark } from "./chart";
import { type EChartsType, helper } from "./echarts";
import { underlays } from "./marks";
import { PALETTES } from "./palette";

/** How far from a point, in pixels, a press still finds it. */
const REACH = 16;

/** The bar, slice, cell or point at a place on a drawn chart. */
export function markAt(
  chart: EChartsType,
  model: ChartModel,
  sideways: boolean,
  [left, top]: [number, number],
): Mark | undefined {
  const target = chart.getZr().findHover(left, top)?.target;
  const { seriesIndex = -1, dataIndex = -1 } = target ? helper.getECData(target) : {};
  const series = seriesIndex - underlays(model, PALETTES.light).length;
  const [x = 0, y = null] = model.series[series]?.points[dataIndex] ?? [];
  if (y !== null) return { series, x, y };
  if (model.type === "pie" || model.type === "heatmap" || !chart.containPixel("grid", [left, top]))
    return undefined;

  // A bar may be too short to press, so a lone series has each bar's whole lane.
  const lanes = model.series.length === 1 && (isBar(model.type) || isListed(model.type));
  let [nearest, reach]: [Mark | undefined, number] = [undefined, lanes ? Infinity : REACH];
  for (const [series, { points, second }] of model.series.entries()) {
    if (!lanes && !second && !["line", "area", "scatter"].includes(model.type)) continue;
    for (const [x, y] of points) {
      if (y === null) continue;
      const [across = 0, down = 0] = chart.convertToPixel(
        { seriesId: String(series) },
        sideways ? [y, x] : [x, y],
      );
      const distance = lanes
        ? Math.abs(sideways ? down - top : across - left)
        : Math.hypot(across - left, down - top);
      if (distance < reach) [nearest, reach] = [{ series, x, y }, distance];
    }
  }
  return nearest;
}
