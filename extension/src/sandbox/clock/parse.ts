import { HostDate } from "./clock";

/** How text places its time: not at all (a plain date, or a reading), by a final Z, or by any other offset. */
export type Placing = "date" | "reading" | "z" | "offset";

const plainDate = /^(\d{4}|[+-]\d{6})(-\d\d){0,2}$/;
const offset = /(?<![a-z])(z|utc?|gmt|[ecmp][sd]t)(?![a-z])|:\d\d?(\.\d+)?\s*([ap]m\s*)?[+-]\d/i;
const comment = /\(.*?(\)|$)/g;

export function placingOf(text: string): Placing {
  if (text.endsWith("Z")) return "z";
  if (plainDate.test(text)) return "date";
  return offset.test(text.replace(comment, "")) ? "offset" : "reading";
}

/** Reads all that Date does. A reading is taken to be in UTC, where Date would ask the host. */
export function parse(text: string, placing: Placing): number {
  if (placing !== "reading") return HostDate.parse(text);
  return HostDate.parse(/\dT\d/i.test(text) ? `${text}Z` : `${text.replace(comment, "")} UTC`);
}
