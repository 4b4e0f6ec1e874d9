import { MaxValueDepth } from "../../connector/protocol.gen";
import { type Path, pathText } from "../../values/path";
import type { Large, Tagged } from "../../values/tagged";
import { dateText } from "../clock/date";
import { describeOther, shapeOf, typeOf } from "./describe";
import { Row } from "./row";

const overBudget = Symbol("over budget");

/** How much of a value goes to the panel whole. */
export const liveCharacters = 1_000_000;

/** `abridge` goes into objects of at most this many keys, and this many levels down. */
const abridgedKeys = 1000;
const abridgedLevels = 3;

/**
 * Writes values as tagged JSON, and never calls toJSON. Each attempt stops at its budget, so a value
 * of a million rows costs no more than a small one. Use an encoder only while its values cannot change.
 */
export class Encoder {
  readonly #manyKeys = new Map<object, string[]>();
  #ancestors: object[] = [];
  #path: Path = [];
  #budget = 0;
  #ownRows?: Set<object>;

  /**
   * Returns undefined once the JSON is sure to be longer than `budget` characters.
   * The fetched rows that it meets on the way are added to `ownRows`.
   */
  encode(value: unknown, budget: number, ownRows?: Set<object>): Tagged | undefined {
    this.#ancestors = [];
    this.#path = [];
    this.#budget = budget;
    this.#ownRows = ownRows;
    try {
      return this.#value(value, 0);
    } catch (error) {
      if (error === overBudget) return undefined;
      throw error;
    }
  }

  /** Encodes a value whole if it fits, and otherwise describes each part that does not as $large. */
  abridge(value: unknown, budget: number, levels = abridgedLevels): Tagged {
    const whole = this.encode(value, budget);
    if (whole !== undefined) return whole;
    const keys = levels > 0 && typeOf(value) === "object" ? this.keys(value as object) : [];
    if (keys.length === 0 || keys.length > abridgedKeys) {
      return { $large: { type: typeOf(value), shape: this.shape(value) } satisfies Large };
    }
    const share = budget / keys.length;
    return objectOf(keys, (key) => this.abridge(Reflect.get(value as object, key), share, levels - 1));
  }

  shape(value: unknown): string {
    return shapeOf(value, (object) => this.keys(object));
  }

  /** Listing a million keys takes a large part of a second, so it is done once. */
  keys(object: object): string[] {
    const keys = this.#manyKeys.get(object) ?? Object.keys(object);
    if (keys.length > 1000) this.#manyKeys.set(object, keys);
    return keys;
  }

  #value(value: unknown, depth: number): Tagged {
    const type = typeOf(value);
    switch (type) {
      case "null":
      case "boolean":
        this.#spend(4);
        return value as null | boolean;
      case "string":
        this.#spend((value as string).length + 2);
        return value as string;
      case "number":
        if (Object.is(value, -0)) return this.#tag("$number", "-0");
        if (!Number.isFinite(value)) return this.#tag("$number", String(value));
        this.#spend(String(value).length);
        return value as number;
      case "undefined":
        return this.#tag("$undefined", true);
      case "bigint":
        return this.#tag("$bigint", String(value));
      case "decimal":
        return this.#tag(/\d/.test(String(value)) ? "$decimal" : "$number", String(value));
      case "date":
        return this.#tag("$date", dateText(value as Date));
      case "other":
        return this.#tag("$other", describeOther(value));
      default:
        return this.#container(value as object, depth);
    }
  }

  #container(value: object, depth: number): Tagged {
    const ancestor = this.#ancestors.indexOf(value);
    if (ancestor >= 0) return this.#tag("$cycle", pathText("value", this.#path.slice(0, ancestor)));
    // A Map adds three levels of JSON, and a tag inside it one more.
    if (depth + 4 > MaxValueDepth) return this.#tag("$other", "nested too deeply to show");
    if (value instanceof Row) this.#ownRows?.add(value);
    this.#spend(1);
    this.#ancestors.push(value);
    const encoded = this.#members(value, depth);
    this.#ancestors.pop();
    return encoded;
  }

  #members(value: object, depth: number): Tagged {
    const list = (items: unknown, encode: (item: unknown, index: number) => Tagged) =>
      Array.from(items as Iterable<unknown>, encode);
    switch (typeOf(value)) {
      case "array":
        return list(value, (item, i) => this.#member(i, item, depth + 1));
      case "set":
        return { $set: list(value, (item, i) => this.#member(i, item, depth + 2)) };
      case "map":
        return { $map: list(value, (entry, i) => list(entry, (item) => this.#member(i, item, depth + 3))) };
      default: {
        const keys = this.keys(value);
        return objectOf(keys, (key) => {
          this.#spend(key.length + 3);
          return this.#member(key, Reflect.get(value, key), depth + (looksTagged(keys) ? 2 : 1));
        });
      }
    }
  }

  #member(key: string | number, value: unknown, depth: number): Tagged {
    this.#spend(1);
    this.#path.push(key);
    const encoded = this.#value(value, depth);
    this.#path.pop();
    return encoded;
  }

  #tag(tag: string, content: string | true | null): Tagged {
    this.#spend(tag.length + 5 + String(content).length);
    return { [tag]: content };
  }

  #spend(characters: number): void {
    this.#budget -= characters;
    if (this.#budget < 0) throw overBudget;
  }
}

function objectOf(keys: string[], encode: (key: string) => Tagged): Tagged {
  const object = Object.fromEntries(keys.map((key) => [key, encode(key)]));
  return looksTagged(keys) ? { $object: object } : object;
}

function looksTagged(keys: string[]): boolean {
  return keys.length === 1 && String(keys[0]).startsWith("$");
}
