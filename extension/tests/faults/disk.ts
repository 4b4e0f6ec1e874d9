import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Connector, expect } from "../support";
import { output, run } from "../support/child";

/**
 * A folder for the store that can be made to run out of room. Where mounting is allowed it is a small file
 * system that really fills. Elsewhere the kernel is told to refuse the connector's writes.
 */
export async function smallDisk(folder: string, defer) {
  const path = join(folder, "disk");
  await mkdir(path);
  const mounted = (await run("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", path])).code === 0;
  if (mounted) defer(() => output("umount", [path]));
  const limitWrites = (connector: Connector, bytes: string) =>
    output("prlimit", ["--pid", String(connector.pid), `--fsize=${bytes}:`]);
  const filler = join(path, "filler");
  return {
    path,
    fill: (connector: Connector) =>
      mounted
        ? expect(writeFile(filler, Buffer.alloc(9e6))).rejects.toThrow("ENOSPC")
        : limitWrites(connector, "0"),
    free: (connector: Connector) => (mounted ? rm(filler) : limitWrites(connector, "unlimited")),
  };
}
