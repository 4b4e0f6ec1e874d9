import { useMemo } from "preact/hooks";
import type { Args, Reading } from "../../connector/protocol.gen";
import { readings as readingNames } from "../../files/Columns";
import { choicesOf, familyOf } from "../../files/parse/choices";
import { own } from "../../files/parse/sheet";
import { CheckField, SelectField } from "../../ui/fields";

/** The columns that each run's file must have, and how to read one that could be read in two ways. */
export function FileFields({
  args: { file, readings = {}, choices: stored },
  onChange,
}: {
  args: Args;
  onChange: (change: Args) => void;
}) {
  const all = useMemo(() => Object.entries(readings), []);
  const isNeeded = (name: string) => Object.hasOwn(readings, name);
  const need = (name: string, needed: boolean) =>
    onChange({
      readings: Object.fromEntries(all.filter(([other]) => (other === name ? needed : isNeeded(other)))),
    });
  const choices = choicesOf({ readings, choices: stored });
  const choose = (name: string, reading?: Reading) =>
    onChange({
      choices: {
        ...choices,
        columns: { ...choices.columns, [name]: { ...own(choices.columns, name), reading } },
      },
    });
  return (
    <>
      <p class="caption">Each run asks for a file like {file}. It must have the columns that are ticked.</p>
      <div class="row">
        {all.map(([name]) => (
          <CheckField
            key={name}
            label={name}
            value={isNeeded(name)}
            onValue={(needed) => need(name, needed)}
          />
        ))}
      </div>
      <div class="row">
        {Object.entries(readings).map(([name, was]) => {
          const ways = Object.entries(readingNames).filter(
            ([way]) => familyOf(way as Reading) === familyOf(was),
          );
          return (
            ways.length > 1 && (
              <SelectField<Reading | "">
                key={name}
                label={`If ${name} is in doubt`}
                value={own(choices.columns, name)?.reading ?? ""}
                options={{ "": "Ask", ...Object.fromEntries(ways) }}
                onValue={(reading) => choose(name, reading || undefined)}
              />
            )
          );
        })}
      </div>
    </>
  );
}
