import type { Connector } from "../connector/client";
import { MaxTitleLength } from "../connector/protocol.gen";
import type { RunDocument } from "./document";

/** Tells the connector that a document's rows are about to leave. It may refuse. */
export function auditExport(
  connector: Connector,
  { investigation, title }: RunDocument,
  format: string,
  rows: number,
): Promise<void> {
  const source = [...title.replace(/\p{Cc}/gu, " ")].slice(0, MaxTitleLength).join("");
  return connector.export(investigation.id, { source, format, rows });
}
