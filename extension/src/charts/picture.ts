import { init, type Option } from "./echarts";

const PIXEL_RATIO = 2;

/** Draws a still chart and returns it as a PNG's data URL. */
export function toPng(option: Option, width: number, height: number): string {
  const canvas = document.createElement("canvas");
  const chart = init(canvas, null, { width, height, devicePixelRatio: PIXEL_RATIO });
  try {
    chart.setOption(option);
    return canvas.toDataURL("image/png");
  } finally {
    chart.dispose();
  }
}
