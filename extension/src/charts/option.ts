import { axes } from "./axes";
import type { ChartModel, Theme } from "./chart";
import type { Option } from "./echarts";
import { type Layout, LEGEND, LINE_HEIGHT, MARGIN } from "./layout";
import { marks } from "./marks";
import { shortNumber } from "./numbers";
import { FONT, PALETTES, type Palette } from "./palette";
import { range } from "./thin";

/** A still chart, the same in a picture, the viewer and a saved file. */
export function chartOption(model: ChartModel, layout: Layout, theme: Theme): Option {
  const palette = PALETTES[theme];
  const { top, bottom, sideways } = layout;
  // Figures at the end of sideways bars stick out of the plot.
  const right = MARGIN + (sideways && model.series.length === 1 ? 28 : 4);
  const grid = { top, bottom, left: MARGIN, right, outerBoundsMode: "same" } as const;
  return {
    animation: false,
    useUTC: true,
    backgroundColor: palette.background,
    textStyle: { fontFamily: FONT },
    title: texts(model, layout, palette),
    legend: legend(model, layout, palette),
    series: marks(model, layout, palette),
    ...(model.type !== "pie" && { grid, ...axes(model, layout, palette) }),
    ...(model.type === "heatmap" && { visualMap: ramp(model, layout, palette) }),
  };
}

function texts(
  model: ChartModel,
  { inner, fontSize, captionTop, notes }: Layout,
  palette: Palette,
): Option["title"] {
  const place = { left: MARGIN, padding: 0 };
  const line = { width: inner, overflow: "truncate", ellipsis: "…" } as const;
  const small = {
    ...line,
    color: palette.muted,
    fontSize,
    fontWeight: 400,
    lineHeight: LINE_HEIGHT,
  } as const;
  const heading = { ...line, color: palette.text, fontSize: 16, fontWeight: 600 } as const;
  return [
    { ...place, top: MARGIN, text: model.title, textStyle: heading, show: captionTop > MARGIN },
    { ...place, top: captionTop, text: model.caption, textStyle: small },
    {
      ...place,
      top: "auto",
      bottom: MARGIN,
      text: notes.join("\n"),
      textStyle: small,
    },
  ];
}

function legend({ type, series }: ChartModel, layout: Layout, palette: Palette): Option["legend"] {
  // A slice is named by its index.
  const text = (name: string): string | undefined =>
    layout.legend[type === "pie" ? Number(name) : series.findIndex((one) => one.name === name)];
  return {
    show: layout.legend.length > 0,
    top: layout.legendTop,
    left: MARGIN,
    width: layout.inner,
    padding: 0,
    icon: type === "scatter" || layout.lineIcons ? undefined : "roundRect",
    itemWidth: layout.lineIcons ? LEGEND.lineIcon : LEGEND.icon,
    itemHeight: LEGEND.icon,
    itemGap: LEGEND.gap,
    itemStyle: { borderWidth: 0, opacity: 1 },
    inactiveColor: palette.axis,
    textStyle: { color: palette.text, fontSize: layout.fontSize },
    formatter: (name) => text(name) ?? name,
  };
}

function ramp({ series }: ChartModel, layout: Layout, palette: Palette): Option["visualMap"] {
  const [min, max] = range(series);
  return {
    type: "continuous",
    min,
    max,
    text: [shortNumber(max), shortNumber(min)],
    orient: "horizontal",
    left: "center",
    bottom: MARGIN + layout.notes.length * LINE_HEIGHT,
    padding: 2,
    itemWidth: 10,
    itemHeight: 140,
    inRange: { color: palette.ramp },
    textStyle: { color: palette.muted, fontSize: layout.fontSize },
  };
}
