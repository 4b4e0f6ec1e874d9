import type { FileChoices } from "../../connector/protocol.gen";
import { counted, formatCount } from "../../values/words";
import { type ReadColumn, readColumn } from "./column";
import { type Earlier, earlierColumn, findHeader } from "./earlier";
import { firstRowOf, type Header, headingsOf, isInDoubt, suggestHeader } from "./header";
import { checkNames, namesOf, placesInUse } from "./names";
import type { Question } from "./questions";
import { type Line, type Rows, rowsUnder } from "./rows";
import { commonest, filled, own, quoted, Refusal, type Sheet, textOf } from "./sheet";

export interface Table extends Omit<Rows, "lines"> {
  rows: number;
  columns: (ReadColumn & { name: string })[];
  /** What the user has said, now or for the earlier file, that still holds. */
  choices: FileChoices;
}

/** A header, with the user's word for it if there is one. */
export interface Placed extends Header {
  chosen: boolean;
  question?: Question;
}

export function placeHeader(sheet: Sheet, choices: FileChoices, earlier: Earlier): Placed {
  const chosenIn = ({ header, header_rows = 1 }: FileChoices = {}) =>
    header === undefined ? undefined : { row: header, rows: header_rows };
  const [now, before, suggested] = [chosenIn(choices), chosenIn(earlier.choices), suggestHeader(sheet)];
  const wanted = Object.keys(earlier.readings);
  const found =
    now || wanted.length === 0
      ? undefined
      : findHeader(sheet, before ? [before, suggested] : [suggested], wanted);
  const header = now ?? found ?? suggested;
  const chosen = header === now || header === before;

  // Names that the steps already use settle it.
  const at = firstRowOf(sheet.rows);
  if (found?.row || suggested.rows > 1 || !isInDoubt(sheet.rows, at)) return { ...header, chosen };
  const answered = chosen ? [0, at + 1].indexOf(header.row) : undefined;
  const cells = quoted(filled(sheet.rows[at]).map(textOf).join(", "));
  const question = {
    label: "First row",
    text: `Row ${at + 1} could be the columns' names, or data: ${cells}. Names always go to the model.`,
    answers: [
      { label: "Data", choice: { header: 0, header_rows: undefined } },
      { label: "Names", choice: { header: at + 1, header_rows: undefined } },
    ],
    answered,
  };
  return { ...header, chosen, question: answered === -1 ? undefined : question };
}

/** Gives a sheet's cells their meaning. */
export function readTable(sheet: Sheet, header: Placed, choices: FileChoices, earlier: Earlier): Table {
  const headings = headingsOf(sheet, header);
  if (!sheet.rows.some((row) => filled(row).length > 0))
    throw new Refusal(`This ${sheet.name ? "sheet" : "file"} is empty. Choose another.`);
  if (header.row > 0 && filled(headings).length === 0)
    throw new Refusal(`Row ${header.row} is empty. Choose the row that names the columns.`);

  const aboutRows = {
    keep_totals: choices.keep_totals ?? earlier.choices?.keep_totals,
    keep_hidden: choices.keep_hidden ?? earlier.choices?.keep_hidden,
    repeat_merged: choices.repeat_merged ?? earlier.choices?.repeat_merged,
  };
  const { lines, ...rows } = rowsUnder(header.row, sheet, aboutRows);
  const shifted = sheet.separator && header.row > 0 ? checkWidths(headings.length, lines) : [];

  const places = placesInUse([headings, ...lines.map(({ cells }) => cells)]);
  const names = namesOf(
    places.map((at) => headings[at] ?? ""),
    Object.keys(earlier.readings),
  );
  checkNames(names);
  const numbers = lines.map(({ number }) => number);
  const columns = names.map((name, i) => {
    const cells = lines.map((line) => line.cells[places[i] as number] ?? "");
    return {
      name,
      ...readColumn(name, cells, numbers, own(choices.columns, name) ?? {}, earlierColumn(earlier, name)),
    };
  });
  const said = columns.filter(({ choice }) => Object.values(choice).some(Boolean));
  return {
    ...rows,
    rows: lines.length,
    columns,
    questions: header.question ? [header.question, ...rows.questions] : rows.questions,
    cautions: [...(sheet.cautions ?? []), ...shifted, ...rows.cautions],
    choices: {
      ...aboutRows,
      ...(header.chosen && { header: header.row, header_rows: header.rows }),
      columns: Object.fromEntries(said.map(({ name, choice }) => [name, choice])),
    },
  };
}

/** In a text file, a row of another length has had its cells shifted, or cut off. */
function checkWidths(width: number, lines: Line[]): string[] {
  const long = lines.find(({ cells }) => cells.length > width && filled(cells.slice(width)).length > 0);
  if (long) {
    throw new Refusal(
      `Row ${formatCount(long.number)} has more cells than the header, so they may be in the wrong columns. Choose another header row or separator, or mend that row.`,
    );
  }
  const usual = Math.min(width, commonest(lines.slice(0, 200).map(({ cells }) => cells.length)).count);
  const short = lines.filter(({ cells }) => cells.length < usual);
  if (!short[0]) return [];
  return [
    `Cells are missing from ${counted(short.length, "row")}, first from row ${formatCount(short[0].number)}. They are read as empty. Check that the file is whole.`,
  ];
}
