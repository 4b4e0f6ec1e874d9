import { TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import type { ChartModel, Mark, Theme } from "./chart";
import { type EChartsType, init, type Option } from "./echarts";
import { type Layout, layOut } from "./layout";
import { chartOption } from "./option";
import { PALETTES } from "./palette";
import { markAt } from "./pick";
import { toPng } from "./picture";
import { toSvg } from "./svg";
import { tooltip } from "./tooltip";

use([TooltipComponent]);

/** A chart that answers the pointer. It draws the part of a whole chart that it is given, and saves just that. */
export class LiveChart {
  readonly #chart: EChartsType;
  #shown: ChartModel;
  /** Chosen for the whole chart, so that zooming never turns it. */
  sideways = false;

  constructor(
    readonly element: HTMLElement,
    readonly whole: ChartModel,
    onToggle: (index: number) => void,
    onPress: (mark: Mark) => void,
  ) {
    this.#shown = whole;
    this.#chart = init(element);
    this.#chart.getZr().on("click", ({ offsetX, offsetY }) => {
      const mark = markAt(this.#chart, this.#shown, this.sideways, [offsetX, offsetY]);
      if (mark) onPress(mark);
    });
    this.#chart.on("legendselectchanged", (event) => {
      // ECharts is still handling the click, and takes no new option until it is done.
      queueMicrotask(() => onToggle(Number((event as { name: string }).name)));
    });
  }

  draw(shown: ChartModel, theme: Theme): void {
    this.#shown = shown;
    this.sideways = layOut(this.whole, this.element.clientWidth).sideways;
    const layout = this.#layout(false);
    this.element.style.minHeight = `${layout.height}px`;
    this.#chart.resize();
    const option = { ...chartOption(shown, layout, theme), tooltip: tooltip(shown, PALETTES[theme]) };
    this.#chart.setOption(option, { notMerge: true });
  }

  png(): string {
    return this.#saved(toPng);
  }

  svg(): string {
    return this.#saved(toSvg);
  }

  dispose(): void {
    this.#chart.dispose();
  }

  #layout(titled: boolean): Layout {
    return layOut(this.#shown, this.element.clientWidth, { titled, sideways: this.sideways });
  }

  /** Files are the size of the chart on screen. They are light and carry the title, since they end up in documents. */
  #saved(write: (option: Option, width: number, height: number) => string): string {
    const layout = this.#layout(true);
    const height = Math.max(this.element.clientHeight, layout.height);
    return write(chartOption(this.#shown, layout, "light"), layout.width, height);
  }
}
