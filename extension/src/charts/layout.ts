import type { ChartModel } from "./chart";
import { format } from "./echarts";
import { isBar } from "./model";
import { percent } from "./numbers";
import { FONT, PALETTES } from "./palette";
import { notesOf } from "./thin";

export const MARGIN = 12;
export const LINE_HEIGHT = 16;
export const LEGEND = { icon: 10, lineIcon: 30, gap: 10 };
const RAMP_HEIGHT = 30;

/** Where things go on a chart of one width. ECharts lays out each part alone, and lets them overlap. */
export interface Layout {
  width: number;
  fontSize: number;
  /** The widest that a line of text may be. */
  inner: number;
  /** Whether bars lie on their side, to give their labels room. */
  sideways: boolean;
  /** The legend's text by series or slice, empty when there is nothing to tell apart. */
  legend: string[];
  /** Whether the legend shows lengths of line, since some are dashed. */
  lineIcons: boolean;
  captionTop: number;
  legendTop: number;
  /** The room above and below the plot. */
  top: number;
  bottom: number;
  /** The notes, broken into lines. */
  notes: string[];
  /** The height that suits this chart. */
  height: number;
}

export function textWidth(text: string, fontSize: number): number {
  return format.getTextRect(text, `${fontSize}px ${FONT}`).width;
}

export function layOut(model: ChartModel, width: number, titled: boolean): Layout {
  const fontSize = width < 500 ? 11 : 12;
  const inner = width - 2 * MARGIN;
  const labels = model.scale.kind === "category" ? model.scale.labels : [];
  const slot = (inner - 40) / labels.length;
  const sideways =
    isBar(model.type) && labels.some((text) => text.length > 4 && textWidth(text, fontSize) > slot - 6);

  const lineIcons =
    ["line", "area"].includes(model.type) && model.series.length > PALETTES.light.series.length;
  const icon = lineIcons ? LEGEND.lineIcon : LEGEND.icon;
  const legend = legendOf(model, labels, (text) =>
    format.truncateText(text, inner - 70, `${fontSize}px ${FONT}`, "…"),
  );
  const legendLines = wrap(legend, (text) => icon + 5 + textWidth(text, fontSize), LEGEND.gap, inner);
  const captionTop = MARGIN + (titled ? 26 : 0);
  const legendTop = captionTop + LINE_HEIGHT + 4;
  const top = legendTop + legendLines.length * (fontSize + LEGEND.gap) + 10;

  const notes = notesOf(model).flatMap((note) =>
    wrap(note.split(" "), (word) => textWidth(word, fontSize), fontSize / 3, inner).map((words) =>
      words.join(" "),
    ),
  );
  const notesHeight = notes.length * LINE_HEIGHT;
  const bottom = MARGIN + notesHeight + (notesHeight ? 6 : 0) + (model.type === "heatmap" ? RAMP_HEIGHT : 0);

  let plot = width < 500 ? 180 : 260;
  if (sideways) plot = 30 + labels.length * (model.type === "bar" ? 14 + 8 * model.series.length : 22);
  if (model.type === "heatmap") plot = 56 + Math.max(60, model.series.length * 22);
  const height = top + plot + bottom;
  return {
    width,
    fontSize,
    inner,
    sideways,
    legend,
    lineIcons,
    captionTop,
    legendTop,
    top,
    bottom,
    notes,
    height,
  };
}

function legendOf(
  { type, series, yName }: ChartModel,
  labels: string[],
  shorten: (text: string) => string,
): string[] {
  if (type === "heatmap") return [];
  if (type !== "pie")
    return series.some(({ name }) => name !== yName) ? series.map(({ name }) => shorten(name)) : [];
  const slices = series[0]?.points ?? [];
  const total = slices.reduce((sum, [, y]) => sum + (y ?? 0), 0);
  return slices.map(([x, y]) => `${shorten(labels[x] ?? "")}: ${y === null ? "–" : percent(y / total)}`);
}

function wrap(
  texts: string[],
  widthOf: (text: string) => number,
  gap: number,
  available: number,
): string[][] {
  const lines: string[][] = [];
  let used = Infinity;
  for (const text of texts) {
    const width = widthOf(text);
    if (used + width > available) {
      lines.push([]);
      used = 0;
    }
    lines.at(-1)?.push(text);
    used += width + gap;
  }
  return lines;
}
