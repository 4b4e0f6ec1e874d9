import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { type Catalog, grains } from "../../connector/catalog";
import type { Args, Period } from "../../connector/protocol.gen";
import { typedMeasure } from "../../connector/typed";
import { PeriodFields } from "../../report/PeriodFields";
import { COMPARISONS, offered } from "../../report/periods";
import { Button } from "../../ui/Button";
import { boundTo, SelectField } from "../../ui/fields";
import { spoken } from "../../values/words";
import type { Tab } from "../tab";
import { chartOf, titleOf } from "./steps";

interface Props {
  metric: string;
  catalog: Catalog;
  /** Its environment, where there are several. */
  address?: string;
  tab: Tab;
}

/** Asks for a period and a breakdown, and sends the steps that a person could have typed. */
export function MeasureForm({ metric, catalog, address, tab }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const metrics = [metric];
  const isDated = catalog.isDated(metrics);
  const breakdowns: Record<string, [words: string, args: Args]> = Object.fromEntries([
    ["none", ["Nothing", {}]],
    ...(isDated ? offered(grains, catalog.calendar) : []).map((every) => [
      `every ${every}`,
      [spoken(every), { every }],
    ]),
    ...catalog.groupsOf(metrics).map((column) => [`by ${column}`, [spoken(column), { by: [column] }]]),
  ]);
  const period = useSignal<Period | undefined>(isDated ? { name: "last_12_months" } : undefined);
  const breakdown = useSignal(isDated ? "every month" : "none");
  const compare = useSignal<keyof typeof COMPARISONS>("none");

  useEffect(() => void form.current?.scrollIntoView({ block: "nearest" }), []);

  function submit(event: Event) {
    event.preventDefault();
    const isSplit = breakdown.value !== "none";
    const args: Args = {
      ...breakdowns[breakdown.value]?.[1],
      environment: address,
      dataset: isSplit ? `${metric}_rows` : undefined,
      metrics,
      period: period.value,
      compare: period.value && compare.value !== "none" ? compare.value : undefined,
      total: isSplit,
    };
    void tab.runTyped(titleOf(args), [typedMeasure(args), chartOf]);
  }

  return (
    <form ref={form} class="measure-form" aria-label={spoken(metric)} onSubmit={submit}>
      {isDated && <PeriodFields calendar={catalog.calendar} optional="All time" {...boundTo(period)} />}
      <SelectField
        label="Break down by"
        options={Object.fromEntries(Object.entries(breakdowns).map(([key, [words]]) => [key, words]))}
        {...boundTo(breakdown)}
      />
      {period.value && <SelectField label="Compare with" options={COMPARISONS} {...boundTo(compare)} />}
      <Button look="primary" type="submit" icon="play" disabled={tab.busy.value}>
        Show
      </Button>
    </form>
  );
}
