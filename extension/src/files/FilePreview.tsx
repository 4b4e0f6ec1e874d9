import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { ReadFileArgs } from "../connector/protocol.gen";
import { withURL } from "../offscreen/files";
import { Button } from "../ui/Button";
import { boundTo, CheckField, TextField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { useTask } from "../ui/task";
import { counted, formatCount } from "../values/words";
import { Columns } from "./Columns";
import { datasetNameOf } from "./names";
import { unsettled } from "./parse/questions";
import type { Choices, Preview } from "./parse/reader";
import { Questions } from "./Questions";
import { ReadingOptions } from "./ReadingOptions";
import { usePreview } from "./usePreview";
import "./files.css";

interface Props {
  file: File;
  datasetBytes: number;
  /** The step that a replay needs the file for. */
  earlier?: ReadFileArgs;
  /** The datasets that there are already. */
  taken?: readonly string[];
  /** `url` leads to the rows until this resolves. */
  onRead: (args: ReadFileArgs, url: string) => Promise<void>;
  /** What else the user may do. */
  children?: ComponentChildren;
}

/** How a file will be read, for the user to change and confirm. */
export function FilePreview({ file, datasetBytes, earlier, taken, onRead, children }: Props) {
  const dataset = useSignal(earlier?.dataset ?? datasetNameOf(file.name));
  const choices = useSignal<Choices>({});
  const { value: preview = {}, error, loading } = usePreview(file, choices.value, datasetBytes, earlier);
  const { table, ready } = preview;
  const { columns = {}, keep_totals = table?.choices.keep_totals } = choices.value;
  const task = useTask();
  const problem = error ?? preview.problem ?? task.error;

  function choose(next: Choices) {
    choices.value = next;
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!ready || loading) return;
    const args = { dataset: dataset.value.trim(), file: file.name, ...ready.args };
    void task.run(() => withURL(ready.stream, (url) => onRead(args, url)));
  }

  return (
    <form class="file-preview" aria-busy={loading} onSubmit={submit}>
      <div class="file-reading">
        <div class="file-source">
          {!earlier && preview.format && (
            <TextField required label="Name" {...boundTo(dataset)}>
              {taken?.includes(dataset.value) && "It replaces the dataset of this name."}
            </TextField>
          )}
          <ReadingOptions preview={preview} choices={choices.value} onChoices={choose} />
        </div>
        <Questions
          questions={table?.questions ?? []}
          choices={choices.value}
          onChoice={(choice) => choose({ ...choices.value, ...choice })}
        />
        {table?.foot[0] && (
          <Notice tone="warning">
            {table.foot.map(({ number, text }) => (
              <p key={number}>
                Row {formatCount(number)} looks like a total or a remark: {text}
              </p>
            ))}
            <CheckField
              label={`Leave ${table.foot.length === 1 ? "it" : "them"} out, so that nothing is summed twice`}
              value={!keep_totals}
              onValue={(leave) => choose({ ...choices.value, keep_totals: !leave })}
            />
          </Notice>
        )}
        {table?.cautions.map((caution) => (
          <Notice key={caution} tone="warning">
            {caution}
          </Notice>
        ))}
        {table && (
          <Columns
            table={table}
            chosen={columns}
            onChoice={(name, choice) => choose({ ...choices.value, columns: { ...columns, [name]: choice } })}
          />
        )}
      </div>
      {problem && (
        <Notice tone="danger">
          <p>{problem}</p>
        </Notice>
      )}
      {table && !problem && (
        <p class="caption file-sent">
          Sent to the model even when sealed: the names of the file{preview.sheet && ", its sheet"} and its
          columns, <strong>{table.columns.map(({ name }) => name).join(", ")}</strong>
        </p>
      )}
      <p class="caption" role="status">
        {loading ? "Reading…" : statusOf(preview)}
      </p>
      <div class="row">
        <Button look="primary" type="submit" disabled={!ready || loading || task.busy}>
          {earlier ? "Use this file" : "Attach"}
        </Button>
        {children}
      </div>
    </form>
  );
}

function statusOf({ table, header = 0, headerRows = 1, problem }: Preview): string {
  if (!table || problem) return "";
  const [open, ...more] = unsettled(table);
  if (open) return `Settle “${open.label}”${more.length > 0 ? ` and ${more.length} more` : ""} first.`;
  const skipped = header - headerRows;
  const above =
    skipped > 0 ? `, without the ${skipped === 1 ? "row" : counted(skipped, "row")} above the header` : "";
  return `${counted(table.rows, "row")}${above}. They are read in this browser. The model is told their columns and count and, unless sealed, up to five rows.`;
}
