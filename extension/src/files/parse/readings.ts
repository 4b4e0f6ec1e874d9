import type { ColumnKind, Reading, Revival, Side } from "../../connector/protocol.gen";
import { type Tagged, tagOf } from "../../values/tagged";
import { isDate, type Moment, momentOf, momentOfDigits, momentOfSerial, type Order } from "./dates";
import { numberIn, numeralOf, taggedNumber, withoutTrailingZeros } from "./numbers";
import { type Cell, textOf } from "./sheet";

/** A column in a query's forms. A cell that is blank, or does not fit, is null. */
export interface Values {
  cells: Tagged[];
  kind: ColumnKind;
  revive: Revival;
}

const plain = (type: ColumnKind["type"], cells: Tagged[]): Values => ({
  cells,
  kind: { type },
  revive: "plain",
});
const each = <T>(cells: Cell[], read: (cell: Cell) => T | undefined) =>
  cells.map((cell) => (cell === "" ? null : (read(cell) ?? null)));

const truths = new Map([
  ["true", true],
  ["false", false],
]);

export const readers: Record<Reading, (cells: Cell[], negative?: Side) => Values> = {
  empty: (cells) =>
    plain(
      "text",
      each(cells, () => undefined),
    ),
  text: (cells) => plain("text", each(cells, textOf)),
  boolean: (cells) =>
    plain(
      "boolean",
      each(cells, (cell) => truths.get(textOf(cell).toLowerCase())),
    ),
  number_point: (cells, negative) => numbers(each(cells, (cell) => numeralOf(cell, ".", negative))),
  number_comma: (cells, negative) => numbers(each(cells, (cell) => numeralOf(cell, ",", negative))),
  date_dmy: (cells) => dates(cells, "dmy"),
  date_mdy: (cells) => dates(cells, "mdy"),
  date_ymd: (cells) => dates(cells, "ymd"),
  date_1900: (cells) => moments(each(cells, (cell) => momentOfSerial(cell, 1900))),
  date_1904: (cells) => moments(each(cells, (cell) => momentOfSerial(cell, 1904))),
};

function numbers(numerals: (string | null)[]): Values {
  const placesOf = (numeral: string | null) => numeral?.split(".")[1]?.length ?? 0;
  const scale = numerals.reduce((most, numeral) => Math.max(most, placesOf(numeral)), 0);
  const whole = numerals.every((numeral) => !numeral || !withoutTrailingZeros(numeral).includes("."));
  const cells = numerals.map((numeral) => (numeral === null ? null : taggedNumber(numeral, whole)));
  const wide = cells.some((cell) => tagOf(cell));
  const kind: ColumnKind = scale === 0 ? { type: "integer" } : { type: "decimal", scale };
  return { cells, kind, revive: wide ? (whole ? "bigint" : "decimal") : "plain" };
}

/** Many rows share a day, so each is read once. */
function dates(cells: Cell[], order: Order): Values {
  const known = new Map<Cell, Moment | undefined>();
  return moments(
    each(cells, (cell) => {
      if (!known.has(cell)) known.set(cell, momentOf(cell, order) ?? momentOfDigits(cell, order));
      return known.get(cell);
    }),
  );
}

function moments(all: (Moment | null)[]): Values {
  const zoned = all.some((moment) => moment?.zoned);
  if (!zoned && all.every((moment) => !moment || moment.iso.endsWith("T00:00:00.000000Z"))) {
    return plain(
      "date",
      all.map((moment) => moment?.iso.slice(0, 10) ?? null),
    );
  }
  // Beside times that name their offset, nobody can say when one without it was.
  return plain(
    zoned ? "instant" : "timestamp",
    all.map((moment) => (moment?.zoned === zoned ? moment.iso : null)),
  );
}

export function isValue(cell: Cell): boolean {
  return numberIn(cell) !== undefined || isDate(cell);
}
