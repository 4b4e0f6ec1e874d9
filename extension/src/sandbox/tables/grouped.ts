import type { Grouping } from "../../values/selection";
import { createExact } from "../exact/exact";
import { rowClass } from "../values/row";
import { currenciesBeside } from "./currencies";
import { asShown, groups } from "./groups";
import { sortedOrder } from "./sort";
import type { View } from "./view";

const exact = createExact();

/** A row for each group, in order, with its count and exact sums. Each currency makes a group of its own. */
export function grouped(view: View, { by, grain, apart, count, sums }: Grouping): unknown[] {
  const currencies = sums.flatMap(
    (name) => currenciesBeside(view, name, view.look(name)?.format)?.column ?? [],
  );
  const keys = [...new Set([by, ...apart, ...currencies])];
  const summed = sums.filter((name) => !keys.includes(name));
  let found = [{ cells: [] as unknown[], members: Array.from({ length: view.length }, (_, at) => at) }];
  for (const name of keys) {
    const cells = asShown(
      view.column(name),
      name === by ? grain : undefined,
      view.look(name)?.conventions ?? {},
    );
    found = found.flatMap((outer) => {
      const inner = groups(cells, outer.members);
      const order = sortedOrder(
        inner.map(({ key }) => key),
        false,
      );
      return Array.from(order, (at) => ({
        cells: [...outer.cells, inner[at]?.key],
        members: inner[at]?.members ?? [],
      }));
    });
  }
  const Row = rowClass([...keys, count, ...summed]);
  return found.map(({ cells, members }) => {
    const totals = summed.map((name) => exact.sum(members.map((row) => view.cell(row, name))));
    return new Row([...cells, members.length, ...totals]);
  });
}
