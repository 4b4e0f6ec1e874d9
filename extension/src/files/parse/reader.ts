import { type FileChoices, MaxSampleRows, type Separator } from "../../connector/protocol.gen";
import type { Tagged } from "../../values/tagged";
import { choicesOf } from "./choices";
import { parseDelimited } from "./delimited";
import { checkColumns, type Earlier } from "./earlier";
import { unsettled } from "./questions";
import { filled, Refusal, type Sheet } from "./sheet";
import { rowsOf, streamOf, tooLarge } from "./stream";
import { placeHeader, readTable, type Table } from "./table";
import { damaged, openWorkbook, type Tab } from "./workbook";

/** What the user has changed in the preview. */
export interface Choices extends FileChoices {
  sheet?: string;
}

/** How a file reads under some choices, as far as it does. */
export interface Preview {
  format?: "text" | "workbook";
  sheets?: Omit<Tab, "read">[];
  sheet?: string;
  encoding?: string;
  separator?: Separator;
  header?: number;
  headerRows?: number;
  table?: Omit<Table, "columns"> & {
    columns: Omit<Table["columns"][number], "values">[];
    sample: Tagged[][];
  };
  problem?: string;
  /** It is there once nothing is left to ask. */
  ready?: { stream: Blob; args: Earlier };
}

/** Quotes, padding and other sheets make a file larger than its rows, and XML far more so. */
const maxFileBytes = (datasetBytes: number) => Math.max(4 * datasetBytes, 1e6);
const maxUnpackedBytes = (datasetBytes: number) => Math.min(10 * maxFileBytes(datasetBytes), 500e6);

/** Reads one file, again whenever the choices change. */
export class Reader {
  readonly #earlier: Earlier;
  #tabs?: Promise<Tab[]>;

  /** `earlier` is the step that a replay needs the file for. */
  constructor(
    private readonly file: File,
    private readonly datasetBytes: number,
    earlier: Earlier = { readings: {} },
  ) {
    this.#earlier = { ...earlier, choices: choicesOf(earlier) };
  }

  /** A replay may be given a file that is saved another way, so the earlier separator and encoding hold only if they must. */
  async preview(choices: Choices): Promise<Preview> {
    const before = this.#earlier.choices;
    const previews: Preview[] = [];
    for (const encoding of new Set([choices.encoding, choices.encoding ?? before?.encoding])) {
      for (const separator of new Set([choices.separator ?? before?.separator, choices.separator])) {
        const preview = await this.#read({ ...choices, encoding, separator });
        if (!preview.problem || preview.format !== "text") return preview;
        previews.unshift(preview);
      }
    }
    return previews.findLast(({ table }) => table) ?? (previews[0] as Preview);
  }

  async #read(choices: Choices): Promise<Preview> {
    const preview: Preview = {};
    try {
      const sheet = await this.#sheet(choices, preview);
      const header = placeHeader(sheet, choices, this.#earlier);
      Object.assign(preview, { separator: sheet.separator, header: header.row, headerRows: header.rows });
      const table = readTable(sheet, header, choices, this.#earlier);
      if (sheet.separator)
        Object.assign(table.choices, { encoding: choices.encoding, separator: choices.separator });
      const columns = table.columns.map(({ values: _, ...column }) => column);
      preview.table = { ...table, columns, sample: rowsOf(table, 0, MaxSampleRows) };
      checkColumns(columns, this.#earlier);
      const stream = streamOf(table, this.file.name, sheet.name, this.datasetBytes);
      if (unsettled(preview.table).length > 0) return preview;
      const readings = Object.fromEntries(columns.map(({ name, reading = "text" }) => [name, reading]));
      preview.ready = { stream, args: { sheet: sheet.name, readings, choices: table.choices } };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      preview.problem = error.message;
    }
    return preview;
  }

  async #sheet({ sheet, encoding, separator }: Choices, preview: Preview): Promise<Sheet> {
    if (this.file.size > maxFileBytes(this.datasetBytes)) throw tooLarge(this.datasetBytes);
    const start = new Uint8Array(await this.file.slice(0, 4).arrayBuffer());
    const opensWith = (...mark: number[]) => mark.every((byte, at) => start[at] === byte);
    // An encrypted workbook is wrapped in the old format's container.
    if (opensWith(0xd0, 0xcf, 0x11, 0xe0)) {
      throw new Refusal(
        "This workbook is encrypted, or in the old .xls format. Open it in Excel, and save it as .xlsx with no password.",
      );
    }
    if (!opensWith(0x50, 0x4b, 3, 4)) {
      Object.assign(preview, { format: "text", encoding });
      return parseDelimited(new Uint8Array(await this.file.arrayBuffer()), encoding, separator);
    }
    preview.format = "workbook";
    this.#tabs ??= openWorkbook(this.file, maxUnpackedBytes(this.datasetBytes));
    const tabs = await this.#tabs;
    preview.sheets = tabs.map(({ name, hidden }) => ({ name, hidden }));
    const tab =
      tabs.find(({ name }) => name === (sheet ?? this.#earlier.sheet)) ?? (await likeliestTab(tabs));
    preview.sheet = tab.name;
    return tab.read();
  }
}

/** The first visible one that has a table, and not only a cover's few words. */
async function likeliestTab(tabs: Tab[]): Promise<Tab> {
  const visible = tabs.filter(({ hidden }) => !hidden);
  let [best, most] = [visible[0] ?? tabs[0], 0];
  for (const tab of visible) {
    const { rows } = await tab.read();
    if (rows.some((row) => filled(row).length > 1)) return tab;
    if (rows.length > most) [best, most] = [tab, rows.length];
  }
  if (!best) throw damaged();
  return best;
}
