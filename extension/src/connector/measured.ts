/** What is known of a measure's columns and totals, to the measure itself and to a table or chart of its rows. */
import { walk } from "../values/path";
import type { Tagged } from "../values/tagged";
import { spoken } from "../values/words";
import type { ColumnKind, Grain, Step } from "./protocol.gen";

/** The measure whose figures a step shows: itself, or the one that fetched its dataset. */
export function measureOf(step: Step | undefined, steps: Step[]): Step | undefined {
  return step?.measured && steps.find(({ id }) => id === step.measured?.step);
}

export function metricOf({ measured }: Step, column: string): string | undefined {
  return measured && Object.hasOwn(measured.metrics, column) ? measured.metrics[column] : undefined;
}

/** Why the groups in a column of a measure must not be added up, if they must not. */
export function whyNotAdded(step: Step, column: string): string | undefined {
  if (!metricOf(step, column) || step.measured?.adds?.includes(column)) return undefined;
  if (step.measured?.rounded?.includes(column)) {
    const mend = `A curator can take the rounding out of ${metricOf(step, column)}, and give it a format such as money or number:2.`;
    return `${column} is rounded in its definition, so its groups need not add up to its total. ${mend}`;
  }
  return `${column} is no plain sum or count, so its groups do not add up.`;
}

export function kindOf(column: string, query?: Step): ColumnKind | undefined {
  return query?.header?.kinds?.[query.header.columns.indexOf(column)];
}

const periodHeadings: Record<Grain, string> = {
  day: "Day",
  week: "Week of",
  month: "Month",
  quarter: "Quarter from",
  year: "Year from",
  fiscal_quarter: "Fiscal quarter from",
  fiscal_year: "Fiscal year from",
};

/** The heading of a column that the connector named. */
export function headingOf(column: string, measure: Step): string | undefined {
  const { every, compare } = measure.args;
  if (every && column === "period") return periodHeadings[every];
  const metric = metricOf(measure, column);
  if (column === `${metric}_change`) return `${spoken(metric ?? "")}, change`;
  const before = compare === "year_before" ? "year" : (every?.replace("_", " ") ?? "period");
  return column === `${metric}_previous` ? `${spoken(metric ?? "")}, ${before} before` : undefined;
}

/** Where each row is set against the row before it, the totals are set against the whole period before, which is another thing. */
export function takesTotal(column: string, measure: Step): boolean {
  const metric = metricOf(measure, column);
  const { every, compare } = measure.args;
  return metric !== undefined && (column === metric || !every || compare !== "previous");
}

/** A row for each value of `measured.per`, if the measure was asked for its total. */
export function totalsOf(
  measure: Step,
  results: Readonly<Record<string, { value?: Tagged }>>,
): Tagged[] | undefined {
  const totals = walk(results[measure.id]?.value ?? measure.value ?? null, ["totals"]);
  return Array.isArray(totals) ? totals : undefined;
}
