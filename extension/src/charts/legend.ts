import type { ChartModel } from "./chart";
import { isRate, yText } from "./figures";
import { shortened, textWidth, widest } from "./names";
import { percent } from "./numbers";
import { PALETTES } from "./palette";
import { wrap } from "./wrap";

export const LEGEND = { icon: 10, lineIcon: 24, gap: 10 };

export interface Legend {
  /** By series or slice. It is empty when there is nothing to tell apart. */
  texts: string[];
  /** Whether it shows lengths of line, since some are dashed or lie over bars. */
  lineIcons: boolean;
  height: number;
}

export function layOutLegend(model: ChartModel, inner: number, fontSize: number, sideways: boolean): Legend {
  const { type, series } = model;
  const dashed = ["line", "area"].includes(type) && series.length > PALETTES.light.series.length;
  const lineIcons = dashed || series.some(({ second }) => second);
  const icon = (lineIcons ? LEGEND.lineIcon : LEGEND.icon) + 5;
  const entries = type === "pie" ? slices(model) : seriesEntries(model, sideways);
  const suffixes = entries.map(({ suffix }) => suffix);
  const room = inner - icon - widest(suffixes, fontSize);
  const names = entries.map(({ name }) => name);
  const texts = shortened(names, room, fontSize).map((name, at) => name + suffixes[at]);
  const lines = wrap(texts, (text) => icon + textWidth(text, fontSize), LEGEND.gap, inner);
  return { texts, lineIcons, height: lines.length * (fontSize + LEGEND.gap) };
}

interface Entry {
  name: string;
  /** What follows the name, and is never cut. */
  suffix: string;
}

function seriesEntries({ type, series, split }: ChartModel, sideways: boolean): Entry[] {
  if (type === "heatmap" || (series.length === 1 && !split)) return [];
  const axis = sideways ? " (top axis)" : " (right axis)";
  return series.map(({ name, second }) => ({ name, suffix: second ? axis : "" }));
}

function slices({ scale, series, hidden, locale }: ChartModel): Entry[] {
  const { points = [], format } = series[0] ?? {};
  const total = points.reduce((sum, [, y]) => sum + (y ?? 0), 0);
  return points.map((point) => {
    const [x, y] = point;
    const name = (scale.kind === "category" && scale.labels[x]) || "";
    if (y === null) return { name, suffix: hidden?.includes(x) ? "" : ": –" };
    const share = percent(y / (total || 1), locale);
    return {
      name,
      suffix: format && !isRate(format) ? `: ${yText(point, format, locale)} (${share})` : `: ${share}`,
    };
  });
}
