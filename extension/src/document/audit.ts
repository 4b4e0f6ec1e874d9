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
  return connector.export(investigation.id, { source: oneLine(title), format, rows });
}

/** Text as the connector takes a name. */
export function oneLine(text: string, maxLength = MaxTitleLength): string {
  return [...text.replace(/\p{Cc}/gu, " ")].slice(0, maxLength).join("");
}
