import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Database } from "../tests/support";
import { repository } from "../tests/support/paths";

// scripts/setup/dbhub.sh installs both.
const NODE = join(repository, ".tools/node/bin/node");
const PROGRAM = join(repository, ".tools/dbhub/node_modules/@bytebase/dbhub/dist/index.js");

const NEWLINE = 10;

/** DBHub, spoken to as an MCP client would: JSON-RPC over its standard streams. */
export class DBHub {
  readonly process;
  private requests = 0;
  private chunks: Buffer[] = [];
  private onLine: (chunks: Buffer[]) => void;
  private readonly died: Promise<undefined>;

  private constructor({ engine, url }: Database, folder: string) {
    const dsn = engine === "mysql" ? url.replace(/^mysql:/, "mariadb:") : url;
    this.process = spawn(NODE, [PROGRAM, "--transport", "stdio", "--dsn", dsn], {
      cwd: folder,
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.died = once(this.process, "exit").then(() => undefined);
    this.process.stdout.on("data", (chunk: Buffer) => {
      this.chunks.push(chunk);
      if (chunk.at(-1) === NEWLINE) this.onLine(this.chunks.splice(0));
    });
  }

  static async start(database: Database, folder: string) {
    const hub = new DBHub(database, folder);
    const clientInfo = { name: "reckon-bench", version: "1" };
    const hello = await hub.call("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo,
    });
    if (!hello) throw new Error("DBHub did not start. Run scripts/setup/dbhub.sh.");
    hub.send({ method: "notifications/initialized" });
    return hub;
  }

  /** The time until the answer's last byte, unparsed, and the text that a model would get. Nothing if DBHub dies. */
  async executeSQL(sql: string) {
    const start = performance.now();
    const chunks = await this.call("tools/call", { name: "execute_sql", arguments: { sql } });
    const ms = performance.now() - start;
    if (!chunks) return undefined;
    const { result, error } = JSON.parse(Buffer.concat(chunks).toString());
    if (error || result.isError)
      throw new Error(`DBHub refused: ${error?.message ?? result.content[0].text}`);
    return { ms, text: result.content[0].text as string };
  }

  async close() {
    this.process.kill("SIGKILL");
    await this.died;
  }

  private call(method: string, params: object) {
    const answer = new Promise<Buffer[]>((resolve) => {
      this.onLine = resolve;
    });
    this.send({ id: ++this.requests, method, params });
    return Promise.race([answer, this.died]);
  }

  private send(message: object) {
    this.process.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
