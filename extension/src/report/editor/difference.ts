import { type Filter, type Recipe, type RecipeStep, tools } from "../../connector/protocol.gen";
import { spoken } from "../../values/words";
import { periodText } from "../periods";

export interface Change {
  /** "Query s1", "Text 2" or "Settings". */
  part: string;
  removed: string;
  added: string;
}

/** Each part that differs, with the lines that only one side has. One that was only reordered comes whole. */
export function changesBetween(before: Recipe, after: Recipe): Change[] {
  const [old, now] = [partsOf(before), partsOf(after)];
  const [from, to] = [old, now].map((parts) =>
    [...parts.keys()].filter((part) => old.has(part) && now.has(part)).slice(2),
  );
  old.set("Order", [from?.join(", ") ?? ""]);
  now.set("Order", [to?.join(", ") ?? ""]);
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((part) => {
    const [was = [], is = []] = [old.get(part), now.get(part)];
    if (was.join("\n") === is.join("\n")) return [];
    const [removed, added] = [without(was, is), without(is, was)];
    return removed || added
      ? { part, removed, added }
      : { part, removed: was.join("\n"), added: is.join("\n") };
  });
}

function without(lines: string[], others: string[]): string {
  const known = new Set(others);
  return lines.filter((line) => !known.has(line)).join("\n");
}

function partsOf({ title, period, parameters = [], blocks }: Recipe): Map<string, string[]> {
  const settings = parameters.map(({ name, value }) => `${name}: ${value}`);
  const parts = new Map([
    ["Report title", [title]],
    ["Settings", period ? [`Period: ${periodText(period)}`, ...settings] : settings],
  ]);
  let texts = 0;
  for (const { step, text, beside } of blocks) {
    const place = beside ? ["Beside the one before"] : [];
    if (step) parts.set(`${tools[step.tool]?.noun ?? step.tool} ${step.id}`, [...linesOf(step), ...place]);
    else if (text) parts.set(`Text ${++texts}`, [...text.split("\n"), ...place]);
  }
  return parts;
}

function linesOf({ title, show, all_time, args: { sql, code, period, ...rest } }: RecipeStep): string[] {
  const others = Object.entries(rest).filter(([, value]) => value);
  return [
    `Title: ${title}`,
    ...(show ? ["Shown on the page"] : []),
    ...(all_time ? ["Covers all time"] : []),
    ...(period ? [`Its own period: ${periodText(period)}`] : []),
    ...others.map(([name, value]) => `${spoken(name)}: ${worded(value)}`).sort(),
    ...((sql ?? code)?.split("\n") ?? []),
  ];
}

function worded(value: unknown): string {
  if (Array.isArray(value)) return value.map(worded).join(", ");
  if (typeof value !== "object" || !value) return String(value);
  if ("column" in value && ("value" in value || "param" in value)) {
    const { column, op = "=", param, value: given } = value as Filter;
    return `${column} ${op} ${param ? "the reader's choice" : worded(given ?? "")}`;
  }
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `(${members
    .map(([name, member]) => `${name} ${worded(member)}`)
    .sort()
    .join(", ")})`;
}
