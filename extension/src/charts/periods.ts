import { type Missing, skippedMonths, skippedPeriods } from "./gaps";
import { DAY, parseTime } from "./time";

/** One way to name periods. */
interface Calendar {
  /** Where a name falls, if it is of this kind. A name with no year falls in `year`. */
  place(name: string, year: number): number | undefined;
  /** The name of a place, spelt as `like` is. */
  name(place: number, like: string): string;
  missing(places: number[]): Missing | undefined;
}

const YEAR = /\d{4}/;
const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

const yearIn = (name: string, otherwise: number) => Number(YEAR.exec(name)?.[0] ?? otherwise);
const inYearOf = (time: number, name: string) => name.replace(YEAR, String(new Date(time).getUTCFullYear()));
const monthOf = (time: number) => new Date(time).getUTCMonth();

/** Halves or quarters: 2025-Q1, Q1 2025, Q1. */
function partsOfYear(letter: string, months: number): Calendar {
  const pattern = new RegExp(`^(?:\\d{4}[- ]?)?${letter}([1-${12 / months}])(?:[- ]\\d{4})?$`);
  return {
    place(name, year) {
      const part = pattern.exec(name)?.[1];
      return part ? Date.UTC(yearIn(name, year), (Number(part) - 1) * months) : undefined;
    },
    name: (time, like) => inYearOf(time, like).replace(/(?<=[HQ])\d/, String(monthOf(time) / months + 1)),
    missing: (places) => skippedMonths(places, [12, months]),
  };
}

/** ISO weeks, each placed at its Thursday, which is always in the week's own year: 2025-W09. */
const weeks: Calendar = {
  place(name) {
    const [, year, week] = /^(\d{4})[- ]?W(\d\d?)$/.exec(name) ?? [];
    if (!year) return undefined;
    const newYear = new Date(Date.UTC(Number(year), 0));
    return newYear.getTime() + (((11 - newYear.getUTCDay()) % 7) + (Number(week) - 1) * 7) * DAY;
  },
  name(time, like) {
    const week = Math.floor((time - Date.UTC(new Date(time).getUTCFullYear(), 0)) / (7 * DAY)) + 1;
    return inYearOf(time, like).replace(/(?<=W)\d+/, ({ length }) => String(week).padStart(length, "0"));
  },
  missing: () => (x, next) => (x + 7 * DAY < next ? x + 7 * DAY : undefined),
};

/** Mar, March, Mar 2025. */
const monthNames: Calendar = {
  place(name, year) {
    const word = name.replace(/[- ]+\d{4}$/, "");
    const month = MONTHS.findIndex((full) => word === full || word === full.slice(0, 3));
    return month < 0 ? undefined : Date.UTC(yearIn(name, year), month);
  },
  name: (time, like) =>
    inYearOf(time, like).replace(/^[a-z]+/i, ({ length }) =>
      (MONTHS[monthOf(time)] ?? "").slice(0, length > 3 ? undefined : 3),
    ),
  missing: (places) => skippedMonths(places),
};

/** 202503 as 2025-03, and 20250309 as 2025-03-09. */
export const isoOfKey = (key: string) => key.replace(/(?<=^\d{4}|^\d{6})(?=\d)/g, "-");

function keys(grain: "month" | "day", digits: number): Calendar {
  return {
    place: (name) => (name.length === digits && /^\d+$/.test(name) ? parseTime(isoOfKey(name)) : undefined),
    name: (time) => new Date(time).toISOString().replaceAll("-", "").slice(0, digits),
    missing: (places) => skippedPeriods({ kind: "time", grain }, places),
  };
}

/** Years, hours or week numbers. */
const counts: Calendar = {
  place: (name) => (/^(0|[1-9]\d{0,3})$/.test(name) ? Number(name) : undefined),
  name: (place) => String(place),
  missing: (places) => skippedPeriods({ kind: "number" }, places),
};

const CALENDARS = [
  partsOfYear("H", 6),
  partsOfYear("Q", 3),
  weeks,
  monthNames,
  keys("month", 6),
  keys("day", 8),
  counts,
];

/**
 * Adds the periods that a run of names skips, so that a line breaks there. Names that are no periods, or are in
 * no order of time, stay as they are. Past `limit` names, each gap gets only one.
 */
export function withSkipped(names: string[], limit: number): string[] {
  const calendar = CALENDARS.find(({ place }) => names.every((name) => place(name, 2000) !== undefined));
  if (!calendar) return names;
  const either = (most: number) =>
    filled(names, calendar, most) ?? filled(names.toReversed(), calendar, most)?.reverse() ?? names;
  const all = either(limit);
  return all.length <= limit ? all : either(1);
}

function filled(names: string[], calendar: Calendar, most: number): string[] | undefined {
  const places: number[] = [];
  let year = 2000;
  for (const name of names) {
    const last = places.at(-1) ?? -Infinity;
    // Names with no year may run on into the next, as a fiscal year's do.
    if ((calendar.place(name, year) ?? 0) < last) year++;
    const place = calendar.place(name, year) ?? 0;
    if (place < last) return undefined;
    places.push(place);
  }
  // If they come round to their start again, they are a ranking.
  if (year > 2000 && (places.at(-1) ?? 0) >= (calendar.place(names[0] ?? "", 2001) ?? 0)) return undefined;

  const missing = calendar.missing(places);
  // "May" does not show whether months are spelt in full, nor "W10" whether weeks are padded.
  const like = names.find((name) => /W(0\d|\d$)/.test(name)) ?? names.find((name) => !name.startsWith("May"));
  return names.flatMap((name, at) => {
    const [run, next] = [[name], places[at + 1] ?? -Infinity];
    let x = missing?.(places[at] ?? 0, next);
    for (; x !== undefined && run.length <= most; x = missing?.(x, next))
      run.push(calendar.name(x, like ?? name));
    return run;
  });
}
