// The Windows binary, under Wine. Wine 8 cannot show that files are private, that temporary folders are removed,
// or that the service starts: its icacls does nothing, it lacks the call behind os.RemoveAll, and it has no session 0.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, rename } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { Child, expect, output, query, run, test } from "./support";
import { compileWith } from "./support/build";
import { buildFolder, repository } from "./support/paths";

async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

test("init, serve, health, ask, backup and restore work on Windows", async ({
  folder,
  databases,
  model,
  defer,
}) => {
  test.setTimeout(20 * 60_000);
  compileWith({ GOOS: "windows", CGO_ENABLED: "0" }, "./connector/cmd/reckon", "./scripts/wine/chrome");
  const WINEPREFIX = join(folder, "wine");
  const drive = join(WINEPREFIX, "drive_c");
  // The overrides keep Wine from offering downloads, and from adding to the desktop's menus.
  const WINEDLLOVERRIDES = "mscoree,mshtml,winemenubuilder.exe=";
  const env = { WINEPREFIX, WINEDLLOVERRIDES, WINEDEBUG: "-all", LC_ALL: "C.UTF-8", RECKON_BROWSER: "" };
  const exe = join(buildFolder, "reckon.exe");
  const reckon = (...args: string[]) => output("wine", [exe, ...args], { env });

  await test.step("Wine starts, with a stand-in for Chrome", async () => {
    await mkdir(WINEPREFIX);
    defer(() => run("wineserver", ["--kill"], { env }));
    // Wine's own processes outlast the command that starts them, so they must not be given its pipes.
    const unheard = { env: { ...process.env, ...env }, stdio: "ignore" } as const;
    await once(spawn("wineserver", ["--persistent"], unheard), "exit");
    expect(await once(spawn("wine", ["wineboot", "--init"], unheard), "exit")).toEqual([0, null]);
    const library = join(drive, "windows/system32/bcryptprimitives.dll");
    const exports = join(repository, "scripts/wine/bcryptprimitives.def");
    await output("ld", ["-m", "i386pep", "--shared", "--entry=0", "-o", library, exports]);
    const chrome = join(drive, "Program Files/Google/Chrome/Application");
    await mkdir(chrome, { recursive: true });
    await rename(join(buildFolder, "chrome.exe"), join(chrome, "chrome.exe"));
  });

  const database = await databases.create("postgres");
  await database.seedOrders(300);

  await test.step("init takes its answers with Windows' line ends", async () => {
    const { base_url, api_key } = model.agent();
    model.always("OK");
    const answers = [database.url, "openai", base_url, "scripted", api_key, "Asia/Tokyo", "EUR", "summaries"];
    const input = answers.join("\r\n");
    const said = await output("wine", [exe, "init", "--listen", await freeAddress()], { env, input });
    expect(said).toContain("Wrote C:\\ProgramData\\Reckon\\reckon.toml");
  });

  const service = await test.step("serve answers, and health finds it well and starts Chrome", async () => {
    const child = new Child("wine", [exe, "serve"], { env });
    await child.printed("stderr", /"msg":"listening"/);
    await reckon("reload");
    const { checks } = JSON.parse(await reckon("health", "--json"));
    // Nobody has paired, the account is an administrator's, and the server is not in Tokyo.
    const warnings = ["browser.seen", "database.privileges", "database.timezone"];
    expect(checks.filter(({ status }) => status !== "ok").map(({ code }) => code)).toEqual(warnings);
    expect(checks.find(({ code }) => code === "browser.headless").detail).toMatch(/starts: C:.*chrome\.exe$/);
    return child;
  });

  await test.step("ask gives the database's own figure", async () => {
    const sql = "SELECT sum(id) AS n FROM orders";
    model.script(query(sql), "It is {{s1.rows[0].n|money}}.");
    const sum = (await database.number(sql)).toLocaleString("en-US", { style: "currency", currency: "EUR" });
    expect(await reckon("ask", "What do the numbers add up to?")).toContain(`It is ${sum}.`);
  });

  await test.step("a backup of the running service fills an empty store", async () => {
    const backup = "C:\\Données #1.bak";
    expect(await reckon("backup", backup)).toContain("Investigations: 1.");
    await service.kill("SIGINT");
    expect(await service.exited, service.stderr).toBe(0);
    await rename(join(drive, "ProgramData/Reckon/data"), join(drive, "old data"));
    expect(await reckon("restore", backup)).toContain("Restored. Investigations: 1.");
  });

  await test.step("a SQLite file is found by its path or its URL, and keeps the business's zone", async () => {
    const shop = await databases.create("sqlite");
    await shop.seedOrders(3);
    await rename(new URL(shop.url).pathname, join(drive, "Shop #1.db"));
    const sql = "/sql SELECT strftime('%Hh', 0, 'unixepoch', 'localtime') FROM orders";
    const config = ["--config", "C:\\Shop\\reckon.toml"];
    for (const connection of ["sqlite:C:\\Shop #1.db", "sqlite:///C:/Shop #1.db"]) {
      const flags = ["--connection", connection, "--provider", "none", "--timezone", "Asia/Tokyo"];
      await reckon("init", "--force", ...flags, ...config);
      expect(await reckon("ask", sql, ...config)).toContain("09h");
    }
  });
});
