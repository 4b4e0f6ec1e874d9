import type { XAXisComponentOption, YAXisComponentOption } from "echarts";
import { yearOf } from "../values/times";
import { spoken } from "../values/words";
import { type ChartModel, type Grain, isListed, type Series } from "./chart";
import { xText } from "./describe";
import type { Option } from "./echarts";
import { tickText } from "./figures";
import type { Layout } from "./layout";
import type { Names } from "./names";
import { tickNumber, xNumber } from "./numbers";
import type { Palette } from "./palette";
import { drawnPoints, placesOf, range, sidesOf, withValues } from "./thin";
import { DAY, timeTick } from "./time";
import { baseOf } from "./waterfall";

type Axis = XAXisComponentOption & YAXisComponentOption;
type Text = { color: string; fontSize: number; hideOverlap: boolean };

/** No tick may be finer than the data: a chart of days has no noon. */
const FINEST_TICK: Record<Grain, number> = { year: 366 * DAY, month: 31 * DAY, day: DAY, time: 1 };
/** Up to this many times or whole numbers, the ticks fall on the points. */
const MAX_OWN_TICKS = 24;
/** The steps of an axis of durations, in seconds, from a quarter of a minute to a day. */
const DURATION_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400];

export function axes(model: ChartModel, layout: Layout, palette: Palette): Pick<Option, "xAxis" | "yAxis"> {
  const { fontSize, sideways, across, down, figures } = layout;
  const text = { color: palette.muted, fontSize, hideOverlap: true };
  const baseline = { axisLine: { lineStyle: { color: palette.axis } }, splitLine: { show: false } };
  const bare = { axisLine: { show: false } };
  const named = ({ texts, rotate, every }: Names, color = palette.muted): Axis => ({
    ...baseline,
    type: "category",
    data: texts,
    // When some names are left out, a tick says which column each of the rest belongs to.
    axisTick: { show: every > 1, alignWithLabel: true, interval: every - 1 },
    axisLabel: { ...text, color, rotate, interval: every - 1, hideOverlap: false },
  });
  const rows = down && { ...named(down), inverse: true };

  if (model.type === "heatmap" && across && rows) {
    const name = spoken((sideways ? model.split : model.xName) ?? "");
    const heading = { name, nameLocation: "middle", nameGap: across.depth + 2, nameTextStyle: text } as const;
    // ECharts turns the names of a top axis the other way.
    const columns = named({ ...across, rotate: -across.rotate });
    return { xAxis: { ...columns, ...bare, ...heading, position: "top" }, yAxis: { ...rows, ...bare } };
  }
  if (isListed(model.type) && rows && figures) {
    const texts = model.series[0]?.points.map(figures.write) ?? [];
    const values = { ...named({ ...down, texts }, palette.text), ...bare, inverse: true };
    const ends = [baseOf(model.levels), ...(model.levels?.map(({ to }) => to) ?? range(model.series))];
    const xAxis = { type: "value", show: false, min: Math.min(...ends), max: Math.max(...ends) } as const;
    return { xAxis, yAxis: [{ ...rows, ...bare }, values] };
  }
  const values = sidesOf(model.series).map((side) => valueAxis(model, side, layout, text, palette));
  if (rows) return { xAxis: values, yAxis: rows };
  return { xAxis: across ? named(across) : { ...baseline, ...alongX(model, layout, text) }, yAxis: values };
}

function valueAxis(model: ChartModel, series: Series[], layout: Layout, text: Text, palette: Palette): Axis {
  const { format, second = false } = series[0] ?? {};
  const [low, high] = range(series);
  const farFromZero = low > high / 2 || high < low / 2;
  // Bars and areas are read by their size, so only they must start at zero.
  const scale = model.type === "scatter" || ((second || model.type === "line") && farFromZero);
  // The second axis shares the first one's grid, unless that has nothing in view.
  const follows = second && drawnPoints(model.series) > drawnPoints(series);
  const whole = series.every(({ points }) => points.every(([, y]) => Number.isInteger(y ?? 0)));
  const span = scale ? high - low : Math.max(0, high) - Math.min(0, low);
  const step = format === "duration" && model.type !== "stacked_bar" ? durationStep(span) : undefined;
  return {
    type: "value",
    scale,
    alignTicks: follows && !step,
    splitNumber: layout.sideways && layout.inner < 500 ? 3 : 4,
    minInterval: step ?? (whole ? 1 : 0),
    maxInterval: step,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { ...text, formatter: (value: number) => tickText(value, format, model.locale) },
    splitLine: { show: !follows, lineStyle: { color: palette.grid } },
  };
}

/** Ticks at 1,000 s would read "16m 40s". */
function durationStep(span: number): number | undefined {
  if (span < 60) return undefined;
  const wanted = span / 4;
  const days = 10 ** Math.max(0, Math.floor(Math.log10(wanted / 86_400))) * 86_400;
  return [...DURATION_STEPS, days, 2 * days, 5 * days, 10 * days].find((step) => step >= wanted);
}

function alongX(model: ChartModel, { inner, plotWidth, fontSize }: Layout, text: Text): Axis {
  const { scale, locale } = model;
  const splitNumber = Math.floor(inner / 75);
  const numeric = { ...text, formatter: (value: number) => xNumber(value, tickNumber, locale) };
  // A gap between days or times of day is put about where a row is missing, so its place is no date to write.
  const loose = scale.kind === "time" && (scale.grain === "day" || scale.grain === "time");
  const xs = placesOf(loose ? model.series.map(withValues) : model.series);
  const every = Math.ceil(xs.length / Math.max(1, Math.floor(plotWidth / (4 * fontSize))));
  const own = xs.length <= MAX_OWN_TICKS ? xs.filter((_, at) => at % every === 0) : undefined;
  if (scale.kind === "time") {
    const severalYears = yearOf(xs[0] ?? 0) !== yearOf(xs.at(-1) ?? 0);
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
        formatter: (time: number) => timeTick(time, scale.grain, severalYears, locale),
      },
    };
  }
  if (scale.kind === "bins") {
    const { start, width, count, format } = scale;
    const every = Math.ceil(count / (splitNumber * (format ? 1.5 : 2)));
    // A bin of one whole number is labelled in its middle, and the others at their edges.
    const middles = {
      customValues: xs.filter((_, at) => at % every === 0),
      formatter: (x: number) => xText(model, x),
    };
    const edges = format ? { ...text, formatter: (x: number) => tickText(x, format, locale) } : numeric;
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
          : { ...edges, showMaxLabel: count % every === 0 },
    };
  }
  const whole = xs.every(Number.isInteger);
  const onPoints = whole && own && model.type !== "scatter";
  return {
    type: "value",
    scale: true,
    ...(onPoints && xs.length > 1 && { min: "dataMin", max: "dataMax" }),
    splitNumber,
    minInterval: whole ? 1 : 0,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { ...numeric, customValues: onPoints ? own : undefined },
  };
}
