import { DataZoomComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import type { ChartModel, Theme } from "./chart";
import { type EChartsType, init, type Option } from "./echarts";
import { layOut, MARGIN } from "./layout";
import { chartOption } from "./option";
import { PALETTES } from "./palette";
import { toPng } from "./picture";
import { toSvg } from "./svg";
import { tooltip } from "./tooltip";

use([DataZoomComponent, TooltipComponent]);

const SLIDER_ROOM = 36;
const SAVED = { width: 1000, height: 560 };

/** The part of the x axis that shows, in percent. */
interface Zoom {
  start: number;
  end: number;
}

const WHOLE: Zoom = { start: 0, end: 100 };

/** A chart that answers the pointer. Its zoom and legend outlast a redraw, and go into saved files. */
export class LiveChart {
  readonly #chart: EChartsType;
  #zoom = WHOLE;
  #selected: Record<string, boolean> = {};

  constructor(
    readonly element: HTMLElement,
    readonly model: ChartModel,
  ) {
    this.#chart = init(element);
    this.#chart.on("datazoom", () => {
      const [{ start, end }] = this.#chart.getOption().dataZoom as [Zoom];
      this.#zoom = { start, end };
    });
    this.#chart.on("legendselectchanged", (event) => {
      this.#selected = (event as { selected: Record<string, boolean> }).selected;
    });
  }

  draw(theme: Theme): void {
    const palette = PALETTES[theme];
    const layout = layOut(this.model, this.element.clientWidth, false);
    const slider = {
      ...this.#zoom,
      type: "slider",
      filterMode: "none",
      height: 18,
      bottom: layout.bottom + 4,
      left: 4 * MARGIN,
      right: 2 * MARGIN,
      showDetail: false,
      showDataShadow: false,
      brushSelect: false,
      borderColor: palette.axis,
      fillerColor: palette.grid,
      handleStyle: { color: palette.background, borderColor: palette.muted },
    } as const;
    const sliding = this.model.type !== "pie" && !layout.sideways;
    if (sliding) layout.bottom += SLIDER_ROOM;
    this.element.style.minHeight = `${layout.height + SLIDER_ROOM}px`;
    this.#chart.resize();
    this.#chart.setOption(
      {
        ...this.#adjust(chartOption(this.model, layout, theme), layout.sideways, sliding ? [slider] : []),
        tooltip: tooltip(this.model, palette),
      },
      { notMerge: true },
    );
  }

  /** Shows `factor` times as much of the x axis, about the middle of what shows now. */
  zoom(factor: number): void {
    const span = Math.min(100, (this.#zoom.end - this.#zoom.start) * factor);
    const start = Math.max(0, Math.min(100 - span, (this.#zoom.start + this.#zoom.end - span) / 2));
    this.#chart.dispatchAction({ type: "dataZoom", start, end: start + span });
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

  /** Files are light and carry the title, since they end up in documents. */
  #saved(write: (option: Option, width: number, height: number) => string): string {
    const layout = layOut(this.model, SAVED.width, true);
    const option = this.#adjust(chartOption(this.model, layout, "light"), layout.sideways, []);
    return write(option, SAVED.width, Math.max(SAVED.height, layout.height));
  }

  #adjust(option: Option, sideways: boolean, sliders: object[]): Option {
    const axis = sideways ? { yAxisIndex: 0 } : { xAxisIndex: 0 };
    const inside = { ...this.#zoom, ...axis, type: "inside", filterMode: "none" };
    return {
      ...option,
      legend: { ...option.legend, selected: this.#selected },
      dataZoom: this.model.type === "pie" ? [] : [inside, ...sliders],
    };
  }
}
