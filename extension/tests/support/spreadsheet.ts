import { strToU8, zipSync } from "fflate";

/** Text, a number, nothing, the attributes and content of a cell's XML, or a number with its format. */
type Cell = string | number | null | { attributes: string; xml: string } | { code: string; value: number };

const [DATE, TIME, PADDED] = [1, 2, 3];
const styled = (style: number, value: number) => ({ attributes: `s="${style}"`, xml: `<v>${value}</v>` });
export const serialDate = (days: number) => styled(DATE, days);
export const serialTime = (days: number) => styled(TIME, days);
export const padded = (value: number) => styled(PADDED, value);

export const formatted = (value: number, code: string) => ({ code, value });

const escaped = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

function cellXML(cell: Cell, address: string, codes: string[]) {
  if (cell === null || cell === "") return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (cell.code) return cellXML(styled(PADDED + codes.push(cell.code), cell.value), address, codes);
  if (typeof cell === "object") return `<c r="${address}" ${cell.attributes}>${cell.xml}</c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${escaped(cell)}</t></is></c>`;
}

/** An .xlsx file, written by hand so that a test can put in it what other programs do. */
export function workbook(
  sheets: Record<string, Cell[][]>,
  {
    date1904 = "false",
    level = 1,
    parts = {},
    hiddenSheets = [],
    hiddenRows = [],
    merges = [],
    slash = "/",
  } = {},
) {
  const names = Object.keys(sheets);
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const xml = {
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><workbookPr date1904="${date1904}"/><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" ${hiddenSheets.includes(name) ? 'state="hidden" ' : ""}r:id="r${at}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Type="${relations}/worksheet" Target="worksheets/sheet${at}.xml"/>`).join("")}</Relationships>`,
  };
  const codes = [];
  Object.values(sheets).forEach((rows, sheet) => {
    const lines = rows.map(
      (row, at) =>
        `<row r="${at + 1}"${hiddenRows.includes(at + 1) ? ' hidden="1"' : ""}>${row.map((cell, column) => cellXML(cell, `${String.fromCharCode(65 + column)}${at + 1}`, codes)).join("")}</row>`,
    );
    xml[`xl/worksheets/sheet${sheet}.xml`] =
      `<worksheet><sheetData>${lines.join("")}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells></worksheet>`;
  });
  const own = ["000000", ...codes];
  xml["xl/styles.xml"] =
    `<styleSheet><numFmts>${own.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${escaped(code)}"/>`).join("")}</numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/>${own.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join("")}</cellXfs></styleSheet>`;
  return zipSync(
    Object.fromEntries(
      Object.entries({ ...xml, ...parts }).map(([path, text]) => [
        path.replaceAll("/", slash),
        strToU8(text),
      ]),
    ),
    { level },
  );
}
