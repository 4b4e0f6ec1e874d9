import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Presented } from "../../document/present";
import type { Sort } from "../../values/selection";
import { Rows } from "../Table";

/** The rows that are in view. A count of 0 is all of them. */
export interface Span {
  first: number;
  count: number;
}

/** How many rows are read at a time. Blocks overlap by half, so the rows in view lie within one. */
export const blockRows = 200;
/** As in grid.css. */
const rowHeight = 30;
/** Chrome lays out nothing taller than some 16 million pixels on a sharp screen. Longer tables scroll faster. */
const maxHeight = 8_000_000;

export function blockOf(first: number): number {
  return first - (first % (blockRows / 2));
}

interface Props {
  /** Its rows start at `offset`. */
  table: Presented;
  offset: number;
  span: Signal<Span>;
  sort?: Sort;
  onSort: (column: string) => void;
}

/** Scrolls through any number of rows. A long table stands still, and its rows change as a tall space moves behind it. */
export function RowWindow({ table, offset, span, ...sorting }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const long = table.total > blockRows;
  const fixedRows = 1 + (table.totals?.length ?? 0);
  const { first, count } = span.value;

  const headings = () => [...(box.current?.querySelectorAll("th") ?? [])];

  function measure() {
    // It has no size until its dialog opens.
    if (!box.current?.clientHeight) return;
    const { scrollTop, scrollHeight, clientHeight } = box.current;
    const count = long ? Math.min(blockRows / 2, Math.floor(clientHeight / rowHeight) - fixedRows) : 0;
    const first = long ? Math.round((scrollTop / (scrollHeight - clientHeight)) * (table.total - count)) : 0;
    if (first !== span.peek().first || count !== span.peek().count) span.value = { first, count };
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      for (const heading of headings()) heading.style.minWidth = "";
      measure();
    });
    if (box.current) observer.observe(box.current);
    measure();
    return () => observer.disconnect();
  }, [table.total, fixedRows]);

  // A new search or order starts at the top.
  useLayoutEffect(() => {
    if (first === 0 && long) box.current?.scrollTo({ top: 0 });
  }, [span.value]);

  // While the window keeps its size, columns never narrow, or they would jump about with each row.
  useLayoutEffect(() => {
    if (!long) return;
    for (const [heading, width] of headings().map((one) => [one, one.clientWidth] as const))
      heading.style.minWidth = `${width}px`;
  });

  const start = Math.max(0, Math.min(first - offset, table.rows.length - count));
  const rows = long ? table.rows.slice(start, start + count) : table.rows;
  const height = long ? `${Math.min(maxHeight, (table.total + fixedRows) * rowHeight)}px` : undefined;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div ref={box} class={long ? "table windowed" : "table"} tabIndex={0} onScroll={measure}>
      <div style={{ height }}>
        <Rows table={{ ...table, rows }} first={long ? offset + start : 0} {...sorting} />
      </div>
    </div>
  );
}
