import type { Environment, NewRun, Recipe, Review } from "../../connector/protocol.gen";
import { environmentOf } from "../../connector/sources";
import { KeyField } from "../../ui/DestinationFields";
import { type FieldProps, TextField } from "../../ui/fields";
import { spoken } from "../../values/words";
import { PeriodFields } from "../PeriodFields";

interface Props extends Omit<FieldProps<NewRun>, "label"> {
  recipe: Recipe;
  review?: Review;
  environments: Environment[];
}

/** The recipe's tenant keys, with those that have been changed. */
export function keysOf(recipe: Recipe, choices: NewRun): { key: string; keys: Record<string, string> } {
  const others = (recipe.environments ?? []).map(({ environment, key = "" }) => [environment, key]);
  return { key: choices.key ?? recipe.key ?? "", keys: { ...Object.fromEntries(others), ...choices.keys } };
}

/** A run's tenants, period and values. The value holds only what differs from the recipe. */
export function ChoiceFields({ recipe, review, environments, value: choices, onValue }: Props) {
  const { period = recipe.period, values = {} } = choices;
  const { key, keys } = keysOf(recipe, choices);
  const choose = (change: NewRun) => onValue({ ...choices, ...change });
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
          onValue={(period) => choose({ period })}
        />
      )}
      {recipe.parameters?.map(({ name, type, value }) => (
        <TextField
          key={name}
          label={spoken(name)}
          date={type === "date"}
          value={Object.hasOwn(values, name) ? (values[name] ?? "") : value}
          onValue={(text) => choose({ values: { ...values, [name]: text } })}
        />
      ))}
    </>
  );
}
