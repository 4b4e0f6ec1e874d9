import type { FileChoices } from "../../connector/protocol.gen";
import type { ReadColumn } from "./column";

/** What only the user can settle about a table. Each answer is a choice. */
export interface Question {
  label: string;
  text: string;
  answers: { label: string; choice: FileChoices }[];
  /** The place of the answer that holds, if there is one yet. */
  answered?: number;
}

interface Asking {
  questions: Question[];
  columns: (Omit<ReadColumn, "values"> & { name: string })[];
}

/** All that keeps a table from being attached, each under the label of its field. */
export function unsettled({ questions, columns }: Asking): { label: string; text: string }[] {
  return [
    ...questions.filter(({ answered }) => answered === undefined),
    ...columns.flatMap(({ name, question, misfits, choice }) => {
      const text = question ?? (choice.empties ? undefined : misfits?.sentence);
      return text ? { label: name, text } : [];
    }),
  ];
}
