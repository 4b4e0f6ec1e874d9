import type { ChartFault, ChartType } from "../connector/protocol.gen";
import type { Tagged } from "../values/tagged";

/** The finest unit that a column of times uses. */
export type Grain = "year" | "month" | "day" | "time";

/**
 * What a point's x means: an index into the labels, milliseconds on a wall clock, a number, or a bin's middle.
 * Labels are a sequence when a reader can tell one from its neighbours, as with hours or months.
 */
export type Scale =
  | { kind: "category"; labels: string[]; sequence: boolean }
  | { kind: "time"; grain: Grain }
  | { kind: "number" }
  | { kind: "bins"; start: number; width: number; count: number; whole: boolean; format?: string };

/** A null y is a gap. `exact` holds the digits of a y that a double would change. */
export type Point = [x: number, y: number | null, exact?: string];

export interface Series {
  name: string;
  /** In order of x. */
  points: Point[];
  format?: string;
  /** Whether it is a line on the second axis. */
  second?: boolean;
}

/** What a chart shows, apart from how it looks. A heatmap has one series for each of its rows. */
export interface ChartModel {
  type: ChartType;
  title: string;
  /** Names the columns: "late by month and shipper". Worded, it is the caption. */
  subject: string;
  xName: string;
  /** The column that tells the series apart, if one does. */
  split?: string;
  locale?: string;
  scale: Scale;
  series: Series[];
  /** How many values there were before any thinning. */
  points: number;
  /** What the reader must know, printed on the chart. */
  notes: string[];
  /** A waterfall's running sum before and after each bar. A total starts from nothing. */
  levels?: { from: number | null; to: number }[];
  /** The series or slices that the reader has switched off, by index. */
  hidden?: number[];
}

/** A bar, slice, cell or point: the index of its series, and its point there. */
export interface Mark {
  series: number;
  x: number;
  y: number;
}

export function isBar(type: ChartType): boolean {
  return type === "bar" || type === "stacked_bar";
}

/** Whether it has a row for each x, with the name on the left and the value on the right. */
export function isListed(type: ChartType): boolean {
  return type === "funnel" || type === "waterfall";
}

export type Theme = "light" | "dark";

/** One PNG for each theme, as data URLs. The size is in CSS pixels. */
export interface Picture extends Record<Theme, string> {
  width: number;
  height: number;
}

/**
 * A chart as the offscreen document hands it to a page. It holds data, so it is never stored.
 * It is four pictures: narrow and wide, light and dark. So the panel loads no chart library, 35,000
 * points cost what ten do, and a saved page follows its reader's theme with no script.
 */
export interface DrawnChart {
  model: ChartModel;
  alt: string;
  narrow: Picture;
  wide: Picture;
}

/** Some columns of an array in the sandbox. */
export interface Columns {
  available: string[];
  length: number;
  values: Record<string, Tagged[]>;
}

/** Ends the making of a chart that has no rows, or only nulls. That is no mistake. */
export class NothingToDraw extends Error {}

/** Why a chart cannot be drawn, and the fix: as the agent would call it, and as a person would type it. */
export class Fault extends Error {
  readonly typed: string;

  constructor(
    readonly fault: ChartFault,
    problem: string,
    fix: string,
    typedFix = fix,
  ) {
    super(`${problem} ${fix}`.trim());
    this.typed = `${problem} ${typedFix}`.trim();
  }
}
