import type { Environment, Parameter, ParameterChoices, Recipe } from "../../connector/protocol.gen";
import { defaultKey } from "../../connector/tenant";
import { Button, IconButton } from "../../ui/Button";
import { EnvironmentField, KeyField, OtherSources } from "../../ui/DestinationFields";
import { CheckField, SelectField, TextField } from "../../ui/fields";
import type { Desk } from "./desk";
import { pageFiltersOf } from "./page-filters";
import { withoutParameter, withSettings } from "./recipe-state";

interface Props {
  desk: Desk;
  environments: Environment[];
  keyWithheld?: boolean;
}

/** Where a recipe runs, and the parameters that its SQL and snippets read. */
export function Settings({ desk: { editing, recipe, update }, environments, keyWithheld }: Props) {
  const { environment, key = "", environments: others = [], parameters = [] } = recipe;
  const set = (change: Partial<Recipe>, moved?: { from: string; to: string }) =>
    update(withSettings(editing, change, moved));
  const named = (wanted: string) => environments.find(({ name }) => name === wanted);
  return (
    <>
      <div class="fields">
        <EnvironmentField
          environments={environments.filter(
            ({ name }) => !others.some((other) => other.environment === name),
          )}
          value={environment}
          onValue={(to) => set({ environment: to, key: defaultKey(named(to)) }, { from: environment, to })}
        />
        <KeyField
          environment={named(environment)}
          value={key}
          onValue={(key) => set({ key })}
          hint={
            keyWithheld ? "It has one that this browser may not use. Leave this empty to keep it." : undefined
          }
        />
      </div>
      <OtherSources
        environments={environments.filter(({ name }) => name !== environment)}
        value={others}
        onValue={(environments, moved) => set({ environments }, moved)}
      />
      {parameters.map(
        (parameter, at) =>
          !pageFiltersOf(recipe).includes(parameter) && (
            <fieldset key={at} class="fields part" aria-label={`Parameter ${at + 1}`}>
              <ParameterFields
                parameter={parameter}
                onChange={(part) => set({ parameters: parameters.with(at, { ...parameter, ...part }) })}
              />
              <IconButton
                icon="trash"
                label="Remove parameter"
                onClick={() => update(withoutParameter(editing, parameter))}
              />
            </fieldset>
          ),
      )}
      <div class="row">
        <Button
          look="small"
          icon="plus"
          onClick={() => set({ parameters: [...parameters, { name: "", type: "text", value: "" }] })}
        >
          Add parameter
        </Button>
        <span class="caption">
          Each run can change it. Read it as <code>:name</code>, <code>params.name</code> or{" "}
          <code>{"{{params.name}}"}</code>.
        </span>
      </div>
    </>
  );
}

const WAYS: Record<string, ParameterChoices | undefined> = { list: { values: [] }, query: { sql: "" } };

function ParameterFields({
  parameter,
  onChange,
}: {
  parameter: Parameter;
  onChange: (part: Partial<Parameter>) => void;
}) {
  const { name, type, value, optional = false, choices } = parameter;
  const way = !choices ? "none" : choices.values ? "list" : "query";
  const choicesIn = (text: string) =>
    way === "list"
      ? { values: text.split("\n").flatMap((line) => line.trim() || []) }
      : { sql: text, environment: choices?.environment };
  return (
    <>
      <TextField label="Parameter" value={name} onValue={(name) => onChange({ name })} />
      <SelectField
        label="Type"
        value={type}
        options={{ text: "Text", number: "Number", date: "Date" }}
        onValue={(type) => onChange({ type })}
      />
      <TextField
        label="Value"
        date={type === "date"}
        value={value}
        onValue={(value) => onChange({ value })}
      />
      <SelectField
        label="Choices"
        value={way}
        options={{ none: "None", list: "A list", query: "From a query" }}
        onValue={(way) => onChange({ choices: WAYS[way] })}
      />
      {choices && (
        <textarea
          key={way}
          aria-label={way === "list" ? "One on each line" : "A query of one column"}
          defaultValue={choices.values?.join("\n") ?? choices.sql}
          onInput={({ currentTarget }) => onChange({ choices: choicesIn(currentTarget.value) })}
        />
      )}
      <CheckField
        label="May be left as All"
        value={optional}
        onValue={(optional) => onChange({ optional })}
      />
    </>
  );
}
