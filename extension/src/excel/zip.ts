// The build gives write-excel-file this in the place of fflate, whose own zip starts blob: workers. An extension may not.
import { type Zippable, zipSync } from "fflate";

export { strToU8, zipSync } from "fflate";

export function zip(files: Zippable, done: (error: null, archive: Uint8Array) => void): void {
  done(null, zipSync(files, { level: 1 }));
}
