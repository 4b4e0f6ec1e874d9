import type { ComponentChildren } from "preact";
import type { Field, Flag, Review } from "../connector/protocol.gen";
import { daysText } from "../values/stamps";

const FIELDS: Record<Field, string> = {
  title: "title",
  text: "text",
  sql: "SQL",
  code: "JavaScript",
  chart: "columns",
};

/** Text that may go stale, each piece in its place. */
export function Flags({ flags, actions }: { flags: Flag[]; actions?: (flag: Flag) => ComponentChildren }) {
  return (
    <ul class="flags">
      {flags.map((flag) => (
        <li key={[flag.block, flag.field, flag.text].join()}>
          <div>
            <span class="caption">
              {flag.block ? `Block ${flag.block}, ${FIELDS[flag.field]}` : "Report title"}
            </span>
            <p>
              {flag.before}
              <mark>{flag.text}</mark>
              {flag.after}
            </p>
          </div>
          {actions?.(flag)}
        </li>
      ))}
    </ul>
  );
}

/** Says, beside the choices for a run, which of them would be refused. */
export function Ties({ review }: { review?: Review }) {
  const [period, key] = ["period", "key"].map((kind) => review?.flags.find((flag) => flag.kind === kind));
  if (!period && !key) return null;
  return (
    <p class="caption">
      {period &&
        review?.written_for &&
        `It was written for ${daysText(review.written_for)} and says “${period.text}”, so other periods are refused. `}
      {key && "It spells out a tenant's key, so other tenants are refused. "}
      The report's owner can settle that with Edit.
    </p>
  );
}
