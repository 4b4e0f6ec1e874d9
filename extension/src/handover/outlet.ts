import type { Connector } from "../connector/client";
import { MaxTitleLength } from "../connector/protocol.gen";
import { checkFits, workbookOf } from "./excel/workbook";
import { fileNameOf, type Handout } from "./handout";
import { complete, pageOf } from "./page";
import { tablesOf } from "./tables";

export interface NamedFile {
  name: string;
  content: Blob;
}

/** Makes the forms in which an answer or a report leaves. None is made until the connector has audited it. */
export class Outlet {
  constructor(
    /** Makes a new one each time. */
    private readonly handout: () => Promise<Handout>,
    private readonly connector: Connector,
  ) {}

  /** A handout that stands alone, with each table's rows. */
  async completed(format: string): Promise<Handout> {
    const made = await this.#gathered(format);
    await this.#audit(made, format, await complete(made));
    return made;
  }

  async workbook(withCode: boolean): Promise<NamedFile> {
    const made = await this.#gathered("xlsx");
    const tables = await tablesOf(made);
    checkFits(tables);
    const rows = tables.reduce((rows, { start }) => rows + start.total, 0);
    await this.#audit(made, "xlsx", rows);
    return { name: fileNameOf(made, "xlsx"), content: await workbookOf(made, tables, withCode) };
  }

  /** One HTML page, which is to be kept as it is or printed. */
  async page(format: "html" | "print" | "pdf", withCode: boolean): Promise<NamedFile> {
    const made = await this.completed(format);
    return { name: fileNameOf(made, format), content: await pageOf(made, withCode) };
  }

  /** On the clipboard a gap is seen at once. A file with one would be sent on as if it were whole. */
  async #gathered(format: string): Promise<Handout> {
    const made = await this.handout();
    if (format !== "clipboard" && made.body.querySelector(".gone-figure"))
      throw new Error("Some of this answer was not stored. Press Recompute first.");
    return made;
  }

  #audit({ link, title }: Handout, format: string, rows: number): Promise<void> {
    const source = [...title.replace(/\p{Cc}/gu, " ")].slice(0, MaxTitleLength).join("");
    return this.connector.export(link.thread.peek().investigation.id, {
      source,
      format,
      rows,
    });
  }
}
