import { computed } from "@preact/signals";
import { type Inputs, useMemo } from "preact/hooks";

function sameFields(a: object, b: object): boolean {
  const fields = Object.entries(a);
  return (
    fields.length === Object.keys(b).length && fields.every(([key, value]) => value === Reflect.get(b, key))
  );
}

/**
 * Picks an object or array out of signals, and renders the component again only when one of its fields
 * changes. This is what keeps a streamed word from redrawing a long thread.
 */
export function useSelected<T extends object>(select: () => T, inputs: Inputs): T {
  return useMemo(() => {
    let last: T | undefined;
    return computed(() => {
      const next = select();
      if (!last || !sameFields(last, next)) last = next;
      return last;
    });
  }, inputs).value;
}
