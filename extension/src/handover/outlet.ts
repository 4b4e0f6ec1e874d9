import type { Connector } from "../connector/client";
import { ConnectorError } from "../connector/error";
import { type KeptRun, MaxKeptBytes, MaxKeptForLength } from "../connector/protocol.gen";
import { auditExport, oneLine } from "../document/audit";
import { fileNameOf } from "../document/byline";
import { withRows } from "../document/complete";
import { figuresOf, type RunDocument, tablesIn } from "../document/document";
import type { Filler } from "../document/filler";
import { forReaders } from "../document/for-readers";
import { workbookFile } from "../excel/file";
import { formatBytes } from "../values/words";
import { KeptClient } from "./kept/client";
import { pageOf } from "./page";

/** A table in a page, in print, in text or on the clipboard stops here, and says so. */
export const maxShownRows = 1000;

export interface NamedFile {
  name: string;
  content: Blob;
}

/** Makes the forms in which an answer or a report leaves. None is made until the connector has audited it. */
export class Outlet {
  constructor(
    private readonly build: (filler: Filler) => RunDocument,
    private readonly filler: Filler,
    private readonly connector: Connector,
  ) {}

  /** A document that stands alone, with each table's rows. */
  async completed(format: string): Promise<RunDocument> {
    const doc = await this.#withRows(format);
    await auditExport(this.connector, doc, format, rowsIn(doc));
    return doc;
  }

  async workbook(withCode: boolean): Promise<NamedFile> {
    return workbookFile(await this.#gathered("xlsx"), this.filler.link, this.connector, withCode);
  }

  /** One HTML page, which is to be kept as it is or printed. */
  async page(format: "html" | "print" | "pdf", withCode: boolean): Promise<NamedFile> {
    const doc = await this.completed(format);
    return { name: fileNameOf(doc, format), content: await pageOf(doc, withCode) };
  }

  /** Stores the page on the connector, which audits that itself. `answer` is the seq of the reply that it shows. */
  async keep(withCode = false, answer?: number): Promise<KeptRun> {
    const doc = await this.#withRows("kept");
    const page = await pageOf(doc, withCode);
    // A browser that is cut off while it sends a body reports a lost connection, and not the refusal.
    if (page.size > MaxKeptBytes) {
      const sizes = `A kept run can have ${formatBytes(MaxKeptBytes)}, and this one has ${formatBytes(page.size)}.`;
      throw new ConnectorError("too_large", `${sizes} Show fewer charts or rows, or download it instead.`);
    }
    const facts = doc.facts.filter(([name]) => name !== "Database").map((fact) => fact.join(": "));
    const [whole, plain] = [await page.text(), await (await pageOf(forReaders(doc), false)).text()];
    return new KeptClient(this.connector).add(doc.investigation.id, {
      title: oneLine(doc.title),
      for: oneLine(facts.join(" · "), MaxKeptForLength),
      answer,
      rows: rowsIn(doc),
      page: whole,
      for_readers: plain === whole ? undefined : plain,
    });
  }

  async #withRows(format: string): Promise<RunDocument> {
    return withRows(await this.#gathered(format), this.filler.link, maxShownRows);
  }

  /** On the clipboard a gap is seen at once. A file with one would be sent on as if it were whole. */
  async #gathered(format: string): Promise<RunDocument> {
    const doc = await this.filler.whole(this.build);
    if (format !== "clipboard" && figuresOf(doc).some(({ kind }) => kind === "gone"))
      throw new Error("Some of this answer was not stored. Press Recompute first.");
    return doc;
  }
}

function rowsIn(doc: RunDocument): number {
  return tablesIn(doc).reduce((sum, { table }) => sum + table.rows.length, 0);
}
