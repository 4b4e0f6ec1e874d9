import type { Decimal } from "decimal.js";
import { type Numeric, toDecimal } from "./decimal";

/** Two decimals of up to 15 digits never share a double, so below this a Number's digits are certain. */
const certain = 1e15;
const powers = Array.from({ length: 16 }, (_, places) => Number(`1e${places}`));

/** Adds without rounding. Amounts are added as whole numbers of their last place, such as cents. */
export function sum(values: Numeric[]): Decimal {
  const total = new Total();
  let places = 0;
  let units = 0;
  for (const value of values) {
    if (typeof value !== "number") {
      total.add(String(value));
      continue;
    }
    let scaled = scale(value, places);
    if (Number.isNaN(scaled)) {
      const needed = placesOf(value);
      if (needed < 0) {
        total.add(String(value));
        continue;
      }
      total.addUnits(BigInt(units), places);
      [units, places, scaled] = [0, needed, scale(value, needed)];
    }
    units += scaled;
    if (Math.abs(units) > Number.MAX_SAFE_INTEGER - certain) {
      total.addUnits(BigInt(units), places);
      units = 0;
    }
  }
  total.addUnits(BigInt(units), places);
  return total.value();
}

/** The value as a whole number of units of that decimal place, or NaN if it is not certainly one. */
function scale(value: number, places: number): number {
  const power = powers[places] as number;
  const units = Math.round(value * power);
  return units / power === value && Math.abs(units) < certain ? units : Number.NaN;
}

function placesOf(value: number): number {
  return powers.findIndex((_, places) => !Number.isNaN(scale(value, places)));
}

/** One BigInt for each count of decimal places, which is several times quicker than adding decimals. */
class Total {
  readonly #units = new Map<number, bigint>();
  #notFinite = 0;

  addUnits(units: bigint, places: number): void {
    this.#units.set(places, (this.#units.get(places) ?? 0n) + units);
  }

  add(numeral: string): void {
    if (numeral === "NaN" || numeral.endsWith("Infinity")) {
      this.#notFinite += Number(numeral);
      return;
    }
    const e = numeral.indexOf("e");
    const digits = e < 0 ? numeral : numeral.slice(0, e);
    const exponent = e < 0 ? 0 : Number(numeral.slice(e + 1));
    const point = digits.indexOf(".");
    this.addUnits(BigInt(digits.replace(".", "")), (point < 0 ? 0 : digits.length - point - 1) - exponent);
  }

  value(): Decimal {
    let total = toDecimal(this.#notFinite);
    for (const [places, units] of this.#units) total = total.plus(`${units}e${-places}`);
    return total;
  }
}
