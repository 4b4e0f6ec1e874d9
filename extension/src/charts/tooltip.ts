import type { TooltipComponentOption } from "echarts/components";
import type { ChartModel } from "./chart";
import { xText } from "./describe";
import { yText } from "./figures";
import { percent } from "./numbers";
import type { Palette } from "./palette";

/** ECharts reads a string as HTML, so the formatter returns elements that hold only text. */
export function tooltip(model: ChartModel, palette: Palette): TooltipComponentOption {
  const byItem = ["scatter", "pie", "heatmap"].includes(model.type);
  return {
    trigger: byItem ? "item" : "axis",
    axisPointer: { type: model.type === "line" || model.type === "area" ? "line" : "shadow" },
    confine: true,
    transitionDuration: 0,
    className: "chart-tooltip",
    backgroundColor: palette.background,
    borderColor: palette.axis,
    textStyle: { color: palette.text, fontSize: 13 },
    formatter(params) {
      const box = document.createElement("div");
      let heading = "";
      for (const { seriesId, dataIndex, color } of [params].flat()) {
        const series = model.series[Number(seriesId)];
        const point = series?.points[dataIndex];
        if (!point) continue;
        const x = xText(model, point[0]);
        if (x !== heading) box.append(element("strong", x));
        heading = x;
        const swatch = element("i", "");
        swatch.style.background = String(color);
        box.append(
          swatch,
          element("span", series.name),
          element("b", yText(point, series.format, model.locale)),
        );
        const before = model.type === "funnel" && series.points[dataIndex - 1]?.[1];
        if (before && point[1] !== null) {
          box.append(
            element("i", ""),
            element("span", "Of the stage before"),
            element("b", percent(point[1] / before, model.locale)),
          );
        }
      }
      return box;
    },
  };
}

function element(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}
