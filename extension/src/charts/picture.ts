import { type EChartsType, init, type Option } from "./echarts";

const PIXEL_RATIO = 2;

/** Draws a still chart for as long as it is being read. */
export function withDrawn<T>(
  option: Option,
  width: number,
  height: number,
  read: (chart: EChartsType) => T,
): T {
  const chart = init(document.createElement("div"), null, { width, height, devicePixelRatio: 1 });
  try {
    chart.setOption(option);
    return read(chart);
  } finally {
    chart.dispose();
  }
}

/** Returns a still chart as a PNG's data URL. */
export function toPng(option: Option, width: number, height: number): string {
  // ECharts paints a heatmap's cells for 15 ms and leaves the rest to a later frame. Asked for a canvas
  // finer than its own, it paints everything again at once.
  return withDrawn(option, width, height, (chart) =>
    chart.renderToCanvas({ pixelRatio: PIXEL_RATIO }).toDataURL("image/png"),
  );
}
