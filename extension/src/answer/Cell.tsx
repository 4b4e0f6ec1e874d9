import { nullMark, shortened } from "../document/wording";
import type { Look } from "../values/looks";
import type { Tagged } from "../values/tagged";
import { plainText } from "../values/text";

/** A value in a table or a list. Null is a quiet dash, and a shortened text says how much is left. */
export function Cell({ value, look }: { value: Tagged; look?: Look }) {
  if (value === null) {
    return (
      <span class="null" role="img" aria-label="empty" title="null">
        {nullMark}
      </span>
    );
  }
  const exact = plainText(value);
  const { text, more } = shortened(value, look);
  return (
    <span class={text.length > 40 ? "long" : undefined} title={more || text === exact ? undefined : exact}>
      {text}
      {more && <i class="muted">{more}</i>}
    </span>
  );
}
