import { useMemo } from "preact/hooks";
import type { DrawnChart } from "../charts/chart";
import type { Figure, TableFigure } from "../document/document";
import { footnoteOf, remarkOn, titleInProse, wordsOf } from "../document/wording";
import type { Link } from "../offscreen/link";
import { Icon } from "../ui/icons";
import { CardsView } from "./CardsView";
import { ChartCard } from "./ChartCard";
import { ChartImage } from "./ChartImage";
import { Choices } from "./Choices";
import { CodeCitation } from "./CodeLines";
import { Gone } from "./Gone";
import { Marks } from "./Marks";
import { Table } from "./Table";
import { TablePreview } from "./TablePreview";

/** What a page in the extension can do with a figure. */
export interface Controls {
  link: Link;
  /** Whether the grid of a table offers Download CSV. */
  canExport: boolean;
  /** Makes each figure a button that leads to its step. */
  onStep?: (id: string) => void;
  /** Sends what the user picks from choices. Without it they are a table. */
  onPick?: (message: string) => void;
}

/** Where a document is shown. It keeps its identity, so that unchanged figures are not drawn again. */
export interface Medium {
  /** Absent away from Reckon, where nothing can be pressed. */
  controls?: Controls;
  /** The address of a chart's one picture, where there can be no choice among them. */
  pictureOf?: (chart: DrawnChart) => string;
  /** Whether it is a page with no script, which must be ready for paper. */
  printable?: boolean;
}

interface Props {
  figure: Figure;
  medium: Medium;
  /** Set in prose, where nothing else names a step's table or chart. */
  titled?: boolean;
}

export function FigureView({ figure, medium, titled }: Props) {
  return useMemo(() => view({ figure, medium, titled }), [figure, medium, titled]);
}

function view({ figure, medium, titled }: Props) {
  const { controls } = medium;
  const hooks = controls && { "data-reference": figure.reference };
  switch (figure.kind) {
    case "text": {
      if (figure.code && controls)
        return <CodeCitation text={figure.text} code={figure.code} origin={figure} />;
      const text = figure.text || <i>{wordsOf(figure)}</i>;
      const cited = !figure.step ? (
        text
      ) : controls?.onStep ? (
        <button
          type="button"
          class="cited"
          {...hooks}
          title={originOf(figure)}
          onClick={() => controls.onStep?.(figure.step)}
        >
          {text}
        </button>
      ) : (
        <span class="cited" {...hooks} title={originOf(figure)}>
          {text}
        </span>
      );
      if (!figure.marks) return cited;
      return (
        <span class="marked">
          {cited}
          <Marks figure={figure} link={controls?.link} onStep={controls?.onStep} />
        </span>
      );
    }
    case "broken":
      return (
        <span class="cited broken" {...hooks} data-broken title={figure.reference}>
          <Icon name="alert" size={13} /> {wordsOf(figure)}
        </span>
      );
    case "gone":
      if (figure.noun) return <Gone title={figure.stepTitle} noun={figure.noun} />;
      return (
        <span class="cited gone-figure" {...hooks}>
          {wordsOf(figure)}
        </span>
      );
    case "waiting":
      return (
        <span class="cited" {...hooks} aria-busy="true">
          {wordsOf(figure)}
        </span>
      );
  }
  if (figure.kind === "table" && figure.choices && controls?.onPick) {
    return (
      <div {...hooks}>
        <Choices key={figure.step} table={figure.table} onPick={controls.onPick} link={controls.link} />
        <Marks figure={figure} link={controls.link} onStep={controls.onStep} />
      </div>
    );
  }
  const title = titled && titleInProse(figure);
  const remark = figure.kind === "table" ? remarkOn(figure) : figure.kind === "blank" && wordsOf(figure);
  return (
    <div class="cited-table" {...((titled || figure.kind === "table") && hooks)}>
      {title && <p class="table-title">{title}</p>}
      {remark && <p class="muted">{remark}</p>}
      {figure.kind === "chart" && chartView(figure.chart, figure.step, medium)}
      {figure.kind === "table" &&
        (figure.cards ? (
          <CardsView
            cards={figure.cards}
            origin={originOf(figure)}
            asTable={Boolean(medium.pictureOf)}
            onOrigin={controls?.onStep && (() => controls.onStep?.(figure.step))}
          />
        ) : (
          tableView(figure, medium)
        ))}
      <Marks figure={figure} link={controls?.link} onStep={controls?.onStep} />
    </div>
  );
}

function originOf({ step, stepTitle }: Figure): string {
  return `Computed in step ${step}: ${stepTitle}`;
}

function chartView(chart: DrawnChart, step: string, { controls, pictureOf }: Medium) {
  if (controls)
    return <ChartCard chart={chart} link={controls.link} canExport={controls.canExport} step={step} />;
  const { alt, wide } = chart;
  return (
    <figure class="chart-card card">
      {pictureOf ? (
        <img src={pictureOf(chart)} alt={alt} width={wide.width} height={wide.height} />
      ) : (
        <ChartImage chart={chart} />
      )}
    </figure>
  );
}

function tableView(figure: TableFigure, { controls, printable }: Medium) {
  const { table, source, step } = figure;
  if (!controls) {
    const footnote = footnoteOf(table);
    return (
      <div class="table-preview">
        <Table table={table} printable={printable} />
        {footnote && <p class="caption">{footnote}</p>}
      </div>
    );
  }
  const { link, canExport, onStep } = controls;
  return (
    <TablePreview table={table} link={link} source={source} canExport={canExport}>
      {onStep && [
        " · ",
        <button type="button" class="cited-origin" title={originOf(figure)} onClick={() => onStep(step)}>
          from step {step}
        </button>,
      ]}
    </TablePreview>
  );
}
