import { expect, test } from "vitest";
import { holdsOtherCurrency } from "./currencies";

const holds = (value) => holdsOtherCurrency([value], "EUR", Number.POSITIVE_INFINITY);

test("another currency is found wherever a snippet has put it", () => {
  const long = Array.from({ length: 500 }, (_, at) => ({ currency: at < 499 ? "EUR" : "USD" }));
  for (const value of [long, { a: { ccy: "usd" } }, new Map([[1, new Set([{ currencyId: 2 }])]])])
    expect(holds(value)).toBe(true);
});

test("its own is no other, and the search runs no getter and ends on a circle", () => {
  const rows = [{ currency: " eur " }, { currency: null }, { currency: "" }, { byCurrency: { EUR: 1 } }];
  const lazy = {
    get currency() {
      throw new Error("read");
    },
  };
  rows.push({ rows, lazy });
  expect(holds(rows)).toBe(false);
});
