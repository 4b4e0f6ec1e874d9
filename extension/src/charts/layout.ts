import { counted, spoken } from "../values/words";
import { type ChartModel, isBar, isListed, type Point } from "./chart";
import { valueText } from "./describe";
import { tickText, type Wording, wordings } from "./figures";
import { type Legend, layOutLegend } from "./legend";
import { type Names, namesAcross, namesDown, textWidth, widest } from "./names";
import { notesOf, range, sidesOf } from "./thin";
import { wrapText } from "./wrap";

export const MARGIN = 12;
export const LINE_HEIGHT = 16;
export const RAMP_HEIGHT = 30;
const ROW_HEIGHT = 22;
const SMALLEST_FIGURE = 8;

/** Where things go on a chart of one width. ECharts lays out each part alone, and lets them overlap. */
export interface Layout {
  width: number;
  fontSize: number;
  /** The widest that a line of text may be. */
  inner: number;
  /** About what the axes leave of that. */
  plotWidth: number;
  /** Whether x runs down the side, to give its names room. */
  sideways: boolean;
  /** The names along the top or bottom, and those down the side. */
  across?: Names;
  down?: Names;
  /** How values are written on bars or in cells, if they have room. */
  figures?: Wording & { fontSize: number; width: number };
  legend: Legend;
  /** The caption and the notes, broken into lines. */
  caption: string[];
  notes: string[];
  captionTop: number;
  legendTop: number;
  /** The room above and below the plot. */
  top: number;
  bottom: number;
  /** The height that suits this chart. */
  height: number;
}

interface Choices {
  titled?: boolean;
  /** Keeps a direction that was chosen for the whole chart, when only part of it shows. */
  sideways?: boolean;
}

type Frame = Pick<Layout, "inner" | "fontSize">;
type Plot = Pick<Layout, "sideways" | "plotWidth" | "across" | "down">;

export function layOut(model: ChartModel, width: number, choices: Choices = {}): Layout {
  const frame = { fontSize: width < 500 ? 11 : 12, inner: width - 2 * MARGIN };
  const { fontSize, inner } = frame;
  const plot = arrange(model, frame, choices.sideways ?? liesSideways(model, frame));
  const figures = fitFigures(model, plot, fontSize);
  const legend = layOutLegend(model, inner, fontSize, plot.sideways);
  const lines = (text: string) => wrapText(text, inner, fontSize);
  const caption = lines(spoken(model.subject)).slice(0, 3);
  const notes = [...notesOf(model), figures?.note ?? [], omissions(model, plot, Boolean(figures))]
    .flat()
    .flatMap(lines);

  const captionTop = MARGIN + (choices.titled ? 26 : 0);
  const legendTop = captionTop + caption.length * LINE_HEIGHT + 4;
  const top = legendTop + legend.height + 10;
  const notesHeight = notes.length * LINE_HEIGHT;
  const bottom = MARGIN + notesHeight + (notesHeight ? 6 : 0) + (model.type === "heatmap" ? RAMP_HEIGHT : 0);
  const height = Math.ceil(top + plotHeight(model, plot, width) + bottom);
  return {
    ...frame,
    ...plot,
    width,
    figures,
    legend,
    caption,
    notes,
    captionTop,
    legendTop,
    top,
    bottom,
    height,
  };
}

function liesSideways(model: ChartModel, frame: Frame): boolean {
  if (isListed(model.type)) return true;
  if (model.scale.kind !== "category") return false;
  const { across } = arrange(model, frame, false);
  if (!across || across.rotate === 0) return false;
  if (model.type !== "heatmap") return isBar(model.type);
  // A heatmap is turned only when its names would stand upright, and the other way they read better.
  const turned = arrange(model, frame, true).across;
  if (model.scale.sequence || across.rotate < 90 || !turned) return false;
  return turned.every === 1 && (turned.rotate < 90 || across.every > 1);
}

function arrange(model: ChartModel, { inner, fontSize }: Frame, sideways: boolean): Plot {
  const { type, scale, series } = model;
  if (scale.kind !== "category" || type === "pie") {
    return { sideways: false, plotWidth: inner - valueAxesWidth(model, fontSize) };
  }
  const rows = type === "heatmap" ? series.map(({ name }) => name) : undefined;
  const [top, side] = sideways ? [rows, scale.labels] : [scale.labels, rows];
  const down = side && namesDown(side, inner, fontSize);
  const plotWidth = inner - (down?.depth ?? valueAxesWidth(model, fontSize));
  const across = top && namesAcross(top, plotWidth, fontSize, !sideways && scale.sequence);
  return { sideways, plotWidth, across, down };
}

function valueAxesWidth({ series, locale }: ChartModel, fontSize: number): number {
  return sidesOf(series).reduce((sum, side) => {
    const ends = range(side).filter(Number.isFinite);
    const ticks = ends.map((end) => tickText(Number(end.toPrecision(2)), side[0]?.format, locale));
    return sum + widest(ticks, fontSize) + 12;
  }, 0);
}

function fitFigures(model: ChartModel, plot: Plot, largest: number): Layout["figures"] {
  const { type, series } = model;
  const { sideways, plotWidth, across } = plot;
  // Figures on bars would be crossed by a second axis's lines.
  if (type !== "heatmap" && !((isBar(type) || isListed(type)) && series.length === 1)) return undefined;
  const points = series.flatMap(({ points }) => points).filter(([, y]) => y !== null);
  const columns = across?.texts.length ?? series[0]?.points.length ?? 1;
  const room = sideways && !across ? plotWidth / 2 : plotWidth / columns - 2;
  const format = series[0]?.format;
  const ways = isListed(type)
    ? [{ write: (point: Point) => valueText(model, point, format) }]
    : wordings(format, model.locale);
  const sizes = type === "heatmap" ? [largest, 10, 9, SMALLEST_FIGURE] : [largest];
  for (const fontSize of sizes) {
    for (const way of ways) {
      const { write } = way;
      const fits = (point: Point) => textWidth(write(point), fontSize) <= room;
      if (isListed(type) || points.every(fits))
        return { ...way, fontSize, width: widest(points.map(write), fontSize) };
    }
  }
  return undefined;
}

/** What this width has no room for. */
function omissions({ type, scale }: ChartModel, { across }: Plot, hasFigures: boolean): string[] {
  const notes: string[] = [];
  if (across && across.every > 1 && scale.kind === "category" && !scale.sequence) {
    const shown = Math.ceil(across.texts.length / across.every);
    notes.push(`Only ${shown} of ${counted(across.texts.length, "name")} fit.`);
  }
  if (type === "heatmap" && !hasFigures) notes.push("The values do not fit in the cells.");
  return notes.length > 0 ? [`${notes.join(" ")} Zoom in at full size to read them.`] : [];
}

function plotHeight({ type, series }: ChartModel, { sideways, across, down }: Plot, width: number): number {
  const rows = down?.texts.length ?? 0;
  if (type === "heatmap") return (across?.depth ?? 0) + LINE_HEIGHT + Math.max(60, rows * ROW_HEIGHT);
  if (isListed(type)) return rows * (type === "funnel" ? 32 : 26);
  const bars = series.filter(({ second }) => !second).length;
  if (sideways)
    return (bars < series.length ? 50 : 30) + rows * (type === "bar" ? 14 + 8 * bars : ROW_HEIGHT);
  return (width < 500 ? 180 : 260) + (across?.rotate ? across.depth - 20 : 0);
}
