import { MaxHeaderRows, type Separator } from "../connector/protocol.gen";
import { SelectField } from "../ui/fields";
import { counted } from "../values/words";
import type { Choices, Preview } from "./parse/reader";
import { maxHeaderRow } from "./parse/sheet";

const separators: Record<Separator, string> = {
  comma: "Comma",
  semicolon: "Semicolon",
  tab: "Tab",
  bar: "Bar",
  none: "None",
};

const encodings = {
  "": "Unicode",
  "utf-8": "UTF-8, with faults",
  "windows-1252": "Western (Windows)",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "utf-16le": "UTF-16",
  shift_jis: "Japanese",
  gb18030: "Chinese",
};

const heights = Object.fromEntries(
  Array.from({ length: MaxHeaderRows }, (_, at) => [at + 1, counted(at + 1, "row")]),
);

interface Props {
  preview: Preview;
  choices: Choices;
  onChoices: (choices: Choices) => void;
}

/** Where in the file the table is. A change drops the choices that were made further in. */
export function ReadingOptions({ preview, choices, onChoices }: Props) {
  const {
    sheet = preview.sheet,
    encoding = preview.encoding,
    separator = preview.separator ?? "comma",
    header = preview.header,
    header_rows = preview.headerRows,
  } = choices;
  const source = { sheet: choices.sheet, encoding: choices.encoding, separator: choices.separator };
  const rows = Array.from({ length: Math.max(maxHeaderRow, header ?? 0) + 1 }, (_, row) => [
    row,
    row === 0 ? "None" : `Row ${row}`,
  ]);
  return (
    <>
      {preview.sheets && (
        <SelectField
          label="Sheet"
          value={sheet ?? ""}
          options={Object.fromEntries(
            preview.sheets.map(({ name, hidden }) => [name, hidden ? `${name} (hidden)` : name]),
          )}
          onValue={(sheet) => onChoices({ sheet })}
        />
      )}
      {header !== undefined && (
        <SelectField
          label="Header row"
          value={String(header)}
          options={Object.fromEntries(rows)}
          onValue={(row) => onChoices({ ...source, header: Number(row) })}
        />
      )}
      {header !== undefined && header > 1 && (
        <SelectField
          label="Header height"
          value={String(header_rows)}
          options={heights}
          onValue={(rows) => onChoices({ ...source, header, header_rows: Number(rows) })}
        />
      )}
      {preview.format === "text" && (
        <>
          <SelectField
            label="Separator"
            value={separator}
            options={separators}
            onValue={(separator) => onChoices({ encoding, separator })}
          />
          <SelectField<string>
            label="Encoding"
            value={encoding ?? ""}
            options={encodings}
            onValue={(encoding) => onChoices({ encoding: encoding || undefined })}
          />
        </>
      )}
    </>
  );
}
