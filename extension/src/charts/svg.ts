import { use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { init, type Option } from "./echarts";

use([SVGRenderer]);

/** Draws a still chart as the text of an SVG file. */
export function toSvg(option: Option, width: number, height: number): string {
  const chart = init(null, null, { renderer: "svg", ssr: true, width, height });
  try {
    chart.setOption(option);
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
}
