/** A filter's value as a person writes it in a field, and back. */
import type { ColumnType, Filter } from "../../connector/protocol.gen";
import type { Tagged } from "../../values/tagged";
import { plainText } from "../../values/text";

export function takesList(op = ""): boolean {
  return /\bin$/i.test(op);
}

export function takesValue(op = ""): boolean {
  return !/null$/i.test(op);
}

/** A list has an item on each line, since a name may hold a comma. */
export function valueText({ value = null }: Filter): string {
  return [value]
    .flat()
    .map((item) => (item === null ? "" : plainText(item)))
    .join("\n");
}

/** The column's type says whether 007 is a number. Where SQLite gives none, only a number's own spelling is one. */
export function valueFrom(text: string, op?: string, type: ColumnType = "other"): Filter["value"] {
  const one = (item: string): Tagged => {
    if (type === "boolean" && /^(true|false)$/i.test(item)) return item.toLowerCase() === "true";
    const isNumber = ["integer", "decimal", "float"].includes(type)
      ? /^-?\d{1,15}(\.\d*)?$/.test(item)
      : type === "other" && /\d/.test(item) && String(Number(item)) === item;
    return isNumber ? Number(item) : item;
  };
  if (!takesValue(op)) return undefined;
  const items = text.split("\n").map((line) => line.trim());
  return takesList(op) ? items.filter(Boolean).map(one) : one(items[0] ?? "");
}
