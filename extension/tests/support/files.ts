import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Every file under a folder as one text to search. Zero bytes are dropped, so ASCII in UTF-16 shows too. */
export function textUnder(folder: string) {
  return filesUnder(folder)
    .map((file) => readFileSync(file, "latin1").replaceAll("\0", ""))
    .join("\n");
}
