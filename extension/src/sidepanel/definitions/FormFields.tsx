import { useId } from "preact/hooks";
import type { Definition } from "../../connector/protocol.gen";
import { Code } from "../../ui/Code";
import { CodeField } from "../../ui/CodeEditor";
import { Schema } from "../../ui/code/schema";
import { approvedTables } from "../../ui/code/schemas";
import { type FieldProps, SelectField, TextField } from "../../ui/fields";
import type { Fields, Form } from "./form";
import { approvedAs } from "./listing";

const metricKinds = { metric: "A metric that adds up a table", ratio: "A ratio of two metrics" };
const tableKind = { table: "A table of the rows that count" };
const formats = ["money", "number:0", "number:2", "percent", "duration"];

interface Props {
  form: Form;
  onChange: (change: Partial<Form>) => void;
  all: Definition[];
  /** The columns that its last trial gave. */
  tried?: string[];
  /** The database's own tables. */
  schema?: Schema;
}

export function FormFields({ form, onChange, all, tried, schema }: Props) {
  const { kind, revises, query } = form;
  const field = (name: keyof Fields) => ({
    value: form[name],
    onValue: (value: string) => onChange({ [name]: value }),
  });
  const choice = (name: keyof Fields, among: "table" | "metric") => {
    const names = all.flatMap((one) => (one[among] && one.name !== form.name && one.name) || []);
    const listed = [form[name], ...names].sort();
    return { ...field(name), options: Object.fromEntries(listed.map((one) => [one, one || "Choose…"])) };
  };
  const columns = approvedAs(form.table, all)?.table?.header?.columns;

  return (
    <>
      {!(revises && kind === "table") && (
        <SelectField
          label="Kind"
          value={kind}
          onValue={(kind) => onChange({ kind })}
          options={revises ? metricKinds : { ...tableKind, ...metricKinds }}
        />
      )}
      {!revises && (
        <TextField label="Name" required {...field("name")}>
          Small letters and underscores, as in {kind === "table" ? "paid_orders" : "order_count"}.
        </TextField>
      )}
      <AreaField label="About" {...field("text")} hint="What it counts and leaves out, in a sentence." />
      {query && kind !== "table" && (
        <div class="field">
          The query that you started from
          <Code language="sql" text={query} />
          <small>A metric reads all of its table. Put any condition in the table, or in a CASE.</small>
        </div>
      )}
      {kind === "table" ? (
        <>
          <CodeField
            label="SQL"
            language="sql"
            schema={schema}
            {...field("sql")}
            hint="One SELECT over all time. Whoever uses it gives the period."
          />
          <div class="definition-fields">
            <TextField label="Key" suggestions={tried} {...field("rowKey")}>
              The columns that tell its rows apart, with commas between.
            </TextField>
            <TextField label="Time" suggestions={tried} {...field("time")}>
              The column that puts a row in a period.
            </TextField>
            <TextField label="Replaces" {...field("replaces")}>
              The real tables that nobody should read directly.
            </TextField>
          </div>
        </>
      ) : (
        <>
          {kind === "ratio" ? (
            <div class="definition-fields">
              <SelectField label="Numerator" {...choice("numerator", "metric")} />
              <SelectField label="Denominator" {...choice("denominator", "metric")} />
            </div>
          ) : (
            <>
              <SelectField label="Table" {...choice("table", "table")} />
              <CodeField
                label="Value"
                language="sql"
                schema={
                  new Schema({
                    engine: schema?.engine ?? "",
                    tables: approvedTables(all).filter(({ name }) => name === form.table),
                  })
                }
                {...field("value")}
                hint={`One aggregate, such as sum(total).${columns ? ` The columns are ${columns.join(", ")}.` : ""}`}
              />
            </>
          )}
          <div class="definition-fields">
            <TextField label="Format" suggestions={formats} {...field("format")}>
              Such as money, money:EUR, percent or number:2.
            </TextField>
            <TextField label="Per" suggestions={columns} {...field("per")}>
              Columns that it is never summed across, such as a currency.
            </TextField>
          </div>
        </>
      )}
    </>
  );
}

type AreaProps = FieldProps<string> & { hint: string; autofocus?: boolean; maxLength?: number };

export function AreaField({ label, value, onValue, hint, ...rest }: AreaProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        {...rest}
        id={id}
        aria-describedby={`${id}-hint`}
        value={value}
        onInput={({ currentTarget }) => onValue(currentTarget.value)}
      />
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}
