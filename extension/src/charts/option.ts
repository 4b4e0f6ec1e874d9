import { axes } from "./axes";
import { type ChartModel, isBar, type Theme } from "./chart";
import type { Option } from "./echarts";
import { wordings } from "./figures";
import { type Layout, LINE_HEIGHT, MARGIN, RAMP_HEIGHT } from "./layout";
import { LEGEND } from "./legend";
import { marks } from "./marks";
import { FONT, PALETTES, type Palette } from "./palette";
import { range } from "./thin";

/** A still chart, the same in a picture, the viewer and a saved file. */
export function chartOption(model: ChartModel, layout: Layout, theme: Theme): Option {
  const palette = PALETTES[theme];
  const { top, bottom, sideways, figures } = layout;
  // Figures at the end of sideways bars stick out of the plot.
  const right = MARGIN + (sideways && isBar(model.type) && figures ? figures.width : 4);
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
  { inner, fontSize, captionTop, caption, notes }: Layout,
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
    { ...place, top: captionTop, text: caption.join("\n"), textStyle: small },
    {
      ...place,
      top: "auto",
      bottom: MARGIN,
      text: notes.join("\n"),
      textStyle: small,
    },
  ];
}

/** Series and slices are named by their index, since two may read alike. */
function legend(
  { type, series, hidden = [] }: ChartModel,
  layout: Layout,
  palette: Palette,
): Option["legend"] {
  const { texts, lineIcons } = layout.legend;
  const asDrawn = (at: number) => type === "scatter" || (lineIcons && (!isBar(type) || series[at]?.second));
  return {
    show: texts.length > 0,
    data: texts.map((_, at) => ({ name: String(at), icon: asDrawn(at) ? undefined : "roundRect" })),
    selected: Object.fromEntries(hidden.map((at) => [at, false])),
    top: layout.legendTop,
    left: MARGIN,
    width: layout.inner,
    padding: 0,
    itemWidth: lineIcons ? LEGEND.lineIcon : LEGEND.icon,
    itemHeight: LEGEND.icon,
    itemGap: LEGEND.gap,
    itemStyle: { borderWidth: 0, opacity: 1 },
    inactiveColor: palette.axis,
    textStyle: { color: palette.text, fontSize: layout.fontSize },
    formatter: (name) => texts[Number(name)] ?? "",
  };
}

function ramp({ series, locale }: ChartModel, layout: Layout, palette: Palette): Option["visualMap"] {
  const [min = 0, max = 0] = range(series).filter(Number.isFinite);
  return {
    type: "continuous",
    min,
    // With one value there is no range, and every cell takes the first colour.
    max: max > min ? max : min + Math.abs(min) + 1,
    text: [max, min].map((end) => wordings(series[0]?.format, locale)[0]?.write([0, end]) ?? ""),
    orient: "horizontal",
    left: "center",
    bottom: layout.bottom - RAMP_HEIGHT,
    padding: 2,
    itemWidth: 10,
    itemHeight: 140,
    inRange: { color: palette.ramp },
    textStyle: { color: palette.muted, fontSize: layout.fontSize },
  };
}
