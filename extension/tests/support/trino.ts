import assert from "node:assert/strict";
import { join } from "node:path";
import { repository } from "./paths";

/** The connection string of the Trino that `testdb run --trino` started. Its schema is tpch.sf1. */
export function trinoURL() {
  const url = process.env.RECKON_TEST_TRINO;
  assert(url, "RECKON_TEST_TRINO is not set; run `go tool task test:trino` or `go tool task bench:trino`");
  return url;
}

/** The command with which Trino's own client prints a query's rows. */
export function trinoClient(url: string, sql: string, format: "TSV" | "NULL") {
  const tools = join(repository, ".tools/trino");
  const { host, pathname, username } = new URL(url);
  const options = [`--user=${username}`, `--output-format=${format}`, `--execute=${sql}`];
  const args = ["-jar", join(tools, "trino-cli-executable.jar"), ...options, `http://${host}${pathname}`];
  return [join(tools, "bin/java"), args] as const;
}
