import { useRef } from "preact/hooks";
import { spoken } from "../../values/words";
import { withBlock } from "./arrange";
import type { Desk } from "./desk";
import type { Item } from "./items";

/** A block of Markdown, and the figures that it can cite with no reference typed: those of the measures that have one row. */
export function TextFields({
  desk: { editing, recipe, catalogs, update },
  item,
}: {
  desk: Desk;
  item: Item;
}) {
  const { items } = editing;
  const box = useRef<HTMLTextAreaElement>(null);
  const write = (text: string) =>
    update({ ...editing, items: items.with(items.indexOf(item), withBlock(item, { text })) });
  const figures = recipe.blocks.flatMap(({ step }) => {
    const { metrics = [], by = [], every, environment = recipe.environment } = step?.args ?? {};
    if (every || by.length > 0 || catalogs.get(environment)?.perOf(metrics).length) return [];
    return metrics.map((name) => (
      <option value={`{{${step?.id}.rows[0].${name}}}`}>
        {spoken(name)} ({step?.id})
      </option>
    ));
  });

  function insert(reference: string) {
    const field = box.current;
    if (!field) return;
    field.setRangeText(reference, field.selectionStart, field.selectionEnd, "end");
    write(field.value);
    field.focus();
  }

  return (
    <>
      <textarea
        ref={box}
        aria-label="Text"
        value={item.block.text}
        onInput={({ currentTarget }) => write(currentTarget.value)}
      />
      {figures.length > 0 && (
        <select
          aria-label="Insert a figure"
          value=""
          onChange={({ currentTarget }) => insert(currentTarget.value)}
        >
          <option value="">Insert a figure…</option>
          {figures}
        </select>
      )}
      <p class="caption">
        This is Markdown. Cite a figure as <code>{"{{s2.total}}"}</code>, so that it stays current, and the
        period as <code>{"{{period}}"}</code>.
      </p>
    </>
  );
}
