import type { Calendar, Period, PeriodName } from "../connector/protocol.gen";
import { daysText } from "../values/stamps";

export const PERIODS: Record<PeriodName, string> = {
  today: "Today",
  yesterday: "Yesterday",
  last_7_days: "Last 7 days",
  last_30_days: "Last 30 days",
  last_90_days: "Last 90 days",
  this_week: "This week",
  last_week: "Last week",
  this_month: "This month",
  last_month: "Last month",
  this_quarter: "This quarter",
  last_quarter: "Last quarter",
  this_year: "This year",
  last_year: "Last year",
  last_12_months: "Last 12 months",
  this_fiscal_quarter: "This fiscal quarter",
  last_fiscal_quarter: "Last fiscal quarter",
  this_fiscal_year: "This fiscal year",
  last_fiscal_year: "Last fiscal year",
  custom: "Custom dates",
};

/** Leaves out fiscal periods or grains where they would only repeat the calendar's, unless one is chosen already. */
export function offered<Name extends string>(names: Name[], calendar?: Calendar, chosen?: string): Name[] {
  return names.filter((name) => calendar?.fiscal_year_start || name === chosen || !name.includes("fiscal_"));
}

export const COMPARISONS = { none: "Nothing", previous: "Period before", year_before: "Year before" };

/** "Last month", or the days of a custom period. */
export function periodText(period: Period): string {
  return period.name === "custom" ? daysText(period) : PERIODS[period.name];
}

/** A period as it is asked for. A named one leaves behind the days that some run gave it. */
export function asChosen({ name, from, to }: Period): Period {
  return name === "custom" ? { name, from, to } : { name };
}

/** A title before any run has filled it in: "Sales in [period]". */
export function unfilled(title: string): string {
  return title.replace(
    /\{\{ *(?:(period|previous_period|key)|params\.(\w+)) *\}\}/g,
    (_, word, parameter) => `[${word?.replace("_", " ") ?? parameter}]`,
  );
}
