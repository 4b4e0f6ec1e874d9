import { readFile } from "node:fs/promises";
import { strFromU8, unzipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { download } from "./report";

/** Presses Download Excel, and reads the file with a library that did not write it. */
export async function workbook(page, within = page) {
  const path = await (await download(page, "Download Excel", within)).path();
  const sheets = Object.fromEntries((await readExcelFile(path)).map(({ sheet, data }) => [sheet, data]));
  const parts = unzipSync(await readFile(path));
  return { path, sheets, xml: (name: string) => strFromU8(parts[`xl/${name}.xml`]) };
}
