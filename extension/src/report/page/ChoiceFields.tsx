import { useId } from "preact/hooks";
import type { Environment, NewRun, Recipe, Review, RunFilter } from "../../connector/protocol.gen";
import { environmentOf } from "../../connector/sources";
import { KeyField } from "../../ui/DestinationFields";
import { type FieldProps, TextField } from "../../ui/fields";
import { spoken } from "../../values/words";
import { PeriodFields } from "../PeriodFields";

interface Props extends Omit<FieldProps<NewRun>, "label"> {
  recipe: Recipe;
  review?: Review;
  environments: Environment[];
  /** Has the choices that come from a query. */
  filters?: RunFilter[];
  /** Follows `onValue` when something whole was picked from a drop-down. */
  onPick?: () => void;
}

/** The recipe's tenant keys, with those that have been changed. */
export function keysOf(recipe: Recipe, choices: NewRun): { key: string; keys: Record<string, string> } {
  const others = (recipe.environments ?? []).map(({ environment, key = "" }) => [environment, key]);
  return { key: choices.key ?? recipe.key ?? "", keys: { ...Object.fromEntries(others), ...choices.keys } };
}

/** A run's tenants, period and values. The value holds only what differs from the recipe. */
export function ChoiceFields(props: Props) {
  const { recipe, review, environments, filters, value: choices, onValue, onPick } = props;
  const { period = recipe.period, values = {} } = choices;
  const { key, keys } = keysOf(recipe, choices);
  function choose(change: NewRun, picked = false) {
    onValue({ ...choices, ...change });
    if (picked) onPick?.();
  }
  return (
    <>
      <KeyField
        environment={environmentOf(environments, recipe)}
        value={key}
        onValue={(key) => choose({ key })}
      />
      {recipe.environments?.map((source) => (
        <KeyField
          key={source.environment}
          label={`Tenant key for ${source.environment}`}
          environment={environmentOf(environments, source)}
          value={keys[source.environment] ?? ""}
          onValue={(key) => choose({ keys: { ...keys, [source.environment]: key } })}
        />
      ))}
      {period && review?.uses_period && (
        <PeriodFields
          calendar={environmentOf(environments, recipe)?.calendar}
          value={period}
          onValue={(period) => choose({ period }, period?.name !== "custom")}
        />
      )}
      {recipe.parameters?.map(({ name, type, label, value, optional, choices: written }) => {
        const offered = filters?.find((filter) => filter.name === name)?.choices ?? written?.values;
        const field = {
          label: label || spoken(name),
          value: Object.hasOwn(values, name) ? (values[name] ?? "") : value,
          onValue: (text: string) => choose({ values: { ...values, [name]: text } }, Boolean(written)),
        };
        return written ? (
          <DropDown key={name} {...field} choices={offered} optional={optional} />
        ) : (
          <TextField
            key={name}
            {...field}
            date={type === "date"}
            placeholder={optional ? "All" : undefined}
          />
        );
      })}
    </>
  );
}

/** A list in its own order. It shows a value that is not among the choices, or whose choices have yet to come, as it is. */
export function DropDown(props: FieldProps<string> & { choices?: string[]; optional?: boolean }) {
  const { label, value, onValue, choices = [], optional } = props;
  const id = useId();
  const offered = optional ? ["", ...choices] : choices;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={({ currentTarget }) => onValue(currentTarget.value)}>
        {!offered.includes(value) && (
          <option value={value} disabled>
            {value || "Choose…"}
          </option>
        )}
        {offered.map((choice) => (
          <option key={choice} value={choice}>
            {choice || "All"}
          </option>
        ))}
      </select>
    </div>
  );
}
