import type { Recipe } from "../../connector/protocol.gen";
import { changesBetween } from "./difference";

/** The lines in which two recipes differ. */
export function Changes({ before, after }: { before: Recipe; after: Recipe }) {
  const changes = changesBetween(before, after);
  return (
    <>
      {changes.length === 0 && <p class="caption">Nothing has changed.</p>}
      {changes.map(({ part, removed, added }) => (
        <div key={part} class="difference">
          <span class="caption">{part}</span>
          {removed && <del>{removed}</del>}
          {added && <ins>{added}</ins>}
        </div>
      ))}
    </>
  );
}
