import type { Args, ChartType } from "../connector/protocol.gen";
import { CheckField, SelectField, TextField } from "../ui/fields";
import "./chart-card.css";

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

export const FORMATS = ["money", "percent", "percent:0", "change", "number", "number:2", "duration"];

const hasSecondAxis = (type: ChartType) => ["bar", "stacked_bar", "line", "area"].includes(type);
const hasSeries = (type: ChartType) => !["pie", "funnel", "waterfall"].includes(type);

interface Props {
  args: Args;
  /** The dataset's, to choose from. Until they are known, names are typed. */
  columns?: string[];
  onChange: (change: Args) => void;
}

/** The arguments of a render_chart step, for a chart in the panel and for one in a report's editor. */
export function ChartFields({ args, columns, onChange }: Props) {
  const { type = "bar" } = args;
  const text = (label: string, name: "x" | "series" | "format" | "y2_format", suggestions?: string[]) => (
    <TextField
      label={label}
      value={args[name] ?? ""}
      suggestions={suggestions}
      onValue={(value) => onChange({ [name]: value })}
    />
  );
  const one = (label: string, name: "x" | "series") =>
    columns ? (
      <SelectField
        label={label}
        value={args[name] ?? ""}
        options={Object.fromEntries([
          ...(name === "series" ? [["", "None"]] : []),
          ...columns.map((column) => [column, column]),
        ])}
        onValue={(value) => onChange({ [name]: value })}
      />
    ) : (
      text(label, name)
    );
  const several = (label: string, name: "y" | "y2") => {
    const chosen = args[name] ?? [];
    const set = (names: string[]) =>
      onChange({ [name]: names, ...(name === "y2" && names.length === 0 && { y2_format: undefined }) });
    return columns ? (
      <fieldset class="chart-columns">
        <legend>{label}</legend>
        {[
          ...new Set([...columns.filter((column) => column !== args.x && column !== args.series), ...chosen]),
        ].map((column) => (
          <CheckField
            key={column}
            label={column}
            value={chosen.includes(column)}
            onValue={(on) => set(on ? [...chosen, column] : chosen.filter((other) => other !== column))}
          />
        ))}
      </fieldset>
    ) : (
      <label class="field">
        {name === "y" ? "Y, with commas between" : label}
        <input
          defaultValue={chosen.join(", ")}
          onInput={({ currentTarget }) =>
            set(
              currentTarget.value
                .split(",")
                .map((name) => name.trim())
                .filter(Boolean),
            )
          }
        />
      </label>
    );
  };
  // What a type has no field for must not stay behind unseen.
  const retype = (type: ChartType) =>
    onChange({
      type,
      ...(type === "histogram" && { y: undefined }),
      ...(!hasSeries(type) && { series: undefined }),
      ...(!hasSecondAxis(type) && { y2: undefined, y2_format: undefined }),
    });
  return (
    <>
      <div class="fields">
        <SelectField<ChartType> label="Type" value={type} options={TYPES} onValue={retype} />
        {one("X", "x")}
        {type !== "histogram" && several("Y", "y")}
        {hasSeries(type) && one("Series", "series")}
      </div>

      <div class="fields">
        {text("Format", "format", FORMATS)}
        {hasSecondAxis(type) && several("Lines on a second axis", "y2")}
        {hasSecondAxis(type) && Boolean(args.y2?.length) && text("Their format", "y2_format", FORMATS)}
      </div>
    </>
  );
}
