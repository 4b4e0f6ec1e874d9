import type { Args, ChartResult } from "../connector/protocol.gen";
import type { Conventions } from "../values/conventions";
import {
  type ChartModel,
  type Columns,
  type DrawnChart,
  Fault,
  type Mark,
  NothingToDraw,
  type Picture,
  type Theme,
} from "./chart";
import { altText } from "./describe";
import { layOut } from "./layout";
import { MAX_PICTURE_POINTS, MAX_POINTS } from "./limits";
import { buildModel } from "./model";
import { chartOption } from "./option";
import { markAt } from "./pick";
import { toPng, withDrawn } from "./picture";
import { columnNames, readRequest } from "./request";
import { thin } from "./thin";

/** The side panel's column, and a full page's. */
const NARROW = 330;
const WIDE = 720;

interface Asked {
  args: Args;
  title: string;
  conventions: Conventions;
  /** Whether a person reads any fault, and not the agent. */
  typed: boolean;
  /** What to call the x column, if not by its name. */
  xName?: string;
  /** What a reader should know of its rows. */
  notes?: string[];
}

/** Runs a render_chart step. A mistake in its arguments is a result, not an exception, and having no rows is no mistake. */
export async function drawChart(
  { args, title, conventions, typed, xName, notes = [] }: Asked,
  read: (names: string[]) => Promise<Columns | undefined>,
  /** Throws the Fault that says why the rows must not be added up. */
  checkAddsUp?: () => Promise<void>,
): Promise<{ result: ChartResult; chart?: DrawnChart }> {
  try {
    const { x, ...request } = readRequest(args, await read(columnNames(args)));
    const whole = buildModel({ ...request, x: { ...x, name: xName ?? x.name } }, title, conventions);
    // A pie's shares are of its sum.
    if (whole.type === "waterfall" || whole.type === "pie") await checkAddsUp?.();
    whole.notes.push(...notes);
    const model = thin(whole, MAX_POINTS);
    const pictured = thin(model, MAX_PICTURE_POINTS);
    const narrow = await picture(pictured, NARROW);
    const wide = await picture(pictured, WIDE);
    return { result: { points: model.points }, chart: { model, alt: altText(model), narrow, wide } };
  } catch (error) {
    if (error instanceof NothingToDraw) return { result: { points: 0 } };
    if (!(error instanceof Fault)) throw error;
    return { result: { points: 0, fault: error.fault, message: typed ? error.typed : error.message } };
  }
}

/** A picture keeps no map of its marks, so it is drawn again to find one. */
export function markInPicture(whole: ChartModel, width: number, point: [number, number]): Mark | undefined {
  const model = thin(whole, MAX_PICTURE_POINTS);
  const layout = layOut(model, width);
  const option = chartOption(model, layout, "light");
  return withDrawn(option, width, layout.height, (chart) => markAt(chart, model, layout.sideways, point));
}

async function picture(model: ChartModel, width: number): Promise<Picture> {
  const layout = layOut(model, width);
  // One task for each, since the side panel shares this document's thread.
  const draw = (theme: Theme): Promise<string> =>
    scheduler.postTask(() => toPng(chartOption(model, layout, theme), width, layout.height));
  return { width, height: layout.height, light: await draw("light"), dark: await draw("dark") };
}
