import { computed, type ReadonlySignal } from "@preact/signals";
import { type Inputs, useMemo } from "preact/hooks";

function sameFields(a: object, b: object): boolean {
  const fields = Object.entries(a);
  return (
    fields.length === Object.keys(b).length && fields.every(([key, value]) => value === Reflect.get(b, key))
  );
}

/**
 * Picks an object out of signals, and changes only when one of its fields does.
 * This is what keeps a streamed word from redrawing a long thread.
 */
export function selected<T extends object>(select: () => T): ReadonlySignal<T> {
  let last: T | undefined;
  return computed(() => {
    const next = select();
    if (!last || !sameFields(last, next)) last = next;
    return last;
  });
}

export function useSelected<T extends object>(select: () => T, inputs: Inputs): T {
  return useMemo(() => selected(select), inputs).value;
}
