import * as v from "valibot";
import type { Columns } from "../charts/chart";
import {
  type Local,
  MaxBodyBytes,
  MaxParts,
  MaxValueDepth,
  type QueryCheck,
  type RowsTrailer,
  type SnippetResult,
} from "../connector/protocol.gen";
import type { Layout, Page } from "../values/table";
import type { Tagged } from "../values/tagged";
import type { SnippetReport, TableReport } from "./messages";

// The worker shares a realm with code that a model wrote, so nothing that it says is taken on trust.

export type Check<T> = (value: unknown) => value is T;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const texts = v.array(v.string());
const tagged = v.custom<Tagged>((value) => nestsWithin(value, MaxValueDepth + 8));
const taggedList = v.array(tagged);

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((member) => nestsWithin(member, depth - 1));
}

/** valibot would take an array for an object. */
const record = v.custom<Record<string, unknown>>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

/** An object with these fields and no others. */
function shaped<T>(fields: Record<keyof T, v.GenericSchema>): v.GenericSchema<unknown, T> {
  const schema: v.GenericSchema = v.pipe(record, v.strictObject(fields));
  return schema as v.GenericSchema<unknown, T>;
}

function checkOf<T>(schema: v.GenericSchema<unknown, T>): Check<T> {
  return (value): value is T => v.is(schema, value);
}

const part = shaped({
  key: v.optional(v.string()),
  type: v.string(),
  shape: v.string(),
  json: v.optional(tagged),
  own_rows: v.optional(v.boolean()),
});
const parts = v.pipe(v.array(part), v.maxLength(MaxParts));

const snippetResult = v.pipe(
  shaped<SnippetResult>({
    value: v.optional(part),
    keys: v.optional(parts),
    more_keys: v.optional(count),
    logs: v.optional(parts),
    more_logs: v.optional(count),
    error: v.optional(shaped({ name: v.string(), message: v.string(), line: v.optional(count) })),
    other_currency: v.optional(v.boolean()),
  }),
  v.stringifyJson(),
  // This leaves room for the rest of the request that carries a result.
  v.maxBytes(MaxBodyBytes - 1000),
);

export const replies = {
  nothing: checkOf(v.undefined()),
  count: checkOf(count),
  counts: checkOf(v.array(count)),
  file: checkOf(v.blob()),
  report: checkOf(
    shaped<SnippetReport>({
      snippet: snippetResult,
      value: v.optional(tagged),
      logs: v.pipe(texts, v.maxLength(MaxParts)),
    }),
  ),
  trailer: checkOf(
    shaped<RowsTrailer>({
      complete: v.boolean(),
      rows: count,
      revive: v.optional(texts),
      local: v.optional(
        shaped<Local>({
          step: v.string(),
          value: v.optional(tagged),
          error: v.optional(v.string()),
          checks: v.optional(
            v.array(
              shaped<QueryCheck>({ code: v.string(), text: v.string(), column: v.optional(v.string()) }),
            ),
          ),
          notes: v.optional(texts),
          asides: v.optional(texts),
          cut_short: v.optional(texts),
        }),
      ),
    }),
  ),
  value: checkOf(tagged),
  table: checkOf(
    shaped<TableReport>({
      table: shaped({ rows: count, fault: v.optional(v.string()), message: v.optional(v.string()) }),
      value: v.optional(tagged),
      layout: v.optional(
        shaped<Omit<Layout, "measure" | "cards">>({
          columns: texts,
          keys: v.optional(taggedList),
          totals: v.optional(taggedList),
          subtotals: v.optional(v.array(count)),
          unsummed: v.optional(texts),
        }),
      ),
    }),
  ),
  page: checkOf(
    shaped<Page>({
      columns: texts,
      rows: v.array(taggedList),
      total: count,
      later: v.optional(v.array(v.tuple([v.string(), tagged]))),
    }),
  ),
  columns: checkOf(
    v.optional(
      shaped<Columns>({
        available: texts,
        length: count,
        // v.record would pass over a column that is named "constructor".
        values: v.pipe(record, v.transform(Object.values), v.array(taggedList)),
      }),
    ),
  ),
};

/** Opens a reply. One that is not what was asked for counts as damage. */
export function readReply<T>(data: unknown, check: Check<T>): { value: T } | { error: string } | undefined {
  try {
    const reply: unknown = typeof data === "string" ? JSON.parse(data) : { value: data };
    if (!v.is(record, reply) || reply.damaged) return undefined;
    if (typeof reply.error === "string") return { error: reply.error };
    return check(reply.value) ? { value: reply.value } : undefined;
  } catch {
    return undefined;
  }
}
