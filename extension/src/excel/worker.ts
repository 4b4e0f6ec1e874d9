import { createBirpc } from "birpc";
import writeExcelFile from "write-excel-file/universal";
import type { Fact } from "../document/document";
import type { Presented } from "../document/present";
import type { Tagged } from "../values/tagged";
import { Book } from "./book";

const book = new Book();

const writer = {
  begin: (table: Presented, remarks?: string[], warning?: string) => book.begin(table, remarks, warning),
  add: (rows: Tagged[][]) => book.add(rows),
  finish: (about: Fact[]) =>
    writeExcelFile(book.sheets(about), { fontFamily: "Arial", fontSize: 10 }).toBlob(),
};

/** One worker writes one workbook. */
export type Writer = typeof writer;

createBirpc(writer, {
  post: (message) => postMessage(message),
  on: (receive) => addEventListener("message", ({ data }) => receive(data)),
});
