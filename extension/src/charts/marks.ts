import type { ChartModel, Point, Series } from "./chart";
import type { SeriesOption } from "./echarts";
import { type Layout, MARGIN } from "./layout";
import { shortNumber } from "./numbers";
import type { Palette } from "./palette";

/** Up to this many points, a line marks each one. */
const MAX_MARKED_POINTS = 40;
/** Past this many, a scatter is drawn as one shape. */
const LARGE_SCATTER = 5_000;
/** The room that a figure needs on a bar or in a cell. */
const FIGURE_WIDTH = 36;

const STRIPES = { color: "rgba(255,255,255,0.6)", dashArrayX: [1, 0], dashArrayY: [2, 3], rotation: 0.8 };

/** The ECharts series for each of the model's, with data in the same order as its points. */
export function marks(model: ChartModel, layout: Layout, palette: Palette): SeriesOption[] {
  return model.series.map((series, index) => ({
    name: series.name,
    // The offscreen document gets no animation frames, so all is drawn at once.
    progressive: 0,
    ...mark(model, series, index, layout, palette),
  }));
}

function mark(
  model: ChartModel,
  { points }: Series,
  index: number,
  layout: Layout,
  palette: Palette,
): SeriesOption {
  const { fontSize, inner, sideways } = layout;
  const patterned = (at: number): boolean => at >= palette.series.length;
  const fill = (at: number) => ({
    color: palette.series[at % palette.series.length],
    decal: patterned(at) ? STRIPES : undefined,
  });
  const data = points.map(([x, y]) => (sideways ? [y, x] : [x, y]));
  const figure = (show: boolean) => ({
    show,
    fontSize,
    formatter: ({ dataIndex }: { dataIndex: number }) => {
      const y = points[dataIndex]?.[1] ?? null;
      return y === null ? "" : shortNumber(y);
    },
  });

  switch (model.type) {
    case "bar":
    case "stacked_bar": {
      const alone = model.series.length === 1;
      const labelled = alone && (sideways || (inner - 40) / points.length >= FIGURE_WIDTH);
      return {
        type: "bar",
        data,
        stack: model.type === "stacked_bar" ? "total" : undefined,
        barMaxWidth: 56,
        barGap: "8%",
        barCategoryGap: "28%",
        itemStyle: { ...fill(index), borderRadius: model.type === "bar" ? 2 : 0 },
        // To the left of a negative bar, its figure would run into its name.
        label: { ...figure(labelled), position: sideways ? "right" : "outside", color: palette.text },
      };
    }
    case "histogram":
      return { type: "bar", data, stack: "total", barCategoryGap: "6%", itemStyle: fill(index) };
    case "line":
    case "area": {
      const marked = points.length <= MAX_MARKED_POINTS;
      return {
        type: "line",
        data: data.map((value, at) =>
          marked || !isolated(points, at) ? value : { value, symbol: "circle" },
        ),
        symbol: marked ? "circle" : "none",
        symbolSize: 5,
        showAllSymbol: true,
        itemStyle: { color: fill(index).color },
        lineStyle: { width: points.length > 200 ? 1 : 2, type: patterned(index) ? "dashed" : "solid" },
        areaStyle: model.type === "area" ? { opacity: model.series.length > 1 ? 0.16 : 0.24 } : undefined,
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
        data: points.map(([x, y]) => [x, index, y ?? "-"]),
        label: figure((inner - 80) / points.length >= FIGURE_WIDTH),
        itemStyle: { borderColor: palette.background, borderWidth: points.length > 40 ? 0 : 1 },
      };
  }
}

/** A value between two gaps has no line, and would be invisible without a mark. */
function isolated(points: Point[], at: number): boolean {
  return (points[at - 1]?.[1] ?? null) === null && (points[at + 1]?.[1] ?? null) === null;
}
