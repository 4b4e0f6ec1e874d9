import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Child } from "./child";
import { Database } from "./database";
import { reckonBinary } from "./paths";

/** A place outside the checkout, where anything that the demo leaves behind will show. */
export async function elsewhere(folder, env = {}) {
  const TMPDIR = join(folder, "t");
  await mkdir(TMPDIR);
  return { cwd: folder, env: { TMPDIR, DISPLAY: "", WAYLAND_DISPLAY: "", ...env } };
}

/** Starts a demo whose browser fails, so that it stays up, and reads its steps. */
export async function byHand(folder, defer, env = {}) {
  const demo = new Child(
    reckonBinary,
    ["demo"],
    await elsewhere(folder, { RECKON_BROWSER: "false", ...env }),
  );
  defer(() => demo.kill("SIGTERM"));
  const steps = /Load unpacked, and pick (.+)\n.*\n.*address (\S+) and the code (\S+)\n/;
  const [, extension, address, code] = await demo.printed("stdout", steps);
  const shop = new Database("sqlite", `sqlite:${join(dirname(extension), "shop.db")}`);
  return { demo, extension, address, code, shop };
}
