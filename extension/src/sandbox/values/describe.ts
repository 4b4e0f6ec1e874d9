import type { ValueType } from "../../connector/protocol.gen";
import { HostDate } from "../clock/clock";
import { ExactDecimal } from "../exact/decimal";

/** A shape is shorter than this. */
export const maxShapeLength = 200;

export function typeOf(value: unknown): ValueType {
  const type = typeof value;
  if (type === "function" || type === "symbol") return "other";
  if (type !== "object") return type;
  if (value === null) return "null";
  if (isList(value)) return "array";
  if (ExactDecimal.is(value)) return "decimal";
  if (value instanceof HostDate) return "date";
  if (value instanceof Map) return "map";
  if (value instanceof Set) return "set";
  return kindOf(value) === "Object" ? "object" : "other";
}

/** An array or a typed array. */
export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

/** Says what a value is and how large, with none of its contents but the names of keys. */
export function shapeOf(value: unknown, keysOf: (object: object) => string[]): string {
  const type = typeOf(value);
  switch (type) {
    case "string":
      return `text of ${count((value as string).length, "character")}`;
    case "map":
      return `Map of ${count((value as Map<unknown, unknown>).size, "key")}`;
    case "set":
      return `Set of ${count((value as Set<unknown>).size, "value")}`;
    case "object":
      return withKeys("object", keysOf(value as object));
    case "array": {
      const { length, 0: first } = value as unknown[];
      if (typeOf(first) !== "object") return `array of ${count(length, "value")}`;
      return withKeys(`array of ${count(length, "object")}`, keysOf(first as object));
    }
    case "other":
      return kindOf(value).slice(0, 50);
    default:
      return type;
  }
}

function withKeys(subject: string, keys: string[]): string {
  // Many keys are seldom column names: they are data, such as the values that rows were grouped by.
  const named = keys.length > 0 && keys.length <= 30 && `${subject} with keys ${keys.join(", ")}`;
  return named && named.length < maxShapeLength ? named : `${subject} with ${count(keys.length, "key")}`;
}

/** Describes what JSON has no form for. */
export function describeOther(value: unknown): string {
  if (typeof value === "function") return `function ${value.name}`.trim();
  const prints = typeof value === "symbol" || value instanceof Error || value instanceof RegExp;
  const kind = kindOf(value);
  if (prints || /^(Temporal\.|Number$|String$|Boolean$)/.test(kind)) return String(value);
  return kind.includes("Iterator") ? `${kind}; spread it into an array to see its values` : kind;
}

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}
