import type { Step } from "../../connector/protocol.gen";
import type { Presented } from "../../document/present";
import { type Look, lookOf } from "../../values/looks";
import type { Grouping, Selection } from "../../values/selection";
import type { Page } from "../../values/table";

export type Choice = Pick<Grouping, "by" | "grain"> & { label: string };

export function waysToGroup(looks: Look[]): Choice[] {
  return looks.flatMap(({ column: by, label, holds, grain, format }): Choice[] =>
    holds === "times" && (format ?? grain) !== "month"
      ? [
          { by, grain: "date", label: `${label}, by day` },
          { by, grain: "month", label: `${label}, by month` },
        ]
      : [{ by, label }],
  );
}

/** `step` shows or fetched the rows. Of a measure's columns, only those that the connector knows to add up are summed. */
export function groupingOf(
  { by, grain }: Choice,
  { looks, columns, unsummed }: Presented,
  of: Selection,
  step: Step | undefined,
): Grouping {
  const { adds = [], per = [] } = step?.measured ?? {};
  const apart = per.filter((column) => columns.includes(column));
  const isSummed = ({ column, holds, declared, format = "", total }: Look) =>
    holds === "amounts" &&
    !unsummed?.includes(column) &&
    (declared?.format
      ? adds.includes(column) && apart.length === per.length
      : total !== "mean" && !/^(percent|change)/.test(format));
  let count = "rows";
  while (columns.includes(count)) count += "_";
  return { by, grain, apart, count, sums: looks.filter(isSummed).map(({ column }) => column), of };
}

/** How a page of groups reads. */
export function presentGroups(page: Page, whole: Presented, { by, grain, count, sums }: Grouping): Presented {
  const looks = page.columns.map((column): Look => {
    const look = whole.looks.find((look) => look.column === column);
    if (!look)
      return lookOf({ column: count, label: "Rows", conventions: whole.looks[0]?.conventions ?? {} }, [0]);
    if (column === by) return { ...look, total: undefined, format: grain ?? look.format };
    return { ...look, total: undefined, label: sums.includes(column) ? `Sum of ${look.label}` : look.label };
  });
  return { ...page, title: whole.title, zone: whole.zone, looks };
}
