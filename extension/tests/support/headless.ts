import { readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Connector } from "./connector";

export function procFile(pid: number, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return ""; // it has ended
  }
}

/** The processes of a connector's own browser, given that connector's TMPDIR. */
export function headlessProcesses(temp: string) {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids.filter((pid) => procFile(pid, "cmdline").includes(`${temp}/reckon-headless-`));
}

/** A recipe of these blocks, in which a string is text and a pair is a step's tool and arguments. */
export function recipeOf(title: string, ...blocks: (string | [tool: string, args: object])[]) {
  let steps = 0;
  return {
    reckon_report: 1,
    title,
    environment: "shop",
    blocks: blocks.map((block) =>
      typeof block === "string"
        ? { text: block }
        : { step: { id: `s${++steps}`, title: `Step ${steps}`, tool: block[0], args: block[1] } },
    ),
  };
}

/** Saves a recipe with `reckon report import`, and returns the report's id. */
export async function imported(connector: Connector, recipe: object) {
  const path = join(connector.folder, "imported.reckon.json");
  await writeFile(path, JSON.stringify(recipe));
  const { code, stdout, stderr } = await connector.run("report", "import", path);
  if (code !== 0) throw new Error(`The recipe was refused: ${stderr}`);
  return stdout.trim();
}
