import { type Recipe, type RecipeStep, tools } from "../../connector/protocol.gen";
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
  for (const { step, text } of blocks) {
    if (step) parts.set(`${tools[step.tool]?.noun ?? step.tool} ${step.id}`, linesOf(step));
    else if (text) parts.set(`Text ${++texts}`, text.split("\n"));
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
    ...others.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).sort(),
    ...((sql ?? code)?.split("\n") ?? []),
  ];
}
