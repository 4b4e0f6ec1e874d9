import { typeOf } from "./describe";
import { abridgedKeys, abridgedLevels, type Encoder } from "./encoder";

/**
 * Copies the collections that `Encoder.abridge` may describe, so that a later sort cannot change a cited
 * figure. Their members are shared, since copying a million rows would double the heap.
 */
export function snapshot(value: unknown, encoder: Encoder, levels = abridgedLevels): unknown {
  switch (typeOf(value)) {
    case "array":
      return (value as unknown[]).slice();
    case "set":
      return new Set(value as Set<unknown>);
    case "map":
      return new Map(value as Map<unknown, unknown>);
    case "object": {
      const object = value as Record<string, unknown>;
      const keys = encoder.keys(object);
      const descend = levels > 0 && keys.length <= abridgedKeys;
      const copy: Record<string, unknown> = Object.create(null);
      for (const key of keys) copy[key] = descend ? snapshot(object[key], encoder, levels - 1) : object[key];
      return copy;
    }
    default:
      return value;
  }
}
