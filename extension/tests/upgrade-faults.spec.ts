// Each seed upgrades a released store on a disk with too little room, or just enough. RECKON_UPGRADE_RUNS sets how many.
import { readdirSync, readFileSync, renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { smallDisk } from "./faults/disk";
import { Database, expect, test } from "./support";
import { Child, output } from "./support/child";
import { reckonBinary } from "./support/paths";

const MORE_ENTRIES = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
  INSERT INTO audit (at, user_name, investigation_id, body)
  SELECT at, user_name, investigation_id, body FROM audit, n WHERE id = (SELECT min(id) FROM audit)`;
const SOUNDNESS = `SELECT (SELECT * FROM pragma_integrity_check), max(version_id), (SELECT count(*) FROM audit)
  FROM goose_db_version`;

for (let seed = 0; seed < Number(process.env.RECKON_UPGRADE_RUNS ?? 4); seed++) {
  const engine = seed % 2 ? "postgres" : "sqlite";
  // The golden ratio spreads any number of seeds evenly, from no room to room for about two copies.
  const room = 4096 * Math.round(600 * ((0.2 + (seed >> 1) * 0.618) % 1));

  test(`seed ${seed}: an upgrade of a ${engine} store with ${room / 1024} KB free`, async ({
    databases,
    configure,
    folder,
    defer,
  }) => {
    const disk = await smallDisk(folder, defer);
    const file = join(disk.path, "reckon.db");
    const store =
      engine === "sqlite" ? new Database(engine, `sqlite://${file}`) : await databases.create(engine);
    const dump = readFileSync(join(import.meta.dirname, "released", `b3fd1b8.${engine}.sql`), "utf8");
    await store.sql(dump);
    await store.sql(`DELETE FROM schedules; ${MORE_ENTRIES}`);
    const entries = dump.match(/^INSERT INTO \S*audit\b/gm).length + 5000;
    const connector = await configure({
      data_dir: disk.path,
      store: engine === "sqlite" ? undefined : store.url,
      environments: { shop: { connection: (await databases.create("sqlite")).url } },
    });

    const limit = await disk.leave(room);
    let served = false;
    for (let start = 0; start < 3; start++) {
      const child = new Child("prlimit", [...limit, reckonBinary, "serve", "--config", connector.configPath]);
      served = await child.printed("stderr", /"msg":"listening"/).then(
        () => true,
        () => false,
      );
      await child.kill("SIGTERM");
      if (!served) expect(child.stderr).toMatch(/^reckon: cannot open the store/);
    }
    await disk.clear();
    if (room < 600_000) expect(served, "the copy cannot have fitted").toBe(false);

    const left = () =>
      readdirSync(disk.path).filter((name) => !/^(reckon\.db(-wal|-shm)?|upgrade\.lock)$/.test(name));
    const expectWholeCopies = async () => {
      for (const name of left()) {
        const format = /^reckon\.db\.format-(\d+)\..*\.bak$/.exec(name)?.[1];
        expect(format, name).toBeDefined();
        expect((await output("sqlite3", [join(disk.path, name), SOUNDNESS])).trim()).toBe(
          `ok|${format}|${entries}`,
        );
      }
    };
    const expectWholeStore = async () => {
      await connector.start();
      expect(await connector.audit()).toHaveLength(entries);
      await connector.stop();
    };
    await expectWholeCopies();
    await expectWholeStore();
    await expectWholeCopies();
    const before = left().filter((name) => name.includes(".format-9."));
    expect(before).toHaveLength(1);
    if (engine === "postgres") return;

    // Going back as the manual says finds every record, and an empty file in the store's place is refused.
    for (const log of ["-wal", "-shm"]) rmSync(file + log, { force: true });
    renameSync(join(disk.path, before[0]), file);
    await expectWholeStore();
    truncateSync(file);
    expect(await connector.run("serve")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("its file is empty"),
    });
    expect((await connector.run("health")).stdout).toMatch(/FAIL +store\.files +the store is damaged/);
  });
}
