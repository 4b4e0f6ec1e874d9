import type { FileChoices, ReadFileArgs, Reading } from "../../connector/protocol.gen";

/** Readings of one family give a snippet values of one type. */
export function familyOf(reading: Reading): string {
  return reading.replace(/_.*/, "");
}

/** The step's choices. If it recorded none, a reading that is never the default was chosen, or shown by the cells. */
export function choicesOf({ choices, readings }: Pick<ReadFileArgs, "readings" | "choices">): FileChoices {
  const telling = Object.entries(readings).filter(
    ([, reading]) => reading.includes("_") && reading !== "date_dmy" && reading !== "number_point",
  );
  return choices ?? { columns: Object.fromEntries(telling.map(([name, reading]) => [name, { reading }])) };
}
