/** How a locale writes numbers and dates, as Intl has it. locales.mjs writes the same down for the connector. */
import { memoize } from "./memoize";

// Taken before the sandbox replaces them.
const { DateTimeFormat, NumberFormat } = Intl;

export const defaultLocale = "en-US";

/** One kind of number. In the last two, # stands for its digits: "# €" and "-# €". */
export type Style = [group: string, decimal: string, plain: string, negative: string];

/** Each date has a pattern for every month, such as "{d}. März {y}". A day that is padded is {dd}. */
export type DateForm = "date" | "month" | "fullMonth";

export interface Locale {
  number: Style;
  percent: Style;
  /** The fewest digits that are parted into groups, and the size of each group before the last. */
  grouping: [fewest: number, size: number];
  units: Record<"second" | "minute" | "hour" | "day", [one: string, several: string]>;
  dates: Record<DateForm, string[]>;
}

export const dateFields = {
  date: { year: "numeric", month: "short", day: "numeric" },
  month: { year: "numeric", month: "short" },
  fullMonth: { year: "numeric", month: "long" },
} as const;

/** A date's digits and year are the database's in every locale. */
export function dateFormat(locale: string | undefined, options: Intl.DateTimeFormatOptions) {
  const plain = { calendar: "gregory", numberingSystem: "latn", timeZone: "UTC" };
  return new DateTimeFormat(locale ?? defaultLocale, { ...plain, ...options });
}

export function numberFormat(locale: string | undefined, options?: Intl.NumberFormatOptions) {
  return new NumberFormat(locale ?? defaultLocale, { numberingSystem: "latn", ...options });
}

const manyDigits = 123_456_789.5;

function patternOf(format: Intl.NumberFormat, value: number): string {
  return format.format(value).replace(/\d(.*\d)?/, "#");
}

function styleOf(locale: string, options?: Intl.NumberFormatOptions): Style {
  const format = numberFormat(locale, { ...options, minimumFractionDigits: 1 });
  const mark = (wanted: string) =>
    format.formatToParts(manyDigits).find(({ type }) => type === wanted)?.value;
  return [mark("group") ?? "", mark("decimal") ?? ".", patternOf(format, 1), patternOf(format, -1)];
}

const locales = memoize((locale: string): Locale => {
  const groups = (value: number) => numberFormat(locale).format(value).split(/\D/);
  const unit = (unit: string): [string, string] => {
    const format = numberFormat(locale, { style: "unit", unit, unitDisplay: "narrow" });
    return [patternOf(format, 1), patternOf(format, 12)];
  };
  const months = (form: DateForm) => {
    const format = dateFormat(locale, dateFields[form]);
    const marked = ({ type, value }: Intl.DateTimeFormatPart) =>
      type === "year" ? "{y}" : type === "day" ? `{${"d".repeat(value.length)}}` : value;
    return Array.from({ length: 12 }, (_, at) =>
      format.formatToParts(Date.UTC(2001, at)).map(marked).join(""),
    );
  };
  return {
    number: styleOf(locale),
    percent: styleOf(locale, { style: "percent" }),
    grouping: [groups(1000).length > 1 ? 4 : 5, groups(1e8)[1]?.length ?? 3],
    units: { second: unit("second"), minute: unit("minute"), hour: unit("hour"), day: unit("day") },
    dates: { date: months("date"), month: months("month"), fullMonth: months("fullMonth") },
  };
});

export const localeOf = (locale = defaultLocale): Locale => locales(locale);

const currencies = memoize((locale: string) =>
  memoize((currency: string) => {
    if (!currency) return { style: localeOf(locale).number, places: 2 };
    const options = { style: "currency", currency } as const;
    const style = styleOf(locale, options);
    return {
      // Programs read the default's "CHF 5.00" by its plain space.
      style: locale === defaultLocale ? (style.map((text) => text.replace(/\s/g, " ")) as Style) : style,
      places: numberFormat(locale, options).resolvedOptions().maximumFractionDigits ?? 2,
    };
  }),
);

/** With no currency, an amount has two decimals and no sign. */
export const moneyOf = (currency = "", locale = defaultLocale) => currencies(locale)(currency);

/** Gives a numeral with no sign its separators. No digit changes, however many there are. */
export function grouped(
  numeral: string,
  locale?: string,
  [group, decimal] = localeOf(locale).number,
): string {
  const [fewest, size] = localeOf(locale).grouping;
  const [whole = "", fraction] = numeral.split(".");
  let end = whole.length < fewest ? 0 : whole.length - 3;
  let text = whole.slice(end);
  for (; end > 0; end -= size) text = whole.slice(Math.max(0, end - size), end) + group + text;
  return fraction === undefined ? text : text + decimal + fraction;
}

export type Sign = "" | "-" | "+";

export function signed(digits: string, sign: Sign, [, , plain, negative]: Style): string {
  const pattern = sign === "" ? plain : sign === "-" ? negative : negative.replace(/[-−]/, "+");
  return pattern.replace("#", digits);
}

/** A numeral with its separators and the locale's minus. One with an exponent has only its point changed. */
export function amountText(numeral: string, locale?: string): string {
  const [, minus, size] = /^(-?)(\d+(?:\.\d+)?)$/.exec(numeral) ?? [];
  return size
    ? signed(grouped(size, locale), minus ? "-" : "", localeOf(locale).number)
    : ungrouped(numeral, locale);
}

/** A number as it is, which suits ids and years. Its point is the locale's, or 1.234 might be read as thousands. */
export function ungrouped(numeral: string, locale?: string): string {
  return numeral.replace(".", localeOf(locale).number[1]);
}
