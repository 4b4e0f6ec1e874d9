import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));

// Each run builds into a folder of its own, so that runs do not collide. Workers inherit its name.
process.env.RECKON_TEST_RUN ??= join(tmpdir(), `reckon-test-${randomUUID().slice(0, 8)}`);
export const runFolder = process.env.RECKON_TEST_RUN;

export const buildFolder = join(runFolder, "build");
export const extensionFolder = join(buildFolder, "extension");
export const reckonBinary = join(buildFolder, "reckon");
export const testdbBinary = join(buildFolder, "testdb");
