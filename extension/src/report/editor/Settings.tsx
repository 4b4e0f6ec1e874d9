import type { Environment, Parameter, Recipe } from "../../connector/protocol.gen";
import { Button, IconButton } from "../../ui/Button";
import { EnvironmentField, KeyField, OtherSources } from "../../ui/DestinationFields";
import { SelectField, TextField } from "../../ui/fields";
import { PeriodFields } from "../PeriodFields";

interface Props {
  recipe: Recipe;
  environments: Environment[];
  /** Whether some step reads the period. With none, there is nothing for one to move. */
  usesPeriod: boolean;
  keyWithheld?: boolean;
  onChange: (change: Partial<Recipe>, moved?: { from: string; to: string }) => void;
}

/** A recipe's title, and what its runs start with. */
export function Settings({ recipe, environments, usesPeriod, keyWithheld, onChange }: Props) {
  const { title, environment, key = "", environments: others = [], period, parameters = [] } = recipe;
  const setParameters = (parameters: Parameter[]) => onChange({ parameters });
  return (
    <section class="card stack" aria-label="Settings">
      <TextField required label="Report title" value={title} onValue={(title) => onChange({ title })} />
      <div class="fields">
        <EnvironmentField
          environments={environments.filter(
            ({ name }) => !others.some((other) => other.environment === name),
          )}
          value={environment}
          onValue={(to) => onChange({ environment: to, key: "" }, { from: environment, to })}
        />
        <KeyField
          environment={environments.find(({ name }) => name === environment)}
          value={key}
          onValue={(key) => onChange({ key })}
          hint={
            keyWithheld ? "It has one that this browser may not use. Leave this empty to keep it." : undefined
          }
        />
        {usesPeriod && (
          <PeriodFields
            calendar={environments.find(({ name }) => name === environment)?.calendar}
            optional="No period"
            value={period}
            onValue={(period) => onChange({ period })}
          />
        )}
      </div>

      <OtherSources
        environments={environments.filter(({ name }) => name !== environment)}
        value={others}
        onValue={(environments, moved) => onChange({ environments }, moved)}
      />
      <p class="caption">
        {usesPeriod ? "A query reads the period" : "To give it a period, have a query read one"} as{" "}
        <code>:from</code> (its first day), <code>:to</code> (its last) and <code>:until</code> (the day
        after). For timestamps, write <code>{"at >= :from AND at < :until"}</code>. The period before it is{" "}
        <code>:previous_from</code>, <code>:previous_to</code> and <code>:previous_until</code>, and its
        length <code>:days</code>. A calculation reads the same names, as in <code>params.from</code>. Text
        reads <code>{"{{period}}"}</code> and <code>{"{{previous_period}}"}</code>.
      </p>
      {parameters.map((parameter, at) => {
        const change = (part: Partial<Parameter>) =>
          setParameters(parameters.with(at, { ...parameter, ...part }));
        return (
          <fieldset key={at} class="fields" aria-label={`Parameter ${at + 1}`}>
            <TextField
              required
              label="Parameter"
              value={parameter.name}
              onValue={(name) => change({ name })}
            />
            <SelectField
              label="Type"
              value={parameter.type}
              options={{ text: "Text", number: "Number", date: "Date" }}
              onValue={(type) => change({ type })}
            />
            <TextField
              label="Value"
              date={parameter.type === "date"}
              value={parameter.value}
              onValue={(value) => change({ value })}
            />
            <IconButton
              icon="trash"
              label="Remove parameter"
              onClick={() => setParameters(parameters.toSpliced(at, 1))}
            />
          </fieldset>
        );
      })}
      <div class="row">
        <Button
          look="small"
          icon="plus"
          onClick={() => setParameters([...parameters, { name: "", type: "text", value: "" }])}
        >
          Add parameter
        </Button>
        <span class="caption">
          Each run can change it. Read it as <code>:name</code>, <code>params.name</code> or{" "}
          <code>{"{{params.name}}"}</code>.
        </span>
      </div>
    </section>
  );
}
