import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";

/** A folder may import from the rows above its own. */
const layers = [
  ["values"],
  ["connector"],
  ["charts"],
  ["sandbox"],
  ["lineage"],
  ["offscreen"],
  ["document"],
  ["ui", "excel"],
  ["answer", "files"],
  ["handover"],
  ["report", "viewer", "background"],
  // The panel lists reports, and opens their page. The connector's own browser runs them.
  ["sidepanel", "headless"],
];

const root = import.meta.dirname;
const files = readdirSync(root, { recursive: true })
  .map((file) => file.replaceAll(sep, "/"))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file));

/** What each file imports of ours, types and styles included. */
const imports = new Map(
  files.map((file) => {
    const source = readFileSync(join(root, file), "utf8");
    const targets = Array.from(source.matchAll(/\b(?:from |import[ (])"(\.[^"]*)"/g), ([, specifier]) => {
      const path = posix.join(posix.dirname(file), specifier);
      return [`${path}.ts`, `${path}.tsx`].find((target) => files.includes(target)) ?? path;
    });
    return [file, targets];
  }),
);

const folderOf = (file) => file.split("/")[0];
const layerOf = (file) => layers.findIndex((folders) => folders.includes(folderOf(file)));

test("every folder has a layer", () => {
  expect(new Set(files.map(folderOf))).toEqual(new Set(layers.flat()));
});

test("imports point one way", () => {
  const allowed = (file, target) =>
    folderOf(target) === folderOf(file) || (layerOf(target) >= 0 && layerOf(target) < layerOf(file));
  const wrong = [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => !allowed(file, target)).map((target) => `${file} → ${target}`),
  );
  expect(wrong).toEqual([]);
});

test("no more files import each other in a circle", () => {
  const circles = [];
  const visited = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of imports.get(file) ?? []) visit(target, [...trail, file]);
  }
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});
