/** Moving and removing blocks, with the steps behind them. */
import type { Block } from "../../connector/protocol.gen";
import { citedIn, isOnPage, loaderOf, restsOn } from "./flow";
import type { Item } from "./items";

const blocksOf = (items: Item[]) => items.map(({ block }) => block);

export function withBlock(item: Item, change: Partial<Block>): Item {
  return { ...item, block: { ...item.block, ...change } };
}

export function onPage(items: Item[]): Item[] {
  const cited = citedIn(blocksOf(items.filter(({ kept }) => kept)));
  return items.filter(({ block }) => isOnPage(block, cited));
}

/**
 * Has two blocks change places, and leaves the rows their shape. The steps between them go where every block keeps
 * what it rests on or, failing that, its dataset. It gives nothing if there is no such place.
 */
export function swapped(items: Item[], upper: Item, lower: Item): Item[] | undefined {
  const shown = onPage(items);
  const [from, to] = [items.indexOf(upper), items.indexOf(lower)];
  const start = items.slice(0, from).findLastIndex((item) => shown.includes(item)) + 1;
  const [ofUpper, ofLower] = [items.slice(start, from), items.slice(from + 1, to)];
  const isRow = shown.includes(upper) && shown.includes(lower);
  const up = isRow ? withBlock(lower, { beside: upper.block.beside }) : lower;
  const down = isRow ? withBlock(upper, { beside: lower.block.beside }) : upper;
  const orders = [
    [...ofUpper, ...ofLower, up, down],
    [...ofUpper, up, down, ...ofLower],
    [...ofLower, up, ...ofUpper, down],
  ].map((middle) => items.toSpliced(start, middle.length, ...middle));

  const keeping = (needs: (blocks: Block[], at: number) => number[]) => {
    const needsIn = (order: Item[]) => {
      const blocks = blocksOf(order);
      return order
        .map(({ key }, at) => [key, ...needs(blocks, at).map((on) => order[on]?.key)].join())
        .sort();
    };
    const before = needsIn(items).join();
    return orders.find((order) => needsIn(order).join() === before);
  };
  return keeping(restsOn) ?? keeping((blocks, at) => [loaderOf(blocks, at)]);
}

/** Removes a block, and the measure behind it if nothing else could use that. */
export function without(items: Item[], item: Item): Item[] {
  const loader = items[loaderOf(blocksOf(items), items.indexOf(item))];
  const shown = onPage(items);
  const next = shown.includes(item) && !item.block.beside && shown[shown.indexOf(item) + 1];
  const left = items.flatMap((other) =>
    other === item ? [] : other === next ? withBlock(other, { beside: undefined }) : other,
  );
  return withoutIdleMeasure(left, loader);
}

export function withoutIdleMeasure(items: Item[], item?: Item): Item[] {
  const step = item?.block.step;
  if (!item || step?.tool !== "measure" || step.show) return items;
  const [blocks, at] = [blocksOf(items), items.indexOf(item)];
  const isUsed =
    citedIn(blocks).has(step.id) || blocks.some((_, other) => restsOn(blocks, other).includes(at));
  return isUsed ? items : items.filter((other) => other !== item);
}
