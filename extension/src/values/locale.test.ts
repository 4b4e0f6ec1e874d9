import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatFigure } from "./formats";
import { dateFields, dateFormat, numberFormat } from "./locale";

const table = `${import.meta.dirname}/../../../connector/internal/locale/locales.gen.json`;
const locales = fc.constantFrom(...Object.keys(JSON.parse(readFileSync(table, "utf8")).locales));
const seeded = { seed: 25, numRuns: 1000 };

test("a number in any locale is as Intl writes it", () => {
  const numerals = fc.stringMatching(/^-?[1-9]\d{0,24}\.\d{1,6}$/);
  const currencies = fc.constantFrom("EUR", "USD", "CHF", "XOF", "KWD", "JPY");
  fc.assert(
    fc.property(locales, numerals, currencies, (locale, $decimal, currency) => {
      for (const [format, options] of Object.entries({
        money: { style: "currency", currency },
        "number:2": { minimumFractionDigits: 2, maximumFractionDigits: 2 },
        change: { style: "percent", signDisplay: "always", minimumFractionDigits: 1 },
      })) {
        const expected = numberFormat(locale, options).format($decimal);
        expect(formatFigure({ $decimal }, format, { locale, currency })).toBe(
          locale === "en-US" ? expected.replace(/\s/g, " ") : expected,
        );
      }
    }),
    seeded,
  );
});

test("a date in any locale is as Intl writes it", () => {
  fc.assert(
    fc.property(locales, fc.nat(40_000), fc.constantFrom("date", "month"), (locale, days, form) => {
      const day = new Date(days * 86_400_000);
      const even = (text) => text.replace(/\s/g, " ");
      expect(even(formatFigure(day.toISOString().slice(0, 10), form, { locale }))).toBe(
        even(dateFormat(locale, dateFields[form]).format(day)),
      );
    }),
    seeded,
  );
});
