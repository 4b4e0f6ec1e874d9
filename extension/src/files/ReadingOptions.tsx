import { SelectField } from "../ui/fields";
import type { Choices, Preview } from "./parse/reader";
import type { Separator } from "./parse/sheet";

const separators: Record<Separator, string> = {
  comma: "Comma",
  semicolon: "Semicolon",
  tab: "Tab",
  bar: "Bar",
  none: "None",
};

const encodings = {
  "utf-8": "UTF-8",
  "windows-1252": "Western (Windows)",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "utf-16le": "UTF-16",
  shift_jis: "Japanese",
  gb18030: "Chinese",
};

const offeredRows = 100;

interface Props {
  preview: Preview;
  choices: Choices;
  onChoices: (choices: Choices) => void;
}

/** Where in the file the table is. A change drops the choices that were made further in. */
export function ReadingOptions({ preview, choices, onChoices }: Props) {
  const {
    sheet = preview.sheet,
    encoding = "utf-8",
    separator = preview.separator ?? "comma",
    header = preview.header,
  } = choices;
  const rows = Array.from({ length: Math.max(offeredRows, header ?? 0) + 1 }, (_, row) => [
    row,
    row === 0 ? "None" : `Row ${row}`,
  ]);
  return (
    <>
      {preview.sheets && (
        <SelectField
          label="Sheet"
          value={sheet ?? ""}
          options={Object.fromEntries(preview.sheets.map((name) => [name, name]))}
          onValue={(sheet) => onChoices({ sheet })}
        />
      )}
      {header !== undefined && (
        <SelectField
          label="Header row"
          value={String(header)}
          options={Object.fromEntries(rows)}
          onValue={(row) => onChoices({ sheet, encoding, separator, header: Number(row) })}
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
            value={encoding}
            options={encodings}
            onValue={(encoding) => onChoices({ encoding })}
          />
        </>
      )}
    </>
  );
}
