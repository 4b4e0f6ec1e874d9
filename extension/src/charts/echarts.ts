import type {
  BarSeriesOption,
  HeatmapSeriesOption,
  LineSeriesOption,
  PieSeriesOption,
  ScatterSeriesOption,
} from "echarts/charts";
import { BarChart, HeatmapChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import type {
  GridComponentOption,
  LegendComponentOption,
  TitleComponentOption,
  TooltipComponentOption,
  VisualMapComponentOption,
} from "echarts/components";
import {
  GridSimpleComponent,
  LegendPlainComponent,
  TitleComponent,
  VisualMapContinuousComponent,
} from "echarts/components";
import { type ComposeOption, use } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";

export { color, type EChartsType, format, helper, init } from "echarts/core";

// Only what a picture needs. The viewer adds tooltips and SVG.
use([
  BarChart,
  HeatmapChart,
  LineChart,
  PieChart,
  ScatterChart,
  GridSimpleComponent,
  LegendPlainComponent,
  TitleComponent,
  VisualMapContinuousComponent,
  CanvasRenderer,
]);

export type SeriesOption =
  BarSeriesOption | HeatmapSeriesOption | LineSeriesOption | PieSeriesOption | ScatterSeriesOption;

export type Option = ComposeOption<
  | SeriesOption
  | GridComponentOption
  | LegendComponentOption
  | TitleComponentOption
  | TooltipComponentOption
  | VisualMapComponentOption
>;
