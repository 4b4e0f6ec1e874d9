import type { Review } from "../../connector/protocol.gen";
import { Notice } from "../../ui/Notice";
import { counted } from "../../values/words";

/** The schedules that cannot run a recipe, and why. Their count ends the heading. */
export function Breaks({ review, heading }: { review?: Review; heading: string }) {
  const breaks = review?.breaks ?? [];
  if (breaks.length === 0) return null;
  return (
    <section aria-label="Broken schedules">
      <Notice tone="warning">
        <p>
          <b>
            {heading} {counted(breaks.length, "schedule")}.
          </b>
          {"\n"}
          {breaks.join("\n")}
        </p>
      </Notice>
    </section>
  );
}
