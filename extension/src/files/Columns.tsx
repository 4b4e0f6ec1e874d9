import type { ColumnChoice, Reading, Side } from "../connector/protocol.gen";
import { CheckField, SelectField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { plainText } from "../values/text";
import type { Preview } from "./parse/reader";
import { own } from "./parse/sheet";

export const readings: Record<Exclude<Reading, "empty">, string> = {
  text: "Text",
  number_point: "Number, as 1,234.56",
  number_comma: "Number, as 1.234,56",
  date_dmy: "Date, day before month",
  date_mdy: "Date, month before day",
  date_ymd: "Date, year first",
  date_1900: "Date, as Excel's days from 1900",
  date_1904: "Date, as Excel's days from 1904",
  boolean: "True or false",
};

const sides: Record<Side, string> = { DR: "Those marked DR", CR: "Those marked CR" };

interface Props {
  table: NonNullable<Preview["table"]>;
  chosen: Record<string, ColumnChoice>;
  onChoice: (name: string, choice: ColumnChoice) => void;
}

/** Each column's type, with its first values as they will be read. */
export function Columns({ table: { columns, sample }, chosen, onChoice }: Props) {
  return (
    <ul class="file-columns" aria-label="Columns">
      {columns.map(({ name, question, misfits, caution, sided, choice, ...read }, at) => {
        const said = own(chosen, name);
        const { reading = read.reading, empties = choice.empties, negative = choice.negative } = said ?? {};
        return (
          <li key={name}>
            <SelectField<Reading | "">
              label={name}
              value={reading ?? ""}
              options={{
                ...(!reading && { "": "Choose a type" }),
                ...(reading === "empty" && { empty: "Empty" }),
                ...readings,
              }}
              onValue={(reading) => onChoice(name, { reading: reading || undefined, negative })}
            />
            <p class="caption truncate">
              {sample
                .map(({ [at]: cell = null }) => (cell === null ? "(empty)" : plainText(cell).slice(0, 100)))
                .join(" · ")}
            </p>
            {question && (
              <Notice tone="warning">
                <p>{question}</p>
              </Notice>
            )}
            {sided && (
              <SelectField<Side | "">
                label={`Negative in ${name}`}
                value={negative ?? ""}
                options={negative ? sides : { "": "Choose a side", ...sides }}
                onValue={(side) => onChoice(name, { ...said, negative: side || undefined })}
              />
            )}
            {misfits && (
              <Notice tone="warning">
                <p>{misfits.sentence} Choose another type, or:</p>
                <CheckField
                  label={`Read ${misfits.count === 1 ? "it" : "them"} as empty`}
                  value={empties ?? false}
                  onValue={(empties) => onChoice(name, { ...said, empties })}
                />
              </Notice>
            )}
            {caution && (
              <Notice tone="warning">
                <p>{caution}</p>
              </Notice>
            )}
          </li>
        );
      })}
    </ul>
  );
}
