import type { ChartModel, Point, Series } from "./chart";
import { color, type SeriesOption } from "./echarts";
import { type Layout, MARGIN } from "./layout";
import type { Palette } from "./palette";
import { range } from "./thin";
import { baseOf } from "./waterfall";

/** Up to this many points, a line marks each one. */
const MAX_MARKED_POINTS = 40;
/** Past this many, a scatter is drawn as one shape. */
const LARGE_SCATTER = 5_000;

const STRIPES = { color: "rgba(255,255,255,0.6)", dashArrayX: [1, 0], dashArrayY: [2, 3], rotation: 0.8 };

/** The ECharts series for each of the model's, named by its index, with data in the same order as its points. */
export function marks(model: ChartModel, layout: Layout, palette: Palette): SeriesOption[] {
  const extent = range(model.series);
  const all = model.series.map((series, index) => ({
    id: String(index),
    // A pie's legend is of its slices, which have these names.
    name: model.type === "pie" ? undefined : String(index),
    // The offscreen document gets no animation frames, so all is drawn at once.
    progressive: 0,
    ...mark(model, series, index, layout, palette, extent),
  }));
  return [...underlays(model, palette), ...all];
}

/** Unseen bars that carry a funnel's to the middle, and each change of a waterfall to where the last one ended. */
export function underlays({ type, series, levels }: ChartModel, palette: Palette): SeriesOption[] {
  const unseen = (data?: number[][]): SeriesOption => ({
    type: "bar",
    data,
    stack: "total",
    itemStyle: { color: "transparent" },
  });
  if (type === "funnel") {
    // A funnel is bars, whose lengths are true to the values.
    const [, widest] = range(series);
    return [unseen(series[0]?.points.map(([x, y]) => [(widest - (y ?? 0)) / 2, x]))];
  }
  if (!levels) return [];
  const starts = levels.map(({ from }, x) => [from ?? baseOf(levels), x]);
  const joints = levels.slice(0, -1).flatMap(({ to }, x) => [x, x + 1].map((row) => [to, row]));
  return [
    unseen(starts),
    { type: "line", data: joints, symbol: "none", z: 1, lineStyle: { width: 1, color: palette.axis } },
  ];
}

function mark(
  model: ChartModel,
  { points, second }: Series,
  index: number,
  layout: Layout,
  palette: Palette,
  [low, high]: [number, number],
): SeriesOption {
  const { sideways, figures } = layout;
  const patterned = (at: number): boolean => at >= palette.series.length;
  const fill = (at: number) => ({
    color: palette.series[at % palette.series.length],
    decal: patterned(at) ? STRIPES : undefined,
  });
  const data = points.map(([x, y]) => (sideways ? [y, x] : [x, y]));
  const figure = {
    show: Boolean(figures),
    fontSize: figures?.fontSize,
    formatter: ({ dataIndex }: { dataIndex: number }) => {
      const point = points[dataIndex];
      return point && point[1] !== null && figures ? figures.write(point) : "";
    },
  };

  switch (second ? "line" : model.type) {
    case "bar":
    case "stacked_bar":
      return {
        type: "bar",
        data,
        stack: model.type === "stacked_bar" ? "total" : undefined,
        barMaxWidth: 56,
        barGap: "8%",
        barCategoryGap: "28%",
        itemStyle: { ...fill(index), borderRadius: model.type === "bar" ? 2 : 0 },
        // At the far end of a negative bar, its figure would run into its name.
        label: { ...figure, position: sideways ? "right" : "top", color: palette.text },
      };
    case "funnel":
      return {
        type: "bar",
        data,
        stack: "total",
        barCategoryGap: "14%",
        barMinHeight: 1,
        itemStyle: { ...fill(0), borderRadius: 2 },
      };
    case "waterfall":
      return {
        type: "bar",
        data: points.map(([x, y]) => {
          if (model.levels?.[x]?.from === null)
            return { value: [(y ?? 0) - baseOf(model.levels), x], itemStyle: fill(7) };
          return { value: [y, x], itemStyle: (y ?? 0) < 0 ? { ...fill(5), decal: STRIPES } : fill(0) };
        }),
        stack: "total",
        stackStrategy: "all",
        barCategoryGap: "28%",
        barMinHeight: 1,
      };
    case "histogram":
      return { type: "bar", data, stack: "total", barCategoryGap: "6%", itemStyle: fill(index) };
    case "line":
    case "area": {
      const marked = points.length <= MAX_MARKED_POINTS;
      return {
        type: "line",
        [sideways ? "xAxisIndex" : "yAxisIndex"]: second ? 1 : 0,
        data: data.map((value, at) =>
          marked || !isolated(points, at) ? value : { value, symbol: "circle" },
        ),
        symbol: marked ? "circle" : "none",
        symbolSize: 5,
        showAllSymbol: true,
        itemStyle: { color: fill(index).color },
        lineStyle: { width: points.length > 200 ? 1 : 2, type: patterned(index) ? "dashed" : "solid" },
        areaStyle:
          model.type === "area" && !second ? { opacity: model.series.length > 1 ? 0.16 : 0.24 } : undefined,
      };
    }
    case "scatter":
      return {
        type: "scatter",
        data,
        large: true,
        largeThreshold: LARGE_SCATTER,
        symbol: patterned(index) ? "triangle" : "circle",
        symbolSize: model.points > 2_000 ? 3 : model.points > 200 ? 5 : 8,
        itemStyle: { color: fill(index).color, opacity: 0.7 },
      };
    case "pie":
      return {
        type: "pie",
        data: points.map(([x, y]) => ({ name: String(x), value: y ?? Number.NaN, itemStyle: fill(x) })),
        top: layout.top,
        bottom: layout.bottom,
        left: MARGIN,
        right: MARGIN,
        radius: ["54%", "94%"],
        label: { show: false },
        itemStyle: { borderColor: palette.background, borderWidth: 2 },
      };
    case "heatmap":
      return {
        type: "heatmap",
        data: points.map(([x, y]) => ({
          value: [...(sideways ? [index, x] : [x, index]), y ?? "-"],
          label: { color: inkOn(color.lerp(((y ?? low) - low) / (high - low || 1), palette.ramp)) },
        })),
        label: figure,
        itemStyle: { borderColor: palette.background, borderWidth: points.length > 40 ? 0 : 1 },
      };
  }
}

/** Black or white, whichever has more contrast. One of them always has WCAG's 4.5 to 1. */
function inkOn(background: string): string {
  const [red = 0, green = 0, blue = 0] = color.parse(background).map((channel) => (channel / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000000" : "#ffffff";
}

/** A value between two gaps has no line, and would be invisible without a mark. */
function isolated(points: Point[], at: number): boolean {
  return (points[at - 1]?.[1] ?? null) === null && (points[at + 1]?.[1] ?? null) === null;
}
