import { formatCount } from "../values/words";
import type { ChartModel, Mark, Point, Scale } from "./chart";
import { xText } from "./describe";
import { drawnPoints, notesOf, placesOf, withValues } from "./thin";

/** What a reader has chosen to see of a chart. */
export interface View {
  /** The first and last of its places along x, by index. */
  first: number;
  last: number;
  /** The series or slices that are switched off, by index. */
  hidden: number[];
}

/** A window narrower than this has no line to show. */
const FEWEST_PLACES = 2;

/** A chart's places along x, and the ways to move among them. No move leaves a window with too few. */
export class Places {
  readonly xs: number[];

  constructor(readonly model: ChartModel) {
    this.xs = placesOf(model.scale.kind === "category" ? model.series : model.series.map(withValues));
  }

  get whole(): View {
    return { first: 0, last: this.xs.length - 1, hidden: [] };
  }

  /** Shares and running sums are of the whole. */
  get canZoom(): boolean {
    return !["pie", "funnel", "waterfall"].includes(this.model.type) && this.xs.length > FEWEST_PLACES;
  }

  name(index: number): string {
    return xText(this.model, this.xs[index] ?? 0);
  }

  /** Shows `factor` times as many places, about a point that is this share of the way along the window. */
  zoomed(view: View, factor: number, about = 0.5): View {
    const size = view.last - view.first + 1;
    const wanted = factor < 1 ? Math.floor(size * factor) : Math.ceil(size * factor);
    const next = Math.min(this.xs.length, Math.max(FEWEST_PLACES, wanted));
    return this.#window(view, view.first + Math.round((size - next) * about), next);
  }

  moved(view: View, places: number): View {
    return this.#window(view, view.first + Math.round(places), view.last - view.first + 1);
  }

  from(view: View, first: number): View {
    return this.#window(view, first, Math.max(FEWEST_PLACES, view.last - first + 1));
  }

  to(view: View, last: number): View {
    const size = Math.max(FEWEST_PLACES, last - view.first + 1);
    return this.#window(view, last - size + 1, size);
  }

  /** Switches a series or a slice. The last one with a value stays on. */
  toggled(view: View, index: number): View {
    if (view.hidden.includes(index)) return { ...view, hidden: view.hidden.filter((one) => one !== index) };
    const next = { ...view, hidden: [...view.hidden, index] };
    return this.shown({ ...this.whole, hidden: next.hidden }).points > 0 ? next : view;
  }

  /** The chart of only what is in view, so that its axes and shares follow. Its notes say what is not. */
  shown({ first, last, hidden }: View): ChartModel {
    const { model, xs } = this;
    const [low = 0, high = 0] = [xs[first], xs[last]];
    const zoomed = last - first + 1 < xs.length;
    if (!zoomed && hidden.length === 0) return model;
    const shift = model.scale.kind === "category" ? low : 0;
    const series = model.series.map((one, at) => {
      const off = (x: number) => hidden.includes(model.type === "pie" ? x : at);
      const inWindow = zoomed ? one.points.filter(([x]) => x >= low && x <= high) : one.points;
      return {
        ...one,
        points: inWindow.map(([x, ...y]): Point => (off(x) ? [x - shift, null] : [x - shift, ...y])),
      };
    });
    const points = drawnPoints(series);
    const notes = [...notesOf(model)];
    if (zoomed) {
      const count = `${formatCount(last - first + 1)} of ${formatCount(xs.length)}`;
      const ends = model.scale.kind === "bins" ? " bins" : `: from ${this.name(first)} to ${this.name(last)}`;
      notes.push(`Zoomed in on ${count}${ends}.`);
    }
    if (hidden.length > 0) {
      const names = hidden.map((at) => (model.type === "pie" ? this.name(at) : model.series[at]?.name));
      notes.push(`Hidden: ${names.join(", ")}.${model.type === "pie" ? " Shares are of the rest." : ""}`);
    }
    if (points === 0) notes.push("Nothing that is switched on has a value here.");
    return {
      ...model,
      scale: zoomed ? cropped(model.scale, low, high) : model.scale,
      series,
      points,
      notes,
      hidden,
    };
  }

  /** A mark of the chart that is shown, as the whole chart knows it. */
  inWhole({ first }: View, mark: Mark): Mark {
    return this.model.scale.kind === "category" ? { ...mark, x: mark.x + (this.xs[first] ?? 0) } : mark;
  }

  #window(view: View, wanted: number, size: number): View {
    const first = Math.max(0, Math.min(this.xs.length - size, wanted));
    return { ...view, first, last: first + size - 1 };
  }
}

function cropped(scale: Scale, low: number, high: number): Scale {
  if (scale.kind === "category") return { ...scale, labels: scale.labels.slice(low, high + 1) };
  if (scale.kind !== "bins") return scale;
  return { ...scale, start: low - scale.width / 2, count: Math.round((high - low) / scale.width) + 1 };
}
