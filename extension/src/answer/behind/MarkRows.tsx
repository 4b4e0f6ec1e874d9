import { useSignal } from "@preact/signals";
import type { ChartModel, Mark } from "../../charts/chart";
import { valueText, xText } from "../../charts/describe";
import type { Link } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { SelectField } from "../../ui/fields";
import { RowsBehind } from "./RowsBehind";

/** A list has the points this near the one that is picked, and moves along with it. */
const listedAround = 250;

interface Props {
  link: Link;
  canExport: boolean;
  step: string;
  model: ChartModel;
  /** What was pressed. With none, the user picks from a list, as a keyboard must. */
  pressed?: Mark;
  onClose: () => void;
}

/** The rows behind a chart's bar, slice, cell or point. */
export function MarkRows({ model, pressed, ...rest }: Props) {
  const marksOf = (series: number) =>
    model.series[series]?.points.flatMap(([x, y]) => (y === null ? [] : { series, x, y })) ?? [];
  const filled = [...model.series.keys()].filter((series) => marksOf(series).length > 0);
  const shown = useSignal(pressed ?? (marksOf(filled[0] ?? 0)[0] as Mark));
  const picked = useSignal(shown.value);
  const { series, x, y } = picked.value;
  const marks = marksOf(series);
  const at = marks.findIndex((mark) => mark.x === x && mark.y === y);
  const first = Math.max(0, at - listedAround);
  const words = (mark: Mark) => {
    const { points = [], format } = model.series[mark.series] ?? {};
    const point = points.find(([x, y]) => x === mark.x && y === mark.y) ?? [mark.x, mark.y];
    return `${xText(model, mark.x)}: ${valueText(model, point, format)}`;
  };
  const name = (series: number) => model.series[series]?.name ?? "";
  const pick = (mark?: Mark) => {
    picked.value = mark ?? picked.value;
  };

  return (
    <RowsBehind
      {...rest}
      place={shown.value}
      title={`${filled.length > 1 ? `${name(shown.value.series)}, ` : ""}${words(shown.value)}`}
    >
      {filled.length > 1 && (
        <SelectField
          label="Series"
          value={String(series)}
          options={Object.fromEntries(filled.map((series) => [series, name(series)]))}
          onValue={(value) => {
            const others = marksOf(Number(value));
            pick(others.find((mark) => mark.x === x) ?? others[0]);
          }}
        />
      )}
      <SelectField
        label="Figure"
        value={String(at)}
        options={Object.fromEntries(
          marks.slice(first, at + listedAround).map((mark, i) => [first + i, words(mark)]),
        )}
        onValue={(value) => pick(marks[Number(value)])}
      />
      {/* Each figure may cost a query, so moving through the list asks for none. */}
      <Button
        look="small"
        onClick={() => {
          shown.value = picked.value;
        }}
      >
        Show
      </Button>
    </RowsBehind>
  );
}
