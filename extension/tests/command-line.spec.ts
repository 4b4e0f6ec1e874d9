// `reckon report` and `reckon ask --browser`, on the connector's own headless Chromium.
import { chmod, copyFile, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import readExcelFile from "read-excel-file/node";
import {
  atScale,
  Child,
  call,
  expect,
  markersIn,
  output,
  query,
  reckonBinary,
  run,
  runJS,
  test,
  textUnder,
} from "./support";
import { copied } from "./support/clipboard";
import { headlessProcesses, procFile, recipeOf } from "./support/headless";
import { button, download, finished } from "./support/report";
import { workbook } from "./support/workbook";

const fetchOrders: [string, object] = ["query", { sql: "SELECT * FROM orders", dataset: "orders" }];

/** Two runs differ only in when they were made. */
const undated = (text: string) => text.replace(/\w{3} \d+, \d{4}, \d+:\d\d:\d\d\s[AP]M UTC/g, "THEN").trim();

async function saved(folder: string, recipe: object) {
  const path = join(folder, "saved.reckon.json");
  await writeFile(path, JSON.stringify(recipe));
  return path;
}

test("the demo's reports are the same in the panel and from the command", async ({
  folder,
  defer,
  chrome,
}) => {
  test.slow();
  // With a browser that fails, the demo stays up and says how to pair.
  const demo = new Child(reckonBinary, ["demo"], { env: { TMPDIR: folder, RECKON_BROWSER: "false" } });
  defer(() => demo.kill("SIGTERM"));
  const [, config, address, code] = await demo.printed(
    "stdout",
    /Config +([^\n]+)\n.*address (\S+) and the code (\S+)\n/s,
  );
  const report = (...args: string[]) =>
    output(reckonBinary, ["report", ...args, "--user", "demo", "--config", config], { env: { TZ: "UTC" } });
  await (await chrome.openPanel()).pair({ address, pairingCode: async () => code });
  const reports = JSON.parse(await report("list", "--json"));
  expect(reports).toHaveLength(5);

  // Between them, these two have a file, cards, tables and charts.
  const usual = reports.filter(({ title }) => /^(Bank reconciliation|The shop)/.test(title));
  expect(usual).toHaveLength(2);

  for (const { id, title } of atScale(usual, reports)) {
    await test.step(title, async () => {
      const [html, xlsx, pdf] = ["html", "xlsx", "pdf"].map((ending) => join(folder, `${id}.${ending}`));
      const flags = ["--out", html, "--out", xlsx, "--out", pdf];
      const page = await chrome.openReport(id);
      if (title === "Bank reconciliation") {
        const statement = join(dirname(config), "Bank statement.csv");
        await button(page, "Run").click();
        await page.getByRole("dialog").locator("[type=file]").setInputFiles(statement);
        await button(page, "Use this file").click();
        await expect(report("run", id)).rejects.toThrow("--file bank_statement=PATH");
        await expect(report("run", id, "--file", statement)).rejects.toThrow("looks like a total");
        flags.push("--file", statement, "--totals", "drop");
      }
      const text = await report("run", id, ...flags);
      await finished(page);

      const figures = await page.locator(".cited").allTextContents();
      expect(figures.join()).toMatch(/\d/);
      expect(undated(text)).toBe(undated(await copied(button(page, "Copy answer"))));

      const sheets = (await readExcelFile(xlsx)).map(({ sheet, data }) => [sheet, data]);
      const panelSheets = Object.entries((await workbook(page)).sheets);
      expect(undated(JSON.stringify(sheets))).toBe(undated(JSON.stringify(panelSheets)));

      const markup = async (path: string) =>
        undated(await readFile(path, "utf8")).replace(/base64,[^"]+/g, "");
      expect(await markup(html)).toBe(await markup(await (await download(page, "Download HTML")).path()));

      const printed = (await output("pdftotext", ["-layout", pdf, "-"])).replace(/\s+/g, " ");
      const heading = await page.getByRole("heading", { level: 1 }).textContent();
      for (const figure of [heading, ...figures]) expect(printed).toContain(figure);
      await page.close();
    });
  }
});

test("a run takes a period and parameters, gives SQL's figures, and fails when a step does", async ({
  databases,
  serve,
  folder,
}) => {
  const database = await databases.create("postgres");
  await database.seedOrders(35_000);
  const connector = await serve({
    limits: { dataset: "20MB" },
    environments: { prod: { connection: database.url } },
  });
  const sql = "SELECT * FROM orders WHERE due_at >= :from AND due_at < :until AND total >= :least";
  const path = await saved(folder, {
    ...recipeOf(
      "Orders of {{period}}",
      ["query", { sql, dataset: "orders" }],
      [
        "run_js",
        { code: `({ n: orders.length, note: "\\u001b[2J", all: Array(300000).fill(params.least) })` },
      ],
      "{{s2.n}} orders, {{s2.note}}, of at least {{s2.all[299999]}}.",
    ),
    period: { name: "last_month" },
    parameters: [{ name: "least", type: "number", value: 1 }],
  });
  const id = (await connector.run("report", "import", path, "--env", "prod")).stdout.trim();
  const [[from, to]] = await database.sql(
    "SELECT min(due_at)::date::text, (min(due_at)::date + 20)::text FROM orders",
  );
  const n = await database.number(
    `SELECT count(*) FROM orders WHERE due_at::date BETWEEN '${from}' AND '${to}' AND total >= 100`,
  );
  expect(n).toBeGreaterThan(0);
  const choices = ["--from", from, "--to", to, "--param", "least=100"];

  const ofFile = await connector.run("report", "run", path, "--env", "prod", ...choices);
  expect(ofFile.stdout, ofFile.stderr).toContain(`${n} orders, \\x1b[2J, of at least 100.`);
  const { title, steps } = JSON.parse(
    (await connector.run("report", "run", id, "--json", "--period", `${from}..${to}`, "--param", "least=100"))
      .stdout,
  );
  expect(title).toMatch(/^Orders of .+ – .+/);
  expect(steps).toMatchObject([
    { id: "s1", outcome: "ok", rows: n },
    { id: "s2", outcome: "ok", value: { n } },
  ]);

  await database.sql("ALTER TABLE orders RENAME total TO amount");
  const broken = await connector.run("report", "run", id, ...choices);
  expect(broken.code).toBe(1);
  expect(broken.stdout).toContain("did not succeed");
  expect(broken.stderr).toMatch(/s1 {2}Step 1: .*total/);
});

test("ask --browser computes over rows that the model never sees", async ({
  databases,
  serve,
  model,
  folder,
}) => {
  const database = await databases.create("sqlite");
  await database.seedOrders(900);
  const connector = await serve({
    agent: model.agent(),
    environments: { shop: { connection: database.url, privacy: "sealed" } },
  });
  model.script(
    query("SELECT * FROM orders", "orders"),
    runJS(`const shippers = [...Map.groupBy(orders, (o) => o.shipper)].map(([shipper, rows]) => ({ shipper, n: rows.length }));
      ({ late: orders.filter((o) => o.settled_at > o.due_at).length })`),
    call("render_chart", { dataset: "shippers", type: "bar", x: "shipper", y: ["n"] }),
    call("render_table", { dataset: "shippers" }),
    "{{s2.late}} were late.\n\n{{s4}}",
  );
  const page = join(folder, "answer.html");
  const { code, stdout, stderr } = await connector.run(
    "ask",
    "--browser",
    "--out",
    page,
    "How many were late?",
  );

  expect(code, stderr).toBe(0);
  expect(stdout).toContain(
    `${await database.number("SELECT count(*) FROM orders WHERE settled_at > due_at")} were late.`,
  );
  for (const [shipper, n] of await database.sql("SELECT shipper, count(*) FROM orders GROUP BY 1"))
    expect(stdout).toMatch(new RegExp(`  ${shipper} +${n}\n`));
  expect(stdout).toContain("[Bar chart");
  expect(stderr).toMatch(/^s1 .*: 900 rows\n( +Note: .*\n)*s2 .*\ns3 .*\ns4 .*\n900 rows read here/);
  expect(await readFile(page, "utf8")).toContain("data:image/png");
  expect(markersIn(JSON.stringify(model.last.results))).toEqual([]);
});

test("an account that is not root has Chromium's sandbox, and kill -9 leaves no process and no row", async ({
  databases,
  defer,
}) => {
  // Another account may not be able to enter the test's own folder.
  const home = await mkdtemp(join(tmpdir(), "reckon-account-"));
  defer(() => rm(home, { recursive: true }));
  const TMPDIR = join(home, "t");
  await mkdir(TMPDIR);
  const database = await databases.create("postgres");
  await database.seedOrders(900);
  const settings = `[limits]\nrun_js = "10m"\n[environments.shop]\nconnection = "${database.url}"`;
  await writeFile(join(home, "reckon.toml"), settings);
  await copyFile(reckonBinary, join(home, "reckon"));
  for (const path of [home, TMPDIR]) await chmod(path, 0o777);
  // As the systemd unit has it: no capability, and no way to gain one.
  const dropRoot = "setpriv --reuid=65534 --regid=65534 --clear-groups --no-new-privs --bounding-set=-all";
  const [program, ...first] = [...(process.getuid() === 0 ? dropRoot.split(" ") : []), join(home, "reckon")];
  const args = (...rest: string[]) => [...first, ...rest, "--config", join(home, "reckon.toml")];
  const options = { cwd: home, env: { TMPDIR } };

  const endless = await saved(home, recipeOf("Endless", fetchOrders, ["run_js", { code: "for (;;);" }]));
  const command = new Child(program, args("report", "run", endless), options);
  defer(() => command.kill("SIGKILL"));
  await expect
    .poll(async () => command.stderr + (await run(program, args("audit", "--json"), options)).stdout)
    .toContain("for (;;);");

  // A sandboxed renderer has a filter on its system calls, and an id in a namespace of its own.
  const confined = /^NSpid:\s+\d+\s+\d+.*^Seccomp:\s+2$/ms;
  await expect(() => {
    const renderers = headlessProcesses(TMPDIR).filter((pid) =>
      procFile(pid, "cmdline").includes("--type=renderer"),
    );
    expect(renderers.length).toBeGreaterThan(1);
    for (const pid of renderers) expect(procFile(pid, "status")).toMatch(confined);
  }).toPass({ timeout: 60_000 });

  await command.kill("SIGKILL");
  await expect.poll(() => headlessProcesses(TMPDIR)).toEqual([]);
  expect(await readdir(TMPDIR)).toHaveLength(1);
  expect(markersIn(textUnder(TMPDIR) + textUnder(join(home, "data")))).toEqual([]);

  const counting = await saved(home, recipeOf("Count", fetchOrders, "{{s1.row_count}} orders."));
  expect(await output(program, args("report", "run", counting), options)).toContain("900 orders.");
  expect(await readdir(TMPDIR)).toEqual([]);
});
