import { useSignal } from "@preact/signals";
import type { Presented } from "../document/present";
import type { Link } from "../offscreen/link";
import { Button } from "../ui/Button";
import { useSelected } from "../ui/selected";
import { cellText } from "../values/looks";
import { decode, type Tagged } from "../values/tagged";
import { plainText } from "../values/text";
import { counted } from "../values/words";
import "./choices.css";

interface Props {
  table: Presented;
  /** Sends a message in the user's name. */
  onPick(message: string): void;
  link: Link;
}

/** Offers the values of a table's first column. The model may never have read them, and learns only those that are picked. */
export function Choices({ table: { columns, rows, total, looks, zone }, onPick, link }: Props) {
  const { busy } = useSelected(() => ({ busy: link.thread.value.driving }), [link]);
  const picked = useSignal<number[]>([]);
  const [column = ""] = columns;
  // A time reads as in a table. Anything else is shown just as it will be sent.
  const shown = (cell: Tagged, at: number) =>
    cell !== null && looks[at]?.holds === "times" ? cellText(cell, looks[at]) : plainText(cell);
  const toggle = (at: number) => {
    picked.value = picked.value.includes(at)
      ? picked.value.filter((other) => other !== at)
      : [...picked.value, at];
  };
  const send = () => {
    const values = picked.value.map((at) => literal(rows[at]?.[0] ?? null));
    onPick(`I mean ${column}: ${values.join(", ")}`);
  };
  return (
    <fieldset class="choices card">
      <legend class="visually-hidden">Choose {column}</legend>
      <div class="choice-list">
        {rows.map(([value = null, ...rest], at) => (
          <label>
            <input type="checkbox" checked={picked.value.includes(at)} onChange={() => toggle(at)} />
            <span class="choice-value">{visible(shown(value, 0)) || <i>(empty)</i>}</span>
            <span class="caption">
              {rest.map((cell, n) => `${columns[n + 1]} ${shown(cell, n + 1)}`).join(" · ")}
            </span>
          </label>
        ))}
      </div>
      <div class="choice-footer">
        <span class="caption">
          {rows.length < total && `First ${rows.length} of ${counted(total, "value")}. `}
          {zone && `Times are in ${zone}. `}
          {busy
            ? "Wait for this turn to end, or press Stop."
            : "Only the values that you pick go to the model."}
        </span>
        <Button look="small" disabled={busy || picked.value.length === 0} onClick={send}>
          Use these
        </Button>
      </div>
    </fieldset>
  );
}

/** Spells out what would not show, so that a value cannot carry more to the model than the user saw. */
function visible(text: string): string {
  return text.replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|(?! )\p{Zs}/gu,
    (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
}

function literal(value: Tagged): string {
  return visible(decode(value).kind === "string" ? JSON.stringify(value) : plainText(value));
}
