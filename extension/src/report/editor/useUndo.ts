import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";

export interface Undoable<T> {
  value: T;
  /** Changes that follow one another in the same `field` are undone together, as the letters of a word are. */
  set(value: T, field?: unknown): void;
  /** Absent when there is nothing to undo. It returns the value that it has brought back. */
  undo?: () => T;
}

interface Version<T> {
  value: T;
  earlier?: Version<T>;
  field?: unknown;
}

/** A value whose changes can be taken back, the latest first. It may start with one change made. */
export function useUndo<T>(first: T, changed?: () => T): Undoable<T> {
  const latest = useSignal<Version<T>>(
    useMemo(() => (changed ? { value: changed(), earlier: { value: first } } : { value: first }), []),
  );
  const { value, earlier } = latest.value;
  return {
    value,
    set(value, field) {
      const last = latest.peek();
      latest.value = { value, field, earlier: field && field === last.field ? last.earlier : last };
    },
    undo:
      earlier &&
      (() => {
        latest.value = { ...earlier, field: undefined };
        return earlier.value;
      }),
  };
}
