import type { Block } from "../../connector/protocol.gen";
import { fetches } from "../../connector/tools";
import type { Item } from "./items";

/**
 * A query that has lost an expected column stops the steps after it. Once the user has changed such a step,
 * the query keeps only the expectations that a later step still names. It is worked out afresh from the
 * draft's, so a column is not lost for good because its name was missing while the user typed.
 */
export function withColumnsStillNamed(items: Item[]): Block[] {
  const lastRewritten = items.findLastIndex(({ rewritten }) => rewritten);
  const blocks = items.map(({ block }) => block);
  const texts = blocks.map(({ step }) => (step && !fetches(step) ? stringsIn(step.args).join("\n") : ""));
  return blocks.map((block, at) => {
    const { step } = block;
    if (at >= lastRewritten || !step?.expected?.columns) return block;
    const later = texts.slice(at + 1).join("\n");
    const columns = step.expected.columns.filter((column) => names(later, column));
    const expected = columns.length > 0 ? { columns } : undefined;
    return { ...block, step: { ...step, expected } };
  });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

function names(text: string, column: string): boolean {
  const letter = "[\\p{L}\\p{N}_$]";
  const escaped = column.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<!${letter})${escaped}(?!${letter})`, "u").test(text);
}
