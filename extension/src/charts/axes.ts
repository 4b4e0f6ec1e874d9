import type { XAXisComponentOption, YAXisComponentOption } from "echarts";
import type { ChartModel, Grain } from "./chart";
import { xText } from "./describe";
import type { Option } from "./echarts";
import { type Layout, textWidth } from "./layout";
import { tickNumber, xNumber } from "./numbers";
import type { Palette } from "./palette";
import { range } from "./thin";
import { DAY, timeTick } from "./time";

type Axis = XAXisComponentOption & YAXisComponentOption;

/** No tick may be finer than the data: a chart of days has no noon. */
const FINEST_TICK: Record<Grain, number> = { year: 366 * DAY, month: 31 * DAY, day: DAY, time: 1 };
/** Up to this many times, the ticks fall on the points. */
const MAX_OWN_TICKS = 24;

export function axes(model: ChartModel, layout: Layout, palette: Palette): Pick<Option, "xAxis" | "yAxis"> {
  const { fontSize, inner, sideways } = layout;
  const text = { color: palette.muted, fontSize, hideOverlap: true };
  const baseline = { axisLine: { lineStyle: { color: palette.axis } }, splitLine: { show: false } };
  const rows = (data: string[]): Axis => ({
    ...baseline,
    type: "category",
    data,
    inverse: true,
    axisTick: { show: false },
    axisLabel: {
      ...text,
      interval: 0,
      width: Math.min(220, inner * 0.4),
      overflow: "truncate",
      ellipsis: "…",
    },
  });
  const values: Axis = {
    type: "value",
    // Bars and areas are read by their size, so only they must start at zero.
    scale: model.type === "scatter" || (model.type === "line" && farFromZero(model)),
    splitNumber: sideways && inner < 500 ? 3 : 4,
    minInterval: model.series.every(({ points }) => points.every(([, y]) => Number.isInteger(y ?? 0)))
      ? 1
      : 0,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { ...text, formatter: (value: number) => tickNumber(value) },
    splitLine: { lineStyle: { color: palette.grid } },
  };
  if (sideways && model.scale.kind === "category") return { xAxis: values, yAxis: rows(model.scale.labels) };
  return {
    xAxis: { ...baseline, ...alongX(model, layout, text) },
    yAxis: model.type === "heatmap" ? rows(model.series.map(({ name }) => name)) : values,
  };
}

function farFromZero({ series }: ChartModel): boolean {
  const [low, high] = range(series);
  return low > high / 2 || high < low / 2;
}

function alongX(
  model: ChartModel,
  { inner, fontSize }: Layout,
  text: { color: string; fontSize: number },
): Axis {
  const { scale, series } = model;
  const splitNumber = Math.floor(inner / 75);
  const numeric = { ...text, formatter: (value: number) => xNumber(value, tickNumber) };
  const xs = [...new Set(series.flatMap(({ points }) => points.map(([x]) => x)))];
  switch (scale.kind) {
    case "category": {
      // Names cannot be guessed from their neighbours, so a few crowded ones slant, and none is dropped.
      const slot = (inner - (model.type === "heatmap" ? 120 : 40)) / scale.labels.length;
      const slant =
        slot >= 22 && scale.labels.some((label) => label.length > 4 && textWidth(label, fontSize) > slot);
      const crowded = slant ? { rotate: 40, interval: 0, hideOverlap: false } : {};
      return {
        type: "category",
        data: scale.labels,
        axisTick: { show: false },
        axisLabel: {
          ...text,
          ...crowded,
          width: slant ? 100 : Math.max(80, slot),
          overflow: "truncate",
          ellipsis: "…",
        },
      };
    }
    case "time": {
      const every = Math.ceil(xs.length / Math.floor(inner / 50));
      const own =
        xs.length <= MAX_OWN_TICKS ? xs.sort((a, b) => a - b).filter((_, at) => at % every === 0) : undefined;
      return {
        type: "time",
        splitNumber,
        minInterval: FINEST_TICK[scale.grain],
        axisTick: { show: false },
        axisLabel: {
          ...text,
          customValues: own,
          lineHeight: fontSize + 3,
          textMargin: [0, 4],
          formatter: (time: number) => timeTick(time, scale.grain),
        },
      };
    }
    case "number": {
      const minInterval = xs.every(Number.isInteger) ? 1 : 0;
      return {
        type: "value",
        scale: true,
        splitNumber,
        minInterval,
        axisLine: { show: false },
        axisTick: { show: false },
        axisLabel: numeric,
      };
    }
    case "bins": {
      const { start, width, count } = scale;
      const every = Math.ceil(count / (splitNumber * 2));
      // A bin of one whole number is labelled in its middle, and the others at their edges.
      const middles = {
        customValues: xs.filter((_, at) => at % every === 0),
        formatter: (x: number) => xText(scale, x),
      };
      return {
        type: "value",
        min: start,
        max: start + count * width,
        interval: every * width,
        containShape: false,
        axisTick: { show: false },
        axisLabel:
          scale.whole && width === 1
            ? { ...text, ...middles }
            : { ...numeric, showMaxLabel: count % every === 0 },
      };
    }
  }
}
