import type { Theme } from "./chart";

/** The font of ui/theme.css, with no quotes: ECharts writes this into an SVG attribute as it is. */
export const FONT = "BlinkMacSystemFont, Segoe UI, Inter, system-ui, sans-serif";

export interface Palette {
  background: string;
  text: string;
  muted: string;
  grid: string;
  axis: string;
  /** Okabe and Ito's colours, which colour-blind readers can tell apart. Later series add a pattern. */
  series: string[];
  /** From low to high, changing in lightness so that hue is not needed. */
  ramp: string[];
}

/** The greys follow ui/theme.css, which a canvas cannot read. */
export const PALETTES: Record<Theme, Palette> = {
  light: {
    background: "#ffffff",
    text: "#1a211f",
    muted: "#58635f",
    grid: "#e9ebe7",
    axis: "#b3b9b3",
    series: ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#444a52"],
    ramp: ["#e6f1f9", "#6bb0dc", "#0072b2", "#06365c"],
  },
  dark: {
    background: "#1d2221",
    text: "#e7ebe9",
    muted: "#a0aba7",
    grid: "#313836",
    axis: "#56615d",
    series: ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#f0e442", "#c4c9cf"],
    ramp: ["#1d3245", "#0072b2", "#56b4e9", "#d9eefb"],
  },
};
