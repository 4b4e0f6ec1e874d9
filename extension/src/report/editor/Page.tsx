import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { InRow } from "../../answer/ChartImage";
import { BlockView } from "../../answer/DocumentView";
import { Legend } from "../../answer/Marks";
import { type Block, figuresOf, inRows } from "../../document/document";
import { arranged } from "../../document/report";
import { noticesOf } from "../../document/wording";
import { IconButton } from "../../ui/Button";
import { CheckField } from "../../ui/fields";
import type { IconName } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { counted } from "../../values/words";
import { unfilled } from "../periods";
import { onPage, swapped, withBlock, without } from "./arrange";
import type { Desk } from "./desk";
import { lackOf } from "./flow";
import { type Item, nameOf } from "./items";

/** The report as it will look, with a toolbar on each block, and under it the steps that show nothing. */
export function Page({ desk }: { desk: Desk }) {
  const { items } = desk.editing;
  const { doc, proseKeys, busy, isOld } = desk.preview;
  const made = new Map<string | undefined, Block>();
  const keys = proseKeys.values();
  for (const block of doc?.blocks ?? [])
    made.set(block.kind === "prose" ? keys.next().value : block.step, block);
  const madeOf = ({ key, block: { step } }: Item) => made.get(step?.id ?? key);

  const placed = onPage(items);
  // A step that shows nothing still says in its place that it has failed.
  const shown = items.filter((item) => placed.includes(item) || madeOf(item));
  const rows = inRows(
    arranged<{ item: Item; beside?: boolean }>(
      shown.map((item) => ({ block: { item }, visible: placed.includes(item), beside: item.block.beside })),
    ),
  );
  const folded = items.filter((item) => !shown.includes(item));
  return (
    <>
      <section class={isOld ? "results old" : "results"} aria-label="Preview" aria-busy={busy}>
        {doc && noticesOf(doc).map(({ tone, text }) => <Notice tone={tone}>{text}</Notice>)}
        {rows.map((row) => (
          <div class={row.length > 1 ? "beside" : undefined}>
            <InRow.Provider value={row.length}>
              {row.map(({ item }) => (
                <Frame
                  key={item.key}
                  desk={desk}
                  item={item}
                  among={placed.includes(item) ? placed : items}
                  isPlaced={placed.includes(item)}
                >
                  <Content desk={desk} item={item} block={madeOf(item)} />
                </Frame>
              ))}
            </InRow.Provider>
          </div>
        ))}
        {doc && <Legend figures={figuresOf(doc)} />}
      </section>
      {folded.length > 0 && (
        <details class="folded">
          <summary>{counted(folded.length, "step")} behind the page</summary>
          {folded.map((item) => (
            <Frame key={item.key} desk={desk} item={item} among={items} />
          ))}
        </details>
      )}
    </>
  );
}

interface FrameProps {
  desk: Desk;
  item: Item;
  /** Those that it can change places with. */
  among: Item[];
  isPlaced?: boolean;
  children?: ComponentChildren;
}

function Frame({ desk: { editing, sheet, update, isDraft }, item, among, isPlaced, children }: FrameProps) {
  const { items } = editing;
  const { step, beside, text, reset } = item.block;
  const refused = useSignal<Item[]>();
  const at = among.indexOf(item);
  // The connector's errors and flags name a block by this.
  const number = items.filter(({ kept }) => kept).indexOf(item) + 1;

  function move(upper?: Item, lower?: Item) {
    if (!upper || !lower) return;
    const moved = swapped(items, upper, lower);
    if (moved) update({ ...editing, items: moved });
    else refused.value = items;
  }

  function tool(icon: IconName, label: string, act: () => void, more?: object) {
    const id = `${item.key}-${icon}`;
    function press() {
      act();
      // A block that has changed rows is drawn anew, and its button would lose the focus.
      requestAnimationFrame(
        () => document.activeElement === document.body && document.getElementById(id)?.focus(),
      );
    }
    return <IconButton look="quiet small" id={id} icon={icon} label={label} onClick={press} {...more} />;
  }
  const isOpen = sheet.value === item.key;
  const open = () => {
    sheet.value = item.key;
  };
  const setBeside = () =>
    update({
      ...editing,
      items: items.with(items.indexOf(item), withBlock(item, { beside: !beside || undefined })),
    });
  return (
    <fieldset class={`frame ${isOpen ? "open" : ""} ${item.kept ? "" : "dropped"}`} aria-label={nameOf(item)}>
      <div class="frame-tools">
        <span class="caption truncate">
          {item.kept && `Block ${number} · `}
          {nameOf(item)}
          {!children && step && `: ${unfilled(step.title)}`}
        </span>
        {!reset && tool("edit", "Edit", open, { "aria-expanded": isOpen })}
        {tool("up", "Move up", () => move(among[at - 1], item), { "aria-disabled": at === 0 })}
        {tool("down", "Move down", () => move(item, among[at + 1]), { "aria-disabled": !among[at + 1] })}
        {isPlaced &&
          at > 0 &&
          tool("beside", "Beside the one before", setBeside, { "aria-pressed": Boolean(beside) })}
        {tool("trash", "Remove", () =>
          update({ ...editing, items: without(items, item) }, isDraft && text === undefined),
        )}
      </div>
      {refused.value === items && (
        <Notice tone="danger">
          It cannot go there, because a step must come after the one that loads its rows.
        </Notice>
      )}
      {children}
    </fieldset>
  );
}

function Content({
  desk: { editing, recipe, preview, update },
  item,
  block,
}: {
  desk: Desk;
  item: Item;
  block?: Block;
}) {
  const { items } = editing;
  const { step, text } = item.block;
  const lack = item.kept && lackOf(recipe.blocks, items.filter(({ kept }) => kept).indexOf(item));
  const instead =
    lack || text || `${unfilled(step?.title ?? "")}${preview.busy ? "…" : " has nothing to show."}`;
  return (
    <>
      {block && !lack ? (
        <BlockView block={block} medium={preview.medium} />
      ) : (
        <p class="stand-in">{instead}</p>
      )}
      {item.typed && (
        <div class="row">
          <CheckField
            label="Keep this text"
            value={item.kept}
            onValue={(kept) =>
              update({ ...editing, items: items.with(items.indexOf(item), { ...item, kept }) })
            }
          />
          <span class="caption">It cites no figure, so it may not hold for later data.</span>
        </div>
      )}
    </>
  );
}
