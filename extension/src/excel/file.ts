import type { Connector } from "../connector/client";
import { auditExport } from "../document/audit";
import { fileNameOf } from "../document/byline";
import { type RunDocument, tablesIn } from "../document/document";
import type { Link } from "../offscreen/link";
import { checkFits, workbookOf } from "./workbook";

/** A document as a workbook, once the connector has audited it. */
export async function workbookFile(
  doc: RunDocument,
  link: Link,
  connector: Connector,
  withCode: boolean,
): Promise<{ name: string; content: Blob }> {
  checkFits(doc);
  const rows = tablesIn(doc).reduce((sum, { table }) => sum + table.total, 0);
  await auditExport(connector, doc, "xlsx", rows);
  return { name: fileNameOf(doc, "xlsx"), content: await workbookOf(doc, link, withCode) };
}
