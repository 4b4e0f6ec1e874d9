import { FORMATS } from "../../answer/ChartFields";
import { type Args, MaxSubrows, type Pivot, type TableColumn } from "../../connector/protocol.gen";
import { Button, IconButton } from "../../ui/Button";
import { CheckField, SelectField, TextField } from "../../ui/fields";

const TOTALS = { none: "None", sum: "Sum", mean: "Mean" };
const PIVOT_FIELDS: [Exclude<keyof Pivot, "subrows">, string][] = [
  ["rows", "Down the side"],
  ["columns", "Across the top"],
  ["value", "In the cells"],
];

interface Props {
  args: Args;
  /** The columns of its dataset, where those are known. */
  names?: string[];
  cards: boolean;
  onChange: (change: Args) => void;
}

/** The columns of a table, or of some cards. */
export function ColumnFields({ args: { columns = [], pivot }, names, cards, onChange }: Props) {
  return (
    <>
      {columns.map((column, at) => {
        const set = (change: Partial<TableColumn>) =>
          onChange({ columns: columns.with(at, { ...column, ...change }) });
        return (
          <div class="fields part">
            <TextField
              suggestions={names}
              label="Column"
              value={column.column}
              onValue={(column) => set({ column })}
            />
            <TextField label="Label" value={column.label ?? ""} onValue={(label) => set({ label })} />
            <TextField
              suggestions={FORMATS}
              label="Format"
              value={column.format ?? ""}
              onValue={(format) => set({ format })}
            />
            {cards ? (
              <SelectField
                label="Better when"
                value={column.better ?? "none"}
                options={{ none: "Neither", higher: "Higher", lower: "Lower" }}
                onValue={(better) => set({ better: better === "none" ? undefined : better })}
              />
            ) : (
              <SelectField
                label="Total"
                value={column.total ?? "none"}
                options={TOTALS}
                onValue={(total) => set({ total: total === "none" ? undefined : total })}
              />
            )}
            <IconButton
              icon="close"
              label="Remove column"
              onClick={() => onChange({ columns: columns.toSpliced(at, 1) })}
            />
          </div>
        );
      })}
      <div class="row">
        <Button look="small" icon="plus" onClick={() => onChange({ columns: [...columns, { column: "" }] })}>
          Add column
        </Button>
        {!cards && (
          <CheckField
            label="Pivot"
            value={Boolean(pivot)}
            onValue={(on) => onChange({ pivot: on ? { rows: "", columns: "", value: "" } : undefined })}
          />
        )}
        {columns.length === 0 && !pivot && (
          <span class="caption">With none named, every column is shown.</span>
        )}
      </div>
      {pivot && (
        <div class="fields">
          {PIVOT_FIELDS.map(([name, label]) => (
            <TextField
              suggestions={names}
              label={label}
              value={pivot[name]}
              onValue={(value) => onChange({ pivot: { ...pivot, [name]: value } })}
            />
          ))}
          {[...(pivot.subrows ?? []), ""].slice(0, MaxSubrows).map((name, at, all) => (
            <TextField
              label="Then by"
              value={name}
              onValue={(value) =>
                onChange({ pivot: { ...pivot, subrows: all.with(at, value).filter(Boolean) } })
              }
            />
          ))}
        </div>
      )}
    </>
  );
}
