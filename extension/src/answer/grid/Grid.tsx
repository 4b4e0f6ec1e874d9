import { useSignal } from "@preact/signals";
import { Connector } from "../../connector/client";
import { Filler } from "../../document/filler";
import { gridDocument } from "../../document/grid";
import { type Presented, present } from "../../document/present";
import { cautionAbout } from "../../document/rows";
import { workbookFile } from "../../excel/file";
import type { Link, TableSource } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/download";
import { Notice } from "../../ui/Notice";
import { useLoaded, useTask } from "../../ui/task";
import type { Selection, Sort } from "../../values/selection";
import { formatCount } from "../../values/words";
import { ColumnSum } from "./ColumnSum";
import { Finder } from "./Finder";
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
        <Dialog full title={`Rows of ${nameOf(props.source)}`} onClose={show(false)}>
          <Opened {...props} />
        </Dialog>
      )}
    </>
  );
}

function nameOf(source: TableSource): string {
  return "dataset" in source ? source.dataset : [source.step, ...source.path].join(".");
}

/** The first rows decide how the columns look. */
function Opened(props: GridProps) {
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
  const chosen = useSignal<Selection>({ looks });
  const span = useSignal<Span>({ first: 0, count: 0 });
  const selection = chosen.value;
  const offset = blockOf(span.value.first);
  const loaded = useLoaded(
    async () => ({ ...(await link.page(source, offset, blockRows, selection)), offset, selection }),
    [offset, selection],
  );
  const page = loaded.value ?? {
    ...whole,
    offset: 0,
    selection,
    ...(loaded.error && { rows: [], total: 0 }),
  };
  const saving = useTask();
  const caution = cautionAbout(source);
  const error = loaded.error ?? saving.error;
  const narrowed = page.total < whole.total;

  const choose = (change: Selection) => {
    chosen.value = { ...chosen.peek(), ...change };
    span.value = { ...span.peek(), first: 0 };
  };
  const saveCSV = () =>
    saving.run(async () => download(`${nameOf(source)}.csv`, await link.csv(source, selection)));
  const saveWorkbook = () =>
    saving.run(async () => {
      const found = await link.page(source, 0, blockRows, selection);
      const build = ({ thread }: Filler) => gridDocument({ source, whole, selection, found }, thread);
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
        table={{ ...whole, rows: page.rows, total: page.total, totals: narrowed ? undefined : whole.totals }}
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
          {narrowed && ` found in ${formatCount(whole.total, locale)}`}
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
      <ColumnSum looks={looks} selection={selection} sum={(column) => link.sum(source, column, selection)} />
    </div>
  );
}

function spanText({ first, count }: Span, total: number, locale?: string): string {
  return `${formatCount(first + 1, locale)}–${formatCount(Math.min(total, first + (count || total)), locale)}`;
}
