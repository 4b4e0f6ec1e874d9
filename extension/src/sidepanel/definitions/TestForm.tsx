import { useSignal } from "@preact/signals";
import type { TestQuestion } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Code } from "../../ui/Code";
import { CodeField } from "../../ui/CodeEditor";
import { useSQLNames } from "../../ui/code/schemas";
import { SelectField, TextField } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import type { Context, TestDraft } from "./context";
import { AreaField } from "./FormFields";
import { Heading } from "./Heading";

export function TestForm({ draft, context }: { draft: TestDraft; context: Context }) {
  const { connector } = context.panel;
  const { answered, ...first } = draft;
  const test = useSignal(first);
  const kind = useSignal(first.measure ? "measure" : "sql");
  const task = useTask();
  const schema = useSQLNames(connector, { environment: first.environment, key: first.key });
  const field = (name: keyof TestQuestion) => ({
    value: test.value[name] ?? "",
    onValue(value: string) {
      test.value = { ...test.value, [name]: value };
    },
  });
  const save = () =>
    context.change(async () => {
      const unused = kind.value === "sql" ? { measure: "" } : { sql: "", period: "" };
      await connector.request("POST", "/v1/test-questions", { ...test.value, ...unused });
      context.editTest();
      return { text: "The test question is saved. Whoever runs the connector can ask it with reckon eval." };
    });

  return (
    <div class="stack">
      <Heading>{first.id ? "Edit the test question" : "New test question"}</Heading>
      <AreaField label="Question" {...field("question")} hint="It is asked alone, so it must say all." />
      {context.environment?.catalog && <TextField label="Tenant" {...field("key")} />}
      <SelectField
        label="The right answer comes from"
        value={kind.value}
        onValue={(value) => {
          kind.value = value;
        }}
        options={{ sql: "SQL", measure: "A measure" }}
      />
      {kind.value === "measure" ? (
        <TextField label="Measure" {...field("measure")}>
          What follows /measure, as in revenue by region in last_month.
        </TextField>
      ) : (
        <>
          {answered && (
            <div class="field">
              The SQL that the answer used
              <Code language="sql" text={answered} />
              <div class="row">
                <Button look="small" icon="copy" onClick={() => field("sql").onValue(answered)}>
                  Start from this
                </Button>
              </div>
            </div>
          )}
          <CodeField
            label="Right SQL"
            language="sql"
            schema={schema}
            {...field("sql")}
            hint="Select only what the answer must show. reckon eval sends the model neither this nor its result."
          />
          <TextField label="Period" {...field("period")}>
            Such as last_month, if the SQL reads :from and :until.
          </TextField>
        </>
      )}
      <div class="definition-actions stack">
        {task.error && <Notice tone="danger">{task.error}</Notice>}
        <div class="row">
          <Button look="primary" aria-disabled={task.busy} onClick={() => task.run(save)}>
            Save
          </Button>
          <span class="definition-gap" />
          <Button look="quiet small" onClick={() => context.editTest()}>
            Cancel
          </Button>
        </div>
      </div>
    </div>
  );
}
