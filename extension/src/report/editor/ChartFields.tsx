import type { Args, ChartType } from "../../connector/protocol.gen";
import { SelectField, TextField } from "../../ui/fields";

const TYPES: Record<ChartType, string> = {
  bar: "Bar",
  stacked_bar: "Stacked bar",
  line: "Line",
  area: "Area",
  scatter: "Scatter",
  pie: "Pie",
  histogram: "Histogram",
  heatmap: "Heatmap",
  funnel: "Funnel",
  waterfall: "Waterfall",
};

const FORMATS = ["money", "percent", "percent:0", "change", "number", "number:2", "duration"];

export function ChartFields({ args, onChange }: { args: Args; onChange: (change: Args) => void }) {
  const text = (label: string, name: "x" | "series" | "format" | "y2_format", suggestions?: string[]) => (
    <TextField
      label={label}
      value={args[name] ?? ""}
      suggestions={suggestions}
      onValue={(value) => onChange({ [name]: value })}
    />
  );
  const list = (label: string, name: "y" | "y2") => (
    <label class="field">
      {label}
      <input
        defaultValue={args[name]?.join(", ")}
        onInput={({ currentTarget }) => {
          const names = currentTarget.value.split(",").map((name) => name.trim());
          onChange({ [name]: names.filter(Boolean) });
        }}
      />
    </label>
  );
  return (
    <>
      <div class="fields">
        <SelectField<ChartType>
          label="Type"
          value={args.type ?? "bar"}
          options={TYPES}
          onValue={(type) => onChange({ type })}
        />
        {text("X", "x")}
        {list("Y, with commas between", "y")}
        {text("Series", "series")}
      </div>

      <div class="fields">
        {text("Format", "format", FORMATS)}
        {list("Lines on a second axis", "y2")}
        {text("Their format", "y2_format", FORMATS)}
      </div>
    </>
  );
}
