import type { Args, ChartType } from "../connector/protocol.gen";
import type { Tagged } from "../values/tagged";
import { label } from "./cells";
import { type Columns, Fault, NothingToDraw } from "./chart";
import { MAX_ROWS } from "./limits";
import { fullNumber } from "./numbers";

const MAX_LISTED_COLUMNS = 30;

export interface Column {
  name: string;
  cells: Tagged[];
}

/** A render_chart call whose columns all exist and suit its type. */
export interface Request {
  type: ChartType;
  x: Column;
  y: Column[];
  y2: Column[];
  series?: Column;
  format?: string;
  y2Format?: string;
}

export function columnNames({ x = "", y = [], y2 = [], series }: Args): string[] {
  return [...new Set([x, ...y, ...y2, ...(series ? [series] : [])])];
}

export function readRequest(args: Args, columns: Columns | undefined): Request {
  const { dataset, type = "bar", x = "", y = [], y2 = [], series } = args;
  if (!columns) {
    throw new Fault(
      "no_dataset",
      `The sandbox has no array of objects named "${dataset}".`,
      "Query into that name, or assign it in run_js.",
      `Make it with /sql ${dataset} = SELECT …, or with /js ${dataset} = …`,
    );
  }
  if (columns.length === 0) throw new NothingToDraw();
  if (columns.length > MAX_ROWS) {
    throw new Fault(
      "too_many",
      `A chart reads at most ${fullNumber(MAX_ROWS)} rows.`,
      `Aggregate "${dataset}" first.`,
    );
  }
  const misuse = misuseOf(type, y.length, Boolean(series));
  if (misuse) throw new Fault("wrong_for_chart", ...misuse);

  const column = (name: string): Column => {
    const cells = columns.available.includes(name) ? columns.values[name] : undefined;
    if (cells) return { name, cells };
    throw new Fault("no_column", `"${dataset}" has no column "${name}".`, ...alternatives(columns.available));
  };
  // A measure lists the later period first.
  const backwards = type === "waterfall" && y[1] === `${y[0]}_previous`;
  return {
    type,
    x: column(x),
    y: [...new Set(backwards ? y.toReversed() : y)].map(column),
    y2: [...new Set(y2)].map(column),
    series: series ? column(series) : undefined,
    format: args.format,
    y2Format: args.y2_format,
  };
}

type Fix = [fix: string, typedFix?: string];

function alternatives(available: string[]): Fix {
  if (available.length === 0) {
    const fix = "Its items are not objects: map them to objects";
    return [`${fix} in run_js.`, `${fix} with /js.`];
  }
  const more = available.length - MAX_LISTED_COLUMNS;
  const listed = available.slice(0, MAX_LISTED_COLUMNS).map(label).join(", ");
  return [`Use one of: ${listed}${more > 0 ? ` and ${more} more` : ""}.`];
}

function misuseOf(type: ChartType, ys: number, series: boolean): [problem: string, ...Fix] | undefined {
  if (type === "histogram" && ys > 0) {
    return [
      "A histogram counts the values of one column.",
      "Leave y out, or use bar for ready counts.",
      "Write /chart DATASET histogram COLUMN, or use bar for ready counts.",
    ];
  }
  if ((type === "pie" || type === "funnel") && (ys !== 1 || series)) {
    return [
      `A ${type} shows one column of values.`,
      "Give one y and no series, or use stacked_bar.",
      `Write /chart DATASET ${type} NAMES VALUES with no "by", or use stacked_bar.`,
    ];
  }
  if (type === "waterfall" && (ys > 2 || series)) {
    return [
      "A waterfall shows the change between two columns, or the parts of one.",
      "Give y as [before, after], and no series.",
      'Write /chart DATASET waterfall NAMES BEFORE,AFTER with no "by".',
    ];
  }
  if (type === "heatmap" && (ys !== 1 || !series)) {
    return [
      "A heatmap needs three columns.",
      "Give x for its columns, series for its rows and one y for the values.",
      "Write /chart DATASET heatmap COLUMNS VALUES by ROWS.",
    ];
  }
  return undefined;
}
