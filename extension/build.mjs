// Builds the unpacked extension: node build.mjs [OUTDIR]
import { createHash } from "node:crypto";
import { copyFile, cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL(".", import.meta.url));
const dist = join(root, "dist");
const out = resolve(process.argv[2] ?? dist);
const shared = { absWorkingDir: root, bundle: true, minify: true, target: "chrome127", logLevel: "warning" };

// Each page is NAME.html beside its entry, and loads NAME.js and NAME.css.
const pages = {
  sidepanel: "src/sidepanel/main.tsx",
  report: "src/report/main.tsx",
  chart: "src/viewer/main.tsx",
  kept: "src/handover/kept/main.tsx",
  print: "src/handover/print/main.ts",
  offscreen: "src/offscreen/main.ts",
  headless: "src/headless/main.ts",
  open: "src/background/open.ts",
};

const ownZip = {
  name: "own zip",
  setup: (build) =>
    build.onResolve({ filter: /^fflate$/ }, ({ importer }) =>
      importer.includes("write-excel-file") ? { path: join(root, "src/excel/zip.ts") } : undefined,
    ),
};

async function buildPages() {
  await build({
    ...shared,
    entryPoints: pages,
    outdir: out,
    format: "esm",
    splitting: true,
  });
  await build({ ...shared, entryPoints: { background: "src/background/main.ts" }, outdir: out });
  await build({ ...shared, entryPoints: { files: "src/files/worker.ts" }, outdir: out });
  await build({
    ...shared,
    entryPoints: { excel: "src/excel/worker.ts" },
    outdir: out,
    plugins: [ownZip],
  });
  for (const [name, entry] of Object.entries(pages)) await copy(join(entry, "..", `${name}.html`));
}

/** Bundles a script as text, with the next layer of the sandbox inside it as INNER_SCRIPT. */
async function layer(entry, inner = "") {
  const { outputFiles } = await build({
    ...shared,
    entryPoints: [entry],
    write: false,
    define: { INNER_SCRIPT: JSON.stringify(inner) },
    // In sloppy mode a snippet could reach the harness through fn.caller.
    banner: { js: '"use strict";' },
  });
  // This text goes inside a script element, where "<!--" would hide the closing tag.
  return outputFiles[0].text.replaceAll("<!--", "\\x3C!--");
}

/** Writes sandbox.html, and returns the hashes of the only two scripts that its policy lets run. */
async function buildSandbox() {
  const worker = await layer("src/sandbox/worker/main.ts");
  const inner = await layer("src/sandbox/inner-frame.ts", worker);
  const outer = await layer("src/sandbox/outer-frame.ts", inner);
  await writeFile(
    join(out, "sandbox.html"),
    `<!doctype html><meta charset="utf-8"><script>${outer}</script>`,
  );
  return [outer, inner].map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
}

function copy(file) {
  return copyFile(join(root, file), join(out, basename(file)));
}

await mkdir(out, { recursive: true });
if (out === dist) {
  // All of dist is embedded in the connector, so no file of an older build may stay.
  const stale = (await readdir(dist)).filter((name) => name !== ".gitkeep");
  await Promise.all(stale.map((name) => rm(join(dist, name), { recursive: true })));
}
const [hashes] = await Promise.all([
  buildSandbox(),
  buildPages(),
  copy("src/connector/managed-schema.json"),
  cp(join(root, "icons"), join(out, "icons"), { recursive: true }),
]);
const manifest = await readFile(join(root, "manifest.json"), "utf8");
await writeFile(join(out, "manifest.json"), manifest.replace("SCRIPT_HASHES", hashes.join(" ")));
