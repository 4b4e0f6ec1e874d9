import { sideOf } from "../values/table";
import type { Args, Filter, Period, Step } from "./protocol.gen";

/** A step as the user would type it. Schema look-ups have no typed form. */
export function typedForm({ tool, args }: Step): string | undefined {
  if (tool === "query") return typedQuery(args);
  if (tool === "measure") return typedMeasure(args);
  if (tool === "run_js") return `/js ${args.code}`;
  if (tool === "render_table") return typedTable(args);
  if (tool === "render_cards") return typedCards(args);
  return tool === "render_chart" ? typedChart(args) : undefined;
}

/** A command for one environment. With none, it is for the first. */
export function addressed(command: string, environment?: string): string {
  return environment ? `${command}@${environment}` : command;
}

/** Quotes a name that is no plain word, or is one of the commands' own. */
function name(text: string): string {
  return /^\w+$/.test(text) && !/^(as|by|with|pivot)$/i.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

function typedPeriod(period?: Period): string | undefined {
  return period && `in ${period.from ? `${period.from}..${period.to}` : period.name}`;
}

function typedQuery({ environment, period, dataset, sql }: Args): string {
  return [addressed("/sql", environment), typedPeriod(period), dataset && `${dataset} =`, sql]
    .filter(Boolean)
    .join(" ");
}

export function typedMeasure(args: Args): string {
  const { environment, dataset, metrics = [], by = [], every, period, compare, total, where = [] } = args;
  const words = [
    addressed("/measure", environment),
    dataset && `${dataset} =`,
    metrics.map(measureName).join(", "),
    by.length > 0 && `by ${by.map(measureName).join(", ")}`,
    every && `every ${every}`,
    typedPeriod(period),
    compare && `compare ${compare}`,
    total && "with total",
    where.length > 0 && `where ${where.map(typedFilter).join(" and ")}`,
  ];
  return words.filter(Boolean).join(" ");
}

export function measureName(text: string): string {
  return /^(every|in|compare|where|and)$/i.test(text) ? `"${text}"` : name(text);
}

/** Spellings that the agent may use, and a typed step may not. */
const signs: Record<string, string> = {
  "": "=",
  "==": "=",
  eq: "=",
  ne: "!=",
  neq: "!=",
  lt: "<",
  lte: "<=",
  gt: ">",
  gte: ">=",
};

function typedFilter({ column, op = "", value, param }: Filter): string {
  const one = (item: Filter["value"]) =>
    typeof item === "string" ? `'${item.replaceAll("'", "''")}'` : JSON.stringify(item);
  const values = Array.isArray(value)
    ? `(${value.map(one).join(", ")})`
    : !/null$/i.test(op) && one(value ?? null);
  return [measureName(column), signs[op.toLowerCase()] ?? op, param ? `:${param}` : values]
    .filter(Boolean)
    .join(" ");
}

export function typedChart({
  dataset,
  type,
  x = "",
  y = [],
  series,
  format,
  y2 = [],
  y2_format,
}: Args): string {
  const words = [
    dataset,
    type,
    name(x),
    y.map(name).join(","),
    format && `as ${format}`,
    y2.length > 0 && `with ${y2.map(name).join(",")}`,
    y2_format && `as ${y2_format}`,
    series && `by ${name(series)}`,
  ];
  return `/chart ${words.filter(Boolean).join(" ")}`;
}

function typedCards({ dataset, columns = [] }: Args): string {
  const listed = columns.map(({ column, format, previous, better, label }) =>
    [name(column), format, previous && `vs ${name(previous)}`, better, label && `as ${name(label)}`]
      .filter(Boolean)
      .join(" "),
  );
  return ["/cards", dataset, listed.join(", ")].filter(Boolean).join(" ");
}

function typedTable({ dataset, columns = [], pivot }: Args): string {
  const listed = columns.map(({ column, format, total, label }) =>
    [name(column), format, total, label && `as ${name(label)}`].filter(Boolean).join(" "),
  );
  const side = pivot && sideOf(pivot).map(name).join(", ");
  const pivoted = pivot && `pivot ${side} by ${name(pivot.columns)} of ${name(pivot.value)}`;
  return ["/table", dataset, listed.join(", "), pivoted].filter(Boolean).join(" ");
}
