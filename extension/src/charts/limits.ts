import type { ChartType } from "../connector/protocol.gen";

/** The most named values along x that stay readable. */
export const MAX_CATEGORIES: Record<Exclude<ChartType, "histogram">, number> = {
  bar: 50,
  stacked_bar: 50,
  line: 500,
  area: 500,
  scatter: 50,
  pie: 12,
  funnel: 20,
  heatmap: 100,
  waterfall: 100_000,
};

/** Past this many bars between its totals, a waterfall's smallest become one. */
export const MAX_CONTRIBUTIONS = 12;

/** The most places for bars along a time or number axis. */
export const MAX_BARS = 500;
export const MAX_SERIES = 12;
export const MAX_HEATMAP_ROWS = 50;

/** Past these, lines and scatters are thinned: in a picture, and in the full-size view. */
export const MAX_PICTURE_POINTS = 4_000;
export const MAX_POINTS = 50_000;

/** The longest array that a chart reads. */
export const MAX_ROWS = 1_000_000;
