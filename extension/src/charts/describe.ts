import type { ChartType } from "../connector/protocol.gen";
import { counted, spoken } from "../values/words";
import type { ChartModel, Point, Series } from "./chart";
import { yText } from "./figures";
import { fullNumber, percent, xNumber } from "./numbers";
import { notesOf, range, sidesOf } from "./thin";
import { timeLabel } from "./time";

const KINDS: Record<ChartType, string> = {
  bar: "Bar chart",
  stacked_bar: "Stacked bar chart",
  line: "Line chart",
  area: "Area chart",
  scatter: "Scatter plot",
  pie: "Pie chart",
  histogram: "Histogram",
  heatmap: "Heatmap",
  funnel: "Funnel",
  waterfall: "Waterfall",
};

/** Up to this many values are read out one by one. */
const MAX_LISTED_VALUES = 12;

export function xText({ scale, locale }: ChartModel, x: number): string {
  switch (scale.kind) {
    case "category":
      return scale.labels[x] ?? "";
    case "time":
      return timeLabel(x, scale.grain, locale);
    case "number":
      return xNumber(x, fullNumber, locale);
    case "bins": {
      const edge = (side: number): number => Math.round(x / scale.width + side / 2) * scale.width || 0;
      const say = (value: number) => yText([0, value], scale.format, locale);
      if (!scale.whole) return `${say(edge(-1))} to under ${say(edge(1))}`;
      const [first, last] = [edge(-1), edge(1) - 1].map((value) =>
        scale.format ? say(value) : xNumber(value, say, locale),
      );
      return scale.width === 1 ? `${first}` : `${first} to ${last}`;
    }
  }
}

/** A value as its chart says it: a funnel's stage with its share of the first, and a waterfall's change with its sign. */
export function valueText(
  { type, series, levels, locale }: ChartModel,
  point: Point,
  format?: string,
): string {
  const [[x, y], text, start] = [point, yText(point, format, locale), series[0]?.points[0]?.[1]];
  if (y === null) return text;
  if (type === "funnel" && start) return `${text} (${percent(y / start, locale)})`;
  return typeof levels?.[x]?.from === "number" && y > 0 && !text.startsWith("+") ? `+${text}` : text;
}

/** What a screen reader says in place of the picture. */
export function altText(model: ChartModel): string {
  const { type, subject, locale, series } = model;
  const valuesOf = (all: Series[]) =>
    all.flatMap((one) => one.points.filter(([, y]) => y !== null).map((point) => ({ one, point })));
  const say = ({ one, point }: { one: Series; point: Point }): string => {
    const value = valueText(model, point, one.format);
    return `${series.length > 1 ? `${one.name}, ` : ""}${xText(model, point[0])}: ${value}`;
  };
  // Each axis has its own unit, and so its own extremes.
  const extremes = (side: Series[]): string[] => {
    const values = valuesOf(side);
    const [lowest, highest] = range(side).map((y) => values.find(({ point }) => point[1] === y));
    return lowest && highest ? [`Highest is ${say(highest)}.`, `Lowest is ${say(lowest)}.`] : [];
  };
  const figures =
    model.points > MAX_LISTED_VALUES && type !== "waterfall"
      ? [
          `${counted(model.points, type === "histogram" ? "bin" : "value", locale)}.`,
          ...sidesOf(series).flatMap(extremes),
        ]
      : [`${valuesOf(series).map(say).join("; ")}.`];
  return [spoken(`${KINDS[type]} of ${subject}.`), ...figures, ...notesOf(model)].join(" ");
}
