// zip.js opens the archive because it checks the checksums.
import { BlobReader, type FileEntry, TextWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { getFormatFromId } from "numfmt";
import { formatBytes } from "../../values/words";
import { type NumberReader, numberReader } from "./formats";
import { Refusal, type Sheet } from "./sheet";
import { parseStrings, parseWorksheet, type Shared } from "./worksheet";
import { elements, isTrue, unescaped } from "./xml";

/** A sheet of cells, which is unpacked when it is first read. A chart's own tab is none. */
export interface Tab {
  name: string;
  hidden: boolean;
  read(): Promise<Sheet>;
}

/** Gives the XML at a path, which is empty if there is none. */
type Parts = (path: string) => Promise<string>;

export const damaged = () =>
  new Refusal(
    "This workbook is damaged, or is no .xlsx file. Open it in Excel, and save it again as .xlsx or CSV.",
  );

function refuse(error: unknown): never {
  throw error instanceof Refusal ? error : damaged();
}

export function openWorkbook(file: Blob, maxUnpackedBytes: number): Promise<Tab[]> {
  return partsOf(file, maxUnpackedBytes).then(tabsOf).catch(refuse);
}

async function partsOf(file: Blob, maxBytes: number): Promise<Parts> {
  // One flipped bit could change an amount. An extension may not start the library's blob: workers.
  const archive = new ZipReader(new BlobReader(file), { checkCrc32: true, useWebWorkers: false });
  const entries = new Map<string, FileEntry>();
  for (const entry of await archive.getEntries({ filenameValidation: "tolerant" }))
    if (!entry.directory) entries.set(pathOf(entry.filename), entry);
  let bytes = 0;
  return async (path) => {
    const entry = entries.get(path);
    // The library stops a part at the size that it declares.
    bytes += entry?.uncompressedSize ?? 0;
    if (bytes > maxBytes) {
      throw new Refusal(
        `This workbook unpacks to ${formatBytes(bytes)}, and the limit is ${formatBytes(maxBytes)}. Save only the rows that you need, in a new file.`,
      );
    }
    return (await entry?.getData(new TextWriter())) ?? "";
  };
}

/** Parts name each other as pages do. Capitals, and the way that a slash leans, do not count. */
function pathOf(target: string, from = "/"): string {
  return new URL(target, `file://${from}`).pathname.toLowerCase();
}

async function relationsOf(parts: Parts, path: string) {
  const xml = await parts(path.replace(/[^/]*$/, (name) => `_rels/${name}.rels`));
  return elements(xml, "Relationship").map(({ Id, Type = "", Target }) => ({
    id: Id,
    type: Type.slice(Type.lastIndexOf("/") + 1),
    path: pathOf(unescaped(Target), path),
  }));
}

async function tabsOf(parts: Parts): Promise<Tab[]> {
  const main = (await relationsOf(parts, "/")).find(({ type }) => type === "officeDocument");
  const path = main?.path ?? "/xl/workbook.xml";
  const [workbook, relations] = [await parts(path), await relationsOf(parts, path)];
  const related = (name: string) =>
    parts(relations.find(({ type }) => type === name)?.path ?? pathOf(`${name}.xml`, path));
  const in1904 = elements(workbook, "workbookPr").some(({ date1904 }) => isTrue(date1904));
  const shared: Shared = {
    strings: parseStrings(await related("sharedStrings")),
    numberReader: readersOf(await related("styles"), in1904),
  };
  const sheets = new Map(
    relations.filter(({ type }) => type === "worksheet").map(({ id, path }) => [id, path]),
  );
  return elements(workbook, "sheet").flatMap((attributes) => {
    const part = sheets.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
    if (!part) return [];
    const name = unescaped(attributes.name);
    let sheet: Promise<Sheet> | undefined;
    function parse(xml: string): Sheet {
      if (!xml) throw damaged();
      return { name, ...parseWorksheet(xml, shared) };
    }
    return {
      name,
      hidden: (attributes.state ?? "visible") !== "visible",
      read: () => (sheet ??= parts(part).then(parse).catch(refuse)),
    };
  });
}

function readersOf(styles: string, in1904: boolean): Shared["numberReader"] {
  const codes = new Map(
    elements(styles, "numFmt", "numFmts").map((f) => [f.numFmtId, unescaped(f.formatCode)]),
  );
  const ids = elements(styles, "xf", "cellXfs").map(({ numFmtId }) => numFmtId);
  const readers = new Map<string, NumberReader>();
  return (style = "0") => {
    const id = ids[Number(style)] ?? "0";
    const reader = readers.get(id) ?? numberReader(codes.get(id) ?? getFormatFromId(Number(id)), in1904);
    readers.set(id, reader);
    return reader;
  };
}
