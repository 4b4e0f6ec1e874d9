import { mkdir, rm, statfs, writeFile } from "node:fs/promises";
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
    /** Leaves so many bytes for a command that is yet to start, and returns the arguments of prlimit that go before it. */
    async leave(bytes: number) {
      if (!mounted) return [`--fsize=${bytes}`];
      const { bavail, bsize } = await statfs(path);
      await writeFile(filler, Buffer.alloc(bavail * bsize - bytes));
      return ["--fsize=unlimited"];
    },
    clear: () => rm(filler, { force: true }),
    free: (connector: Connector) => (mounted ? rm(filler) : limitWrites(connector, "unlimited")),
  };
}
