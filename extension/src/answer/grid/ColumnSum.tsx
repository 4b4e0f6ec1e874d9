import { useSignal } from "@preact/signals";
import type { Presented } from "../../document/present";
import { useLoaded } from "../../ui/task";
import type { Look } from "../../values/looks";
import type { Selection } from "../../values/selection";
import type { Tagged } from "../../values/tagged";
import { Cell } from "../Cell";

interface Props {
  table: Presented;
  selection: Selection;
  sum: (column: string) => Promise<Tagged>;
}

/** The exact sum of a column that the user picks, over the rows that are found. */
export function ColumnSum({ table: { looks, unsummed }, selection: { search, filters }, sum }: Props) {
  // Only a measure's columns declare a format, and its groups may not add up.
  const amounts = looks.filter(
    ({ column, holds, declared }) => holds === "amounts" && !declared?.format && !unsummed?.includes(column),
  );
  const picked = useSignal<Look>();
  const look = picked.value;
  const { value, error } = useLoaded(
    async () => look && { look, search, filters, sum: await sum(look.column) },
    [look, search, filters],
  );
  if (amounts.length === 0) return null;
  const current = value && value.look === look && value.search === search && value.filters === filters;
  return (
    <>
      <select
        aria-label="Sum of"
        onChange={({ currentTarget }) => {
          picked.value = amounts[currentTarget.selectedIndex - 1];
        }}
      >
        <option>Sum a column…</option>
        {amounts.map(({ label }) => (
          <option>Sum of {label}</option>
        ))}
      </select>
      <p class="grid-sum" aria-live="polite">
        {error ?? (current ? <Cell value={value.sum} look={look} /> : look && "…")}
      </p>
    </>
  );
}
