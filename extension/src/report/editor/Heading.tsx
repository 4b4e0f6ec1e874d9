import type { Parameter } from "../../connector/protocol.gen";
import { Button, IconButton } from "../../ui/Button";
import { PeriodFields } from "../PeriodFields";
import { DropDown } from "../page/ChoiceFields";
import type { Desk } from "./desk";
import { beyond, pageFiltersOf } from "./page-filters";
import { withoutParameter, withSettings } from "./recipe-state";

interface Props {
  desk: Desk;
  /** Whether some step reads the period. With none, there is nothing for one to move. */
  usesPeriod?: boolean;
  onRun: () => void;
}

/** The title, and the period and filters that the report will open with. */
export function Heading({ desk, usesPeriod, onRun }: Props) {
  const { editing, recipe, preview, sheet, update } = desk;
  const { title, environment, period, parameters = [] } = recipe;
  const filters = pageFiltersOf(recipe);
  const lacksFile = preview.doc?.steps.some(({ args, outcome }) => args.file && outcome !== "ok");

  function field(filter: Parameter) {
    const { name, label = name, value } = filter;
    const choices = preview.trial?.filters?.find((other) => other.name === name)?.choices;
    const start = (value: string) => parameters.map((one) => (one === filter ? { ...one, value } : one));
    return (
      <div key={name} class="page-filter">
        <DropDown
          optional
          label={label}
          value={value}
          choices={choices}
          onValue={(chosen) => update(withSettings(editing, { parameters: start(chosen) }))}
        />
        <IconButton
          look="quiet small"
          icon="close"
          label="Remove filter"
          aria-description={label}
          onClick={() => update(withoutParameter(editing, filter))}
        />
      </div>
    );
  }

  return (
    <>
      <input
        class="report-title"
        aria-label="Report title"
        placeholder="Report title"
        value={title}
        onInput={({ currentTarget }) => update(withSettings(editing, { title: currentTarget.value }))}
      />
      <div class="fields page-fields">
        {(usesPeriod ?? period) && (
          <PeriodFields
            calendar={desk.catalogs.get(environment)?.calendar}
            optional="No period"
            value={period}
            onValue={(period) => update(withSettings(editing, { period }))}
          />
        )}
        {filters.map(field)}
        <div class="row">
          <Button
            look="quiet"
            icon="database"
            aria-expanded={sheet.value === "settings"}
            onClick={() => {
              sheet.value = "settings";
            }}
          >
            Settings · {environment}
          </Button>
          {recipe.blocks.some(({ step }) => step) && (
            <Button look="quiet" icon={preview.busy ? "spinner" : "refresh"} onClick={onRun}>
              {lacksFile ? "Choose its file" : "Refresh"}
            </Button>
          )}
        </div>
      </div>
      {filters.map(({ name, label = name }) => {
        const titles = beyond(recipe, name).map((title) => `“${title}”`);
        return (
          titles.length > 0 && (
            <p key={name} class="caption" role="status">
              {label} does not apply to {new Intl.ListFormat("en-GB").format(titles)}. It applies to a metric
              whose table has that column, and to SQL that reads <code>:{name}</code>.
            </p>
          )
        );
      })}
    </>
  );
}
