import { MaxValueDepth } from "../../connector/protocol.gen";
import { dateOf } from "../clock/date";
import { typeOf } from "./describe";
import { Row } from "./row";

/** A value as it was when this was made, so that no later snippet can change a cited figure. Text is shared. */
export class Snapshot {
  readonly value: unknown;
  /** How many members were copied, which is a measure of its memory. */
  cells = 0;
  readonly #copies = new Map<unknown, unknown>();

  constructor(value: unknown) {
    this.value = this.#copy(value, 0);
    this.#copies.clear();
  }

  #copy(value: unknown, depth: number, listed = false): unknown {
    this.cells++;
    if (typeof value !== "object" || depth > MaxValueDepth) return value;
    if (this.#copies.has(value)) return this.#copies.get(value);
    const member = (item: unknown) => this.#copy(item, depth + 1, true);
    switch (typeOf(value)) {
      case "date":
        return dateOf(value);
      case "array": {
        const list = this.#note(value, (value as unknown[]).slice());
        list.forEach((item, at) => {
          list[at] = member(item);
        });
        return list;
      }
      case "set": {
        const set = this.#note(value, new Set());
        for (const item of value as Set<unknown>) set.add(member(item));
        return set;
      }
      case "map": {
        const map = this.#note(value, new Map());
        for (const [key, item] of value as Map<unknown, unknown>) map.set(member(key), member(item));
        return map;
      }
      case "object":
        return this.#object(value as object, depth, listed);
      default:
        return value;
    }
  }

  #object(value: object, depth: number, listed: boolean): object {
    // A fetched row's prototype has its columns' order.
    const copy =
      value instanceof Row ? Object.assign(Object.create(Object.getPrototypeOf(value)), value) : { ...value };
    // Noting a million flat rows would cost more than copying them.
    if (!listed) this.#note(value, copy);
    for (const key of Object.keys(copy)) {
      const cell = copy[key];
      if (typeof cell !== "object" || cell === null || typeOf(cell) === "decimal") this.cells++;
      else this.#note(value, copy)[key] = this.#copy(cell, depth + 1);
    }
    return copy;
  }

  #note<T>(value: unknown, copy: T): T {
    this.#copies.set(value, copy);
    return copy;
  }
}
