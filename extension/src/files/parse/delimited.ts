import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import Papa from "papaparse";
import type { Separator } from "../../connector/protocol.gen";
import { formatCount } from "../../values/words";
import { isValue } from "./readings";
import { commonest, filled, Refusal, type Sheet } from "./sheet";

const marks: Record<Separator, string> = { tab: "\t", semicolon: ";", comma: ",", bar: "|", none: "\0" };
const rowsToJudgeBy = 200;

/** What programs save under a spreadsheet's name. */
const impostors: [RegExp, string][] = [
  [
    /^\s*(?:MIME-Version:|<(?:!doctype html|html|head|meta|body|style|table|div)[\s>])|^\s*<[?!][\s\S]*<html/i,
    "a web page (HTML)",
  ],
  [/^\s*<(?:\?xml|Workbook)/, "an XML file"],
  [/^%PDF-/, "a PDF"],
];

export function parseDelimited(bytes: Uint8Array, encoding?: string, separator?: Separator): Sheet {
  const text = decode(bytes, encoding).replace(/\r\n?/g, "\n");
  const [, impostor] = impostors.find(([start]) => start.test(text.slice(0, 1000))) ?? [];
  if (impostor) {
    throw new Refusal(
      `This is ${impostor}, whatever its name says. Open it in Excel and save it as .xlsx, or export it as CSV.`,
    );
  }
  if (text.includes("\0")) {
    throw new Refusal(
      "This is not plain text. Choose another encoding, or save it as CSV UTF-8 or as .xlsx.",
    );
  }
  const lost = text.indexOf("\ufffd");
  const loss =
    lost < 0
      ? ""
      : `Line ${formatCount(text.slice(0, lost).split("\n").length)} has a character that is not ${(encoding ?? "utf-8").toUpperCase()}.`;
  if (loss && !encoding)
    throw new Refusal(`${loss} Choose its encoding, or save it as CSV UTF-8 or as .xlsx.`);
  return {
    ...cellsOf(text, separator ?? likeliestSeparator(text)),
    cautions: loss ? [`${loss} It is read as “\ufffd”.`] : [],
  };
}

/** As a browser reads a page: a byte-order mark wins over the encoding. */
function decode(bytes: Uint8Array, encoding = "utf-8"): string {
  try {
    return legacyHookDecode(bytes, encoding);
  } catch {
    throw new Refusal("This encoding is unknown. Choose another.");
  }
}

function cellsOf(text: string, separator: Separator): Sheet {
  const { rows, errors } = split(text, separator);
  // Cells that are copied from a spreadsheet have their quotation marks as they were typed.
  if (errors[0] && separator === "tab")
    return { rows: text.split("\n").map((line) => line.split("\t").map(tidy)), separator };
  if (errors[0]) {
    throw new Refusal(
      `Row ${formatCount((errors[0].row ?? 0) + 1)} has a quotation mark that does not close its cell. Choose another separator, or export the file again.`,
    );
  }
  return { rows, separator };
}

function split(text: string, separator: Separator, preview = 0) {
  const { data, errors } = Papa.parse(closeUp(text, marks[separator]), {
    delimiter: marks[separator],
    newline: "\n",
    preview,
    transform: tidy,
  });
  return { rows: data, errors };
}

/** In `"id", "payee"`, a space comes before the quotation mark that opens a cell. */
function closeUp(text: string, mark: string): string {
  if (!text.includes(`${mark} `) || !text.includes(' "')) return text;
  return text.replace(new RegExp(`(^|[${mark}]) *("[^"]*(?:""[^"]*)*") *(?=[${mark}]|$)`, "gm"), "$1$2");
}

/** Exports write ="00123" so that Excel keeps the zeros. */
function tidy(cell: string): string {
  const text = cell.trim();
  return /^="([^"]*)"$/.exec(text)?.[1] ?? text;
}

/** The one that gives the most rows of one width. The library's own guess is thrown by a title. */
function likeliestSeparator(text: string): Separator {
  // A lone column of amounts, whose commas are theirs.
  if (/^[^\t;,|\n]+\n\s*(?:-?\d[\d.,]*\s*(?:\n|$))+$/.test(text.slice(0, 2000).replace(/\n[^\n]*$/, "\n")))
    return "none";
  // A tie goes to the first, since a comma is the likeliest to be part of a cell.
  const scored = (["tab", "semicolon", "bar", "comma"] as const).map((separator) => {
    const { rows, errors } = split(text, separator, rowsToJudgeBy);
    const widths = rows.filter((row) => filled(row).length > 0).map((row) => row.length);
    if (isList(rows, widths)) return { separator, score: 0 };
    const { times } = commonest(widths.filter((width) => width > 1));
    // Only a title, a foot or a comment has fewer cells, so a table of one column is mostly such rows.
    const isTable = times > 1 ? times * 10 >= widths.length : widths.at(-1) !== 1;
    return { separator, score: isTable ? times / (1 + errors.length) : 0 };
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return best?.score ? best.separator : /^\s*[^\n]*,/.test(text.slice(0, 2000)) ? "comma" : "none";
}

/** One column, a few of whose cells happen to hold the separator. A table under a title has a gap before it, or values. */
function isList(rows: string[][], widths: number[]): boolean {
  const wide = rows.filter((row) => row.length > 1);
  const first = rows.findIndex((row) => row.length > 1);
  if (widths[0] !== 1 || wide.length * 2 > widths.length || filled(rows[first - 1]).length === 0)
    return false;
  return wide.length === 1 || wide[0]?.some(isValue) === true || !wide.some((row) => row.some(isValue));
}
