import { useSignal } from "@preact/signals";
import type { Column } from "../../connector/catalog";
import type { Filter } from "../../connector/protocol.gen";
import { Button, IconButton } from "../../ui/Button";
import { SelectField, TextField } from "../../ui/fields";
import { takesList, takesValue, valueFrom, valueText } from "./filters";

const TESTS = {
  "=": "is",
  "!=": "is not",
  in: "is one of",
  "not in": "is none of",
  "<": "is below",
  "<=": "is at most",
  ">": "is above",
  ">=": "is at least",
  like: "is like",
  ilike: "is like, in any case",
  "not like": "is not like",
  "is null": "is empty",
  "is not null": "is not empty",
};

interface Props {
  filters: Filter[];
  columns: Column[];
  onValue: (filters: Filter[]) => void;
}

/** A measure's conditions, which must all hold. */
export function FilterFields({ filters, columns, onValue }: Props) {
  return (
    <>
      {filters.map((filter, at) => (
        <div class="fields part">
          {filter.param ? (
            <p class="caption">Its {filter.column} is the one that the reader chooses.</p>
          ) : (
            <Condition
              filter={filter}
              columns={columns}
              onValue={(changed) => onValue(filters.with(at, changed))}
            />
          )}
          <IconButton
            icon="close"
            label="Remove condition"
            onClick={() => onValue(filters.toSpliced(at, 1))}
          />
        </div>
      ))}
      <div class="row">
        <Button
          look="small"
          icon="plus"
          disabled={columns.length === 0}
          onClick={() => onValue([...filters, { column: columns[0]?.name ?? "", op: "=", value: "" }])}
        >
          Add condition
        </Button>
      </div>
    </>
  );
}

function Condition({
  filter,
  columns,
  onValue,
}: {
  filter: Filter;
  columns: Column[];
  onValue: (filter: Filter) => void;
}) {
  const { column, op = "=" } = filter;
  // What was typed stays as it is, such as "1." on its way to 1.5, for as long as it gives this value.
  const typed = useSignal<{ text: string; value: Filter["value"] }>();
  const text = typed.value && typed.value.value === filter.value ? typed.value.text : valueText(filter);
  const set = (change: { column?: string; op?: string; text?: string }) => {
    const next = { column, op, text, ...change };
    const value = valueFrom(next.text, next.op, columns.find(({ name }) => name === next.column)?.type);
    typed.value = change.op ? undefined : { text: next.text, value };
    onValue({ column: next.column, op: next.op, value });
  };
  const names = Object.fromEntries([column, ...columns.map(({ name }) => name)].map((name) => [name, name]));
  return (
    <>
      <SelectField label="Only where" value={column} options={names} onValue={(column) => set({ column })} />
      <SelectField<string>
        label="Test"
        value={op}
        options={op in TESTS ? TESTS : { ...TESTS, [op]: op }}
        onValue={(op) => set({ op })}
      />
      {takesList(op) ? (
        <label class="field">
          Values, one on each line
          <textarea
            required
            value={text}
            onInput={({ currentTarget }) => set({ text: currentTarget.value })}
          />
        </label>
      ) : (
        takesValue(op) && <TextField label="Value" value={text} onValue={(text) => set({ text })} />
      )}
    </>
  );
}
