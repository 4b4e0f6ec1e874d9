import { Cell } from "../../answer/Cell";
import { StepFigure } from "../../answer/StepFigure";
import { Table } from "../../answer/Table";
import { TablePreview } from "../../answer/TablePreview";
import { MaxSampleRows, type Step } from "../../connector/protocol.gen";
import { present, wholeRows } from "../../document/present";
import { Code } from "../../ui/Code";
import type { Path } from "../../values/path";
import { walk } from "../../values/path";
import type { Tagged } from "../../values/tagged";
import { decode } from "../../values/tagged";
import { plainText, records } from "../../values/text";
import { counted } from "../../values/words";
import type { Scope } from "./scope";

const maxFigures = 50;

interface Props {
  value: Tagged;
  step: Step;
  scope: Scope;
}

/** A query's rows: all of a small result, or the first of a dataset, whose line leads to the rest. */
export function QueryValue({ value, step, scope }: Props) {
  const whole = records(walk(value, ["rows"]) ?? null, step.args.dataset ? MaxSampleRows : wholeRows);
  if (whole && !step.args.dataset) {
    const source = { step: step.id, path: ["rows"] };
    const table = present(whole, source, scope.link.thread.peek());
    return <TablePreview table={table} link={scope.link} source={source} canExport={scope.canExport} />;
  }
  const first = whole ?? records(walk(value, ["sample"]) ?? null, wholeRows);
  if (!first) return null;
  const total = step.rows ?? 0;
  const table = present({ ...first, total }, { step: step.id, path: [] }, scope.link.thread.peek());
  return (
    <div class="table-preview">
      <Table table={table} />
      {table.zone && step.conventions?.zone_in_doubt && <p class="caption">Times are in {table.zone}.</p>}
      {first.rows.length < total && (
        <p class="caption">
          First {first.rows.length} of {counted(total, "row")}.
          {!step.args.dataset && " To get them all, name a dataset: /sql name = SELECT …"}
        </p>
      )}
    </div>
  );
}

/** A measure's rows, with its totals and its mark. Of many rows, the value has only the first. */
export function MeasureValue({ value, step, scope: { link, canExport } }: Props) {
  const key = ["rows", "sample"].find((key) => walk(value, [key]));
  if (!key) return null;
  const figure = (key: string) => (
    <StepFigure step={step.id} path={[key]} link={link} canExport={canExport} />
  );
  if (step.rows === 0) return <p class="muted">There are no rows to measure.</p>;
  if (key === "rows") return figure(key);
  return (
    <>
      {figure(key)}
      <p class="caption">
        These are the first of {counted(step.rows ?? 0, "row")}.
        {!step.args.dataset && " To get them all, name a dataset: /measure name = …"}
      </p>
      {walk(value, ["totals"]) && (
        <>
          <p class="table-title">Total</p>
          {figure("totals")}
        </>
      )}
    </>
  );
}

/** A snippet's value: an object as a list of figures, and any list of objects as a table. */
export function SnippetValue({ value, step, scope }: Props) {
  const tableOf = (part: Tagged, path: Path) => {
    const { link, canExport } = scope;
    if (decode(part).kind === "large")
      return <StepFigure step={step.id} path={path} link={link} canExport={canExport} />;
    const [page, source] = [records(part, wholeRows), { step: step.id, path }];
    return (
      page && (
        <TablePreview
          table={present(page, source, link.thread.peek())}
          link={link}
          source={source}
          canExport={canExport}
        />
      )
    );
  };

  const decoded = decode(value);
  if (!("fields" in decoded) || decoded.fields.length === 0) {
    return (
      tableOf(value, []) ?? (
        <p class="step-value">
          <Cell value={value} />
        </p>
      )
    );
  }
  const more = decoded.fields.length - maxFigures;
  return (
    <>
      <dl class="figures">
        {decoded.fields.slice(0, maxFigures).map(([key, part]) => {
          const table = tableOf(part, [plainText(key)]);
          return (
            <div class={table && "wide"}>
              <dt>{plainText(key)}</dt>
              <dd>{table ?? <Cell value={part} />}</dd>
            </div>
          );
        })}
      </dl>
      {more > 0 && <p class="caption">The details have {counted(more, "more key")}.</p>}
    </>
  );
}

export function Logs({ lines }: { lines?: string[] }) {
  return lines?.length ? <Code language="text" text={lines.join("\n")} /> : null;
}
