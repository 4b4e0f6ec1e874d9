/** JSON in which values that JSON cannot hold are tagged; see RowsRequest in the protocol. */
export type Tagged = null | boolean | number | string | Tagged[] | { [key: string]: Tagged };

export type Field = [key: Tagged, value: Tagged];

/** Stands for a part that stayed in the sandbox. `type` is the protocol's ValueType, and `shape` is for people. */
export type Large = { type: string; shape: string };

export type Tag =
  | { tag: "$bigint" | "$decimal" | "$number" | "$cycle" | "$other"; content: string }
  | { tag: "$date"; content: string | null }
  | { tag: "$undefined"; content: Tagged }
  | { tag: "$set"; content: Tagged[] }
  | { tag: "$map"; content: Field[] }
  | { tag: "$object"; content: Record<string, Tagged> }
  | { tag: "$large"; content: Large };

/** One level of a tagged value. A "blank" is null, NaN or an infinity: no figure, yet no mistake. */
export type Decoded =
  | { kind: "string" | "number" | "blank" | "other"; text: string; tag?: Tag["tag"] }
  | { kind: "large"; text: string; type: Large["type"]; tag?: undefined }
  | { kind: "array" | "set"; items: Tagged[] }
  | { kind: "object" | "map"; fields: Field[] };

/**
 * The one place that recognises a tag. Values come from snippets, so a tag with the wrong content is none,
 * and is read as the object that it is.
 */
export function tagOf(value: Tagged): Tag | undefined {
  if (!isObject(value)) return undefined;
  const keys = Object.keys(value);
  const tag = keys[0];
  if (tag === undefined || keys.length > 1) return undefined;
  const content = value[tag] as Tagged;
  return suits(tag, content) ? ({ tag, content } as Tag) : undefined;
}

function suits(tag: string, content: Tagged): boolean {
  switch (tag) {
    case "$bigint":
    case "$decimal":
    case "$number":
    case "$cycle":
    case "$other":
      return typeof content === "string";
    case "$date":
      return typeof content === "string" || content === null;
    case "$set":
      return Array.isArray(content);
    case "$map":
      return Array.isArray(content) && content.every((entry) => Array.isArray(entry) && entry.length === 2);
    case "$object":
      return isObject(content);
    case "$large":
      return isObject(content) && typeof content.type === "string" && typeof content.shape === "string";
    default:
      return tag === "$undefined";
  }
}

function isObject(value: Tagged): value is Record<string, Tagged> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a value for showing. */
export function decode(value: Tagged): Decoded {
  if (value === null) return { kind: "blank", text: "null" };
  if (typeof value === "string") return { kind: "string", text: value };
  if (typeof value === "number") return { kind: "number", text: String(value) };
  if (typeof value === "boolean") return { kind: "other", text: String(value) };
  if (Array.isArray(value)) return { kind: "array", items: value };
  const tag = tagOf(value);
  return tag ? decodeTag(tag) : { kind: "object", fields: Object.entries(value) };
}

function decodeTag({ tag, content }: Tag): Decoded {
  switch (tag) {
    case "$bigint":
    case "$decimal":
      return { kind: "number", text: content, tag };
    case "$number":
      return { kind: content === "-0" ? "number" : "blank", text: content };
    case "$date":
    case "$other":
      return content === null
        ? { kind: "other", text: "Invalid Date" }
        : { kind: "other", text: content, tag };
    case "$undefined":
      return { kind: "other", text: "undefined" };
    case "$cycle":
      return { kind: "other", text: `[cycle: ${content}]` };
    case "$large":
      return { kind: "large", text: `[${content.shape}]`, type: content.type };
    case "$set":
      return { kind: "set", items: content };
    case "$map":
      return { kind: "map", fields: content };
    case "$object":
      return { kind: "object", fields: Object.entries(content) };
  }
}

/** Null, undefined and NaN: what a query or a calculation gives for a period with no rows. */
export function isAbsent(value: Tagged): boolean {
  const tag = tagOf(value);
  return value === null || tag?.tag === "$undefined" || (tag?.tag === "$number" && tag.content === "NaN");
}

export function isNumeric(value: Tagged): boolean {
  return decode(value).kind === "number";
}
