import { createBirpc } from "birpc";
import { creditOf } from "../connector/sources";
import { asOf } from "../document/byline";
import { rowsOf } from "../document/complete";
import { type Fact, type RunDocument, tablesIn } from "../document/document";
import { markLine } from "../document/marks";
import { bodyText } from "../document/text";
import type { Link } from "../offscreen/link";
import { counted, formatCount } from "../values/words";
import type { Writer } from "./worker";

/** Excel's limit, less a heading and a total. */
const maxRows = 1_048_574;
/** The library builds a workbook whole in memory, at some hundreds of bytes a cell. */
const maxCells = 4_000_000;

export function checkFits(doc: RunDocument): void {
  const instead = "Press Show rows and Download CSV instead, or narrow the query.";
  let cells = 0;
  for (const { title, total, columns } of tablesIn(doc).map(({ table }) => table)) {
    if (total > maxRows)
      throw new Error(
        `“${title}” has ${counted(total, "row")}, and a sheet in Excel holds ${formatCount(maxRows)}. ${instead}`,
      );
    cells += total * columns.length;
  }
  if (cells > maxCells)
    throw new Error(
      `These tables have ${formatCount(cells)} cells, and a workbook may have ${formatCount(maxCells)}. ${instead}`,
    );
}

/** Writes a workbook in a worker, which leaves the page free. */
export async function workbookOf(doc: RunDocument, link: Link, withCode: boolean): Promise<Blob> {
  const worker = new Worker("excel.js");
  const writer = createBirpc<Writer>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
      timeout: -1,
    },
  );
  worker.addEventListener("error", () =>
    writer.$close(new Error("The workbook could not be written. Try Download CSV.")),
  );
  try {
    for (const figure of tablesIn(doc)) {
      const doubt = figure.marks?.find(({ kind }) => kind === "doubtful");
      await writer.begin(figure.table, figure.marks?.map(markLine), doubt && markLine(doubt));
      for await (const rows of rowsOf(figure, link, maxRows)) await writer.add(rows);
    }
    return await writer.finish(aboutOf(doc, withCode));
  } finally {
    worker.terminate();
  }
}

function aboutOf(doc: RunDocument, withCode: boolean): Fact[] {
  const { investigation } = doc;
  const sources = doc.steps.flatMap((step): Fact[] => {
    const { title, rows, args } = step;
    const [sql, code] = [step.statement ?? args.sql, args.code];
    if (rows === undefined) return withCode && code ? [["Calculation", `${title}\n${code}`]] : [];
    if (args.file) return [["File", `${title}: ${counted(rows, "row")} from ${args.file}`]];
    const extent = [counted(rows, "row"), creditOf(investigation, step)].filter(Boolean).join(" from ");
    return [["Query", `${title}: ${extent}${withCode ? `\n${sql}` : ""}`]];
  });
  const text = bodyText(doc, { wordsOnly: true });
  return [
    ["Title", doc.title],
    ["Figures as of", asOf(doc)],
    ...doc.facts,
    ...(text ? [["Text", text] satisfies Fact] : []),
    ...sources,
  ];
}
