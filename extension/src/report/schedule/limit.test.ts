import { expect, test } from "vitest";
import { limitOf } from "./limit";

const revenue = { path: "s1", label: "Revenue", format: "money", shown: "€35,039.60" };
const share = { path: "s1", label: "Late share", format: "percent", shown: "4.2%" };
const wait = { path: "s1", label: "Wait", format: "duration", shown: "6m" };

test.each([
  ["100,000", revenue, "en-US", "100000"],
  ["100.000", revenue, "de-DE", "100000"],
  [" 100\u202f000,50 € ", revenue, "fr-FR", "100000.5"],
  ["1,00,000", revenue, "en-IN", "100000"],
  ["1.234,56", revenue, "en-US", "1234.56"],
  ["€1.5m", revenue, "en-US", "1500000"],
  ["100K", revenue, "en-US", "100000"],
  ["−0.125", revenue, "de-DE", "-0.125"],
  ["9,007,199,254,740,993.01", revenue, "en-US", "9007199254740993.01"],
  ["7.3 %", share, "en-US", "0.073"],
  ["0", share, "en-US", "0"],
  ["90 seconds", wait, "en-US", "90"],
])("%s is read exactly", (typed, figure, locale, numeral) => {
  expect(limitOf(typed, { ...figure, locale }).numeral).toBe(numeral);
});

test.each([
  [
    "100.000",
    revenue,
    "en-US",
    "“100.000” can be read in two ways. Type 100000 for the whole number, or 100.0000",
  ],
  ["100,000", revenue, "de-DE", "“100,000” can be read in two ways"],
  ["100.000", revenue, "fr-FR", "two ways"],
  ["100,000", revenue, undefined, "two ways"],
  ["5", share, "en-US", "Type it with %"],
  ["5%", revenue, "en-US", "Type it without %"],
  ["$100", revenue, "en-US", "Revenue is in €"],
  ["1,00,0", revenue, "en-US", "“1,00,0” is not a number"],
  ["5m", wait, "en-US", "not a number of seconds"],
  ["", revenue, "en-US", "Type a number to compare Revenue with"],
])("%s is refused by name", (typed, figure, locale, words) => {
  expect(() => limitOf(typed, { ...figure, locale })).toThrow(words);
});

test("an amount as a locale writes it reads back as itself", () => {
  let seed = 25;
  for (const locale of ["en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "es-ES"]) {
    for (let round = 0; round < 54; round++) {
      seed = (seed * 48271) % 2147483647;
      const amount = ((seed % 10 ** (1 + (round % 9))) * (seed % 3 ? 1 : -1)) / (round % 2 ? 100 : 1) || 0;
      expect(limitOf(amount.toLocaleString(locale), { ...revenue, locale }).numeral).toBe(String(amount));
    }
  }
});
