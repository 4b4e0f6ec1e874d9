/**
 * An order of the indexes below `size` that keeps their order within every group, with the lowest first where that
 * leaves a choice. Each row has an index and a group. If the groups disagree, as rankings do, there is none.
 */
export function agreedOrder(size: number, indexes: number[], groups: string[]): number[] | undefined {
  const waiting = new Map(Array.from({ length: size }, (_, index) => [index, new Set<number>()]));
  const latest = new Map<string | undefined, number>();
  for (const [row, index] of indexes.entries()) {
    const before = latest.get(groups[row]) ?? index;
    if (before !== index) waiting.get(index)?.add(before);
    latest.set(groups[row], index);
  }
  const order: number[] = [];
  while (waiting.size > 0) {
    const [next] = [...waiting].find(([, earlier]) => earlier.size === 0) ?? [];
    if (next === undefined) return undefined;
    order.push(next);
    waiting.delete(next);
    for (const earlier of waiting.values()) earlier.delete(next);
  }
  return order;
}
