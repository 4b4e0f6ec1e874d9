import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Connector } from "../../connector/client";
import { leftOutOf } from "../../connector/tenant";
import { Filler } from "../../document/filler";
import { gridDocument } from "../../document/grid";
import { type Presented, present, stepOf } from "../../document/present";
import { cautionAbout } from "../../document/rows";
import { workbookFile } from "../../excel/file";
import { lineageOf } from "../../lineage/lineage";
import type { Link, TableSource } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/download";
import { Notice } from "../../ui/Notice";
import { useLoaded, useTask } from "../../ui/task";
import type { Selection, Sort } from "../../values/selection";
import { counted, formatCount } from "../../values/words";
import { ColumnSum } from "./ColumnSum";
import { Finder } from "./Finder";
import { type Choice, groupingOf, presentGroups, waysToGroup } from "./grouping";
import { blockOf, blockRows, RowWindow, type Span } from "./RowWindow";
import "./grid.css";

export interface GridProps {
  link: Link;
  source: TableSource;
  canExport: boolean;
}

/** A button that opens the grid over the page. */
export function ShowRows(props: GridProps) {
  const open = useSignal(false);
  const show = (value: boolean) => () => {
    open.value = value;
  };
  return (
    <>
      <Button look="quiet small" icon="table" aria-haspopup="dialog" onClick={show(true)}>
        Show rows
      </Button>
      {open.value && (
        <Dialog full title={titleOf(props)} onClose={show(false)}>
          <OpenGrid {...props} />
        </Dialog>
      )}
    </>
  );
}

function titleOf({ link, source }: GridProps): string {
  if ("dataset" in source) return `Rows of ${source.dataset}`;
  return link.thread.peek().steps.find(({ id }) => id === source.step)?.title ?? "Rows";
}

function nameOf(source: TableSource): string {
  return "dataset" in source ? source.dataset : [source.step, ...source.path].join(".");
}

/** The first rows decide how the columns look. */
export function OpenGrid(props: GridProps) {
  const { link, source } = props;
  const { value, error } = useLoaded(
    async () => present(await link.page(source, 0, blockRows), source, link.thread.peek()),
    [link, nameOf(source)],
  );
  if (error) return <Notice tone="danger">{error}</Notice>;
  return value ? <Grid {...props} whole={value} /> : <p class="caption">Reading rows…</p>;
}

/** Ascending, then descending, then as the rows came. */
function nextSort(sort: Sort | undefined, column: string): Sort | undefined {
  if (sort?.column !== column) return { column, descending: false };
  return sort.descending ? undefined : { column, descending: true };
}

/** The sandbox finds and sorts the rows, so the page holds only those near the window. */
function Grid({ link, source, canExport, whole }: GridProps & { whole: Presented }) {
  const { looks } = whole;
  const ways = waysToGroup(looks);
  const chosen = useSignal<Selection>({ looks });
  const way = useSignal<Choice>();
  const span = useSignal<Span>({ first: 0, count: 0 });
  const selection = useMemo((): Selection => {
    const { sort, ...found } = chosen.value;
    // A subtotal means nothing away from its own rows.
    const isMoved = way.value || sort || found.search?.trim() || found.filters?.length;
    const rows = { ...found, without: isMoved ? whole.subtotals : undefined };
    const { steps } = link.thread.peek();
    return way.value
      ? { sort, group: groupingOf(way.value, whole, rows, stepOf(source, steps)) }
      : { ...rows, sort };
  }, [chosen.value, way.value]);
  const offset = blockOf(span.value.first);
  const loaded = useLoaded(
    async () => ({ ...(await link.page(source, offset, blockRows, selection)), offset, selection }),
    [offset, selection],
  );
  const page = loaded.value ?? {
    ...whole,
    offset: 0,
    selection: chosen.value,
    ...(loaded.error && { rows: [], total: 0 }),
  };
  const { group, without } = page.selection;
  const all = group
    ? presentGroups(page, whole, group)
    : { ...whole, ...(without && { subtotals: undefined, total: whole.total - without.length }) };
  const saved = { ...page.selection, looks: all.looks };
  const saving = useTask();
  const caution = cautionAbout(source);
  const error = loaded.error ?? saving.error;
  const narrowed = page.total < all.total;

  const choose = (change: Selection) => {
    chosen.value = { ...chosen.peek(), ...change };
    span.value = { ...span.peek(), first: 0 };
  };
  const saveCSV = () =>
    saving.run(async () => {
      // A CSV has no room for a note, so its name says what it lacks.
      const { steps } = link.thread.peek();
      const left = leftOutOf(lineageOf(stepOf(source, steps)?.id ?? "", steps));
      const lacks = left.length > 0 ? ` without ${counted(left.length, "tenant")}` : "";
      download(`${nameOf(source)}${lacks}.csv`, await link.csv(source, saved));
    });
  const saveWorkbook = () =>
    saving.run(async () => {
      const found = await link.page(source, 0, blockRows, saved);
      const build = ({ thread }: Filler) =>
        gridDocument({ source, whole: all, selection: saved, found }, thread);
      const file = await workbookFile(
        await new Filler(link).whole(build),
        link,
        new Connector(link.connection),
        false,
      );
      download(file.name, file.content);
    });
  const locale = looks[0]?.conventions.locale;
  const icon = saving.busy ? "spinner" : "download";

  return (
    <div class="grid" aria-busy={loaded.loading}>
      <Finder looks={looks} onChange={choose} />
      {error && <Notice tone="danger">{error}</Notice>}
      {caution && <Notice tone="warning">{caution}</Notice>}
      <RowWindow
        table={{ ...all, rows: page.rows, total: page.total, totals: narrowed ? undefined : all.totals }}
        offset={page.offset}
        span={span}
        sort={page.selection.sort}
        onSort={(column) => choose({ sort: nextSort(selection.sort, column) })}
      />
      <div class="table-footer">
        <span class="caption" role="status">
          {page.total === 0
            ? "No rows"
            : `${spanText(span.value, page.total, locale)} of ${formatCount(page.total, locale)}`}
          {narrowed && ` found in ${formatCount(all.total, locale)}`}
          {group && page.total > 0 && (page.total === 1 ? " group" : " groups")}
          {whole.zone && ` · times in ${whole.zone}`}
        </span>
        {canExport && (
          <div class="row">
            <Button look="small" icon={icon} onClick={saveWorkbook}>
              Download Excel
            </Button>
            <Button look="small" icon={icon} onClick={saveCSV}>
              Download CSV
            </Button>
          </div>
        )}
      </div>
      <div class="grid-tools">
        <select
          aria-label="Group by"
          onChange={({ currentTarget }) => {
            way.value = ways[currentTarget.selectedIndex - 1];
            choose({ sort: undefined });
          }}
        >
          <option>Group by…</option>
          {ways.map(({ label }) => (
            <option>Group by {label}</option>
          ))}
        </select>
        <ColumnSum
          table={whole}
          selection={chosen.value}
          sum={(column) => link.sum(source, column, { ...chosen.peek(), without: whole.subtotals })}
        />
      </div>
    </div>
  );
}

function spanText({ first, count }: Span, total: number, locale?: string): string {
  return `${formatCount(first + 1, locale)}–${formatCount(Math.min(total, first + (count || total)), locale)}`;
}
