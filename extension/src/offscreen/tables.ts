import type { Table } from "../sandbox/messages";
import { pathText, walk } from "../values/path";
import type { Selection } from "../values/selection";
import { decode } from "../values/tagged";
import type { TableSource } from "./link";
import type { Workspace } from "./workspace";

/** Finds a source's rows. Those that came with a step's value outlive the sandbox, and are handed back to it. */
export function tableOf(source: TableSource, { thread, kept }: Workspace): Table {
  if ("query" in source) return { query: source.query, stream: kept.of(source.query) };
  if ("dataset" in source) return { dataset: source.dataset, only: source.only };
  const { results, steps } = thread;
  const whole = results[source.step]?.value ?? steps.find(({ id }) => id === source.step)?.value;
  const value = whole === undefined ? undefined : walk(whole, source.path);
  return value === undefined || decode(value).kind === "large" ? source : { value };
}

/** Makes a CSV file, once the connector has allowed and audited it. */
export async function exportCSV(
  workspace: Workspace,
  source: TableSource,
  selection?: Selection,
): Promise<Blob> {
  const { connector, id, sandbox } = workspace;
  const table = tableOf(source, workspace);
  const { total } = await sandbox.page(table, 0, 0, selection);
  const name = "dataset" in source ? source.dataset : pathText(source.step, source.path);
  await connector.export(id, { source: name, format: "csv", rows: total });
  return sandbox.csv(table, selection);
}
