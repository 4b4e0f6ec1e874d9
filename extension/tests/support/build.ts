import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { filesUnder } from "./files";
import { buildFolder, extensionFolder, repository } from "./paths";

const inRepository = { cwd: repository, stdio: "inherit" } as const;

/** Builds Go programs into the build folder. */
export function compile(...packages: string[]) {
  compileWith({}, ...packages);
}

/** The same, with variables such as GOOS. */
export function compileWith(variables: Record<string, string>, ...packages: string[]) {
  const options = { ...inRepository, env: { ...process.env, ...variables } };
  execFileSync("go", ["build", "-overlay", overlay(), "-o", buildFolder, ...packages], options);
}

/** Playwright's global set-up: builds the extension, `reckon` and `testdb`, and returns the teardown. */
export default function build() {
  const remove = () => rmSync(buildFolder, { recursive: true, force: true });
  mkdirSync(extensionFolder, { recursive: true });
  try {
    execFileSync(process.execPath, ["extension/build.mjs", extensionFolder], inRepository);
    compile("./connector/cmd/reckon", "./scripts/testdb");
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}

/** Makes the compiler embed this run's extension without touching extension/dist. */
function overlay() {
  const embedded = (file: string) => join(repository, "extension/dist", relative(extensionFolder, file));
  const Replace = Object.fromEntries(filesUnder(extensionFolder).map((file) => [embedded(file), file]));
  const path = join(buildFolder, "overlay.json");
  writeFileSync(path, JSON.stringify({ Replace }));
  return path;
}
