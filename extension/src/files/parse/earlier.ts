// What a replay takes from the step that it repeats.
import type { ColumnChoice, ReadFileArgs, Reading } from "../../connector/protocol.gen";
import { familyOf } from "./choices";
import { type Header, headingsOf } from "./header";
import { namesOf, placesInUse } from "./names";
import { maxHeaderRow, own, Refusal, type Sheet } from "./sheet";

export type Earlier = Pick<ReadFileArgs, "sheet" | "readings" | "choices">;

/** How a column was read, and what the user had said of it. */
export interface EarlierColumn {
  reading?: Reading;
  chosen: ColumnChoice;
}

export function earlierColumn({ readings, choices }: Earlier, name: string): EarlierColumn {
  const [reading, chosen = {}] = [own(readings, name), own(choices?.columns, name)];
  const fixed = reading === "empty" ? undefined : reading;
  const agrees = !fixed || fixed === "text" || familyOf(fixed) === familyOf(chosen.reading ?? fixed);
  return { reading: (agrees && chosen.reading) || fixed, chosen };
}

/** The first header that gives the names that the steps need. Another file may have it in another row. */
export function findHeader(sheet: Sheet, likely: Header[], wanted: string[]): Header | undefined {
  const others = [1, 2].flatMap((rows) =>
    Array.from({ length: Math.min(maxHeaderRow, sheet.rows.length) }, (_, at) => ({ row: at + 1, rows })),
  );
  const isMadeUp = wanted.every((name) => /^column_\d+$/.test(name));
  return [...likely, ...(isMadeUp ? [] : others)].find((header) => {
    if (header.row > sheet.rows.length) return false;
    const headings = headingsOf(sheet, header);
    const places = placesInUse([headings, ...sheet.rows.slice(header.row, header.row + maxHeaderRow)]);
    const names = new Set(
      namesOf(
        places.map((at) => headings[at] ?? ""),
        wanted,
      ),
    );
    return wanted.every((name) => names.has(name));
  });
}

/** JavaScript would read a missing column as undefined, or join amounts as text, and carry on. */
export function checkColumns(columns: { name: string; reading?: Reading }[], { readings }: Earlier): void {
  const missing = Object.keys(readings).filter((name) => !columns.some((column) => column.name === name));
  if (missing.length > 0) {
    const names = new Intl.ListFormat("en-US").format(missing.map((name) => `“${name}”`));
    throw new Refusal(
      `This file lacks ${names}, which the steps were written for. Choose another header row, sheet or file.`,
    );
  }
  for (const [name, before] of Object.entries(readings)) {
    const now = columns.find((column) => column.name === name)?.reading ?? before;
    if (before !== "text" && before !== "empty" && familyOf(now) !== familyOf(before)) {
      throw new Refusal(
        `The steps were written for “${name}” as a ${familyOf(before)}. Choose that type, or another file.`,
      );
    }
  }
}
