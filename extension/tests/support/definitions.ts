import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Connector } from "./connector";

/** Approves the tables and metrics of some TOML, with `reckon definitions import`. */
export async function define(connector: Connector, toml: string) {
  const path = join(connector.folder, "definitions.toml");
  await writeFile(path, toml);
  const { code, stderr } = await connector.run("definitions", "import", path);
  if (code !== 0) throw new Error(`The definitions were refused: ${stderr}`);
}
