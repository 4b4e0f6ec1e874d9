import { type Catalog, grains } from "../../connector/catalog";
import type { Args, Grain, RecipeStep } from "../../connector/protocol.gen";
import { CheckField, SelectField } from "../../ui/fields";
import { Icon } from "../../ui/icons";
import { spoken } from "../../values/words";
import { COMPARISONS, offered } from "../periods";
import { FilterFields } from "./FilterFields";

interface Props {
  step: RecipeStep;
  catalog: Catalog;
  /** Set for cards, which cannot be broken down. */
  oneRow: boolean;
  onArgs: (change: Args) => void;
  onAllTime: (allTime: boolean) => void;
}

/** The arguments of a measure step. */
export function MeasureFields({ step: { args, all_time }, catalog, oneRow, onArgs, onAllTime }: Props) {
  const { metrics = [], by = [], every, compare, total = false, where = [] } = args;
  const everyOne = offered(grains, catalog.calendar, every).map((grain) => [grain, spoken(grain)]);
  const columns = catalog.columnsOf(metrics);
  return (
    <>
      <Names
        label="Metrics"
        adding="Add a metric"
        value={metrics}
        choices={catalog.metrics.map(({ name }) => name)}
        onValue={(metrics) => onArgs({ metrics })}
      />
      {(!oneRow || by.length > 0) && (
        <Names
          label="Broken down by"
          adding="Add a column"
          value={by}
          choices={[...new Set([...catalog.groupsOf(metrics), ...columns.map(({ name }) => name)])]}
          onValue={(by) => onArgs({ by })}
        />
      )}
      <div class="fields">
        {!args.period && (
          <SelectField
            label="Covers"
            value={all_time ? "all" : "report"}
            options={{ report: "Report period", all: "All time" }}
            onValue={(days) => onAllTime(days === "all")}
          />
        )}
        {(!oneRow || every) && (
          <SelectField<Grain | "none">
            label="A row for every"
            value={every ?? "none"}
            options={{ none: "Not over time", ...Object.fromEntries(everyOne) }}
            onValue={(grain) => onArgs({ every: grain === "none" ? undefined : grain })}
          />
        )}
        <SelectField
          label="Compare with"
          value={compare ?? "none"}
          options={COMPARISONS}
          onValue={(other) => onArgs({ compare: other === "none" ? undefined : other })}
        />
      </div>
      <FilterFields filters={where} columns={columns} onValue={(where) => onArgs({ where })} />
      {!oneRow && (
        <CheckField label="Compute its total" value={total} onValue={(total) => onArgs({ total })} />
      )}
    </>
  );
}

interface NamesProps {
  label: string;
  adding: string;
  value: string[];
  choices: string[];
  onValue: (names: string[]) => void;
}

/** Some names in order, each of which can be removed, and a list of the others. */
function Names({ label, adding, value, choices, onValue }: NamesProps) {
  return (
    <fieldset class="names">
      <legend>{label}</legend>
      <div class="row">
        {value.map((name) => (
          <button
            key={name}
            type="button"
            class="button small"
            aria-label={`Remove ${name}`}
            onClick={() => onValue(value.filter((other) => other !== name))}
          >
            <span class="truncate">{spoken(name)}</span> <Icon name="close" size={12} />
          </button>
        ))}
        <select
          aria-label={adding}
          value=""
          onChange={({ currentTarget }) => onValue([...value, currentTarget.value])}
        >
          <option value="">{adding}…</option>
          {choices
            .filter((name) => !value.includes(name))
            .map((name) => (
              <option key={name} value={name}>
                {spoken(name)}
              </option>
            ))}
        </select>
      </div>
    </fieldset>
  );
}
