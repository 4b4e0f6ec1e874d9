import { useSignal } from "@preact/signals";
import type { Delivery, Investigation, SentKind, SentPart } from "../../connector/protocol.gen";
import { Code } from "../../ui/Code";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { useLoaded } from "../../ui/task";
import { counted, formatBytes, formatCount, formatMoment } from "../../values/words";
import type { Tab } from "../tab";
import "./sent.css";

const kinds: Record<SentKind, string> = {
  question: "Question",
  typed: "Typed step",
  receipt: "Result of step",
  schema: "Schema",
  notes: "Notes and definitions",
  setting: "Settings",
  notice: "Reckon's own note",
};

/** Sums up what has gone to the model, and opens all of it when pressed. */
export function Total({ tab }: { tab: Tab }) {
  const open = useSignal(false);
  const investigation = tab.investigation.value;
  if (!investigation) return null;
  const show = (value: boolean) => () => {
    open.value = value;
  };
  return (
    <>
      <p class="total caption" data-total>
        <button type="button" title="What went to the model" aria-haspopup="dialog" onClick={show(true)}>
          {total(investigation)}
        </button>
      </p>
      {open.value && (
        <Dialog title="What went to the model" full onClose={show(false)}>
          <Account tab={tab} investigation={investigation} />
        </Dialog>
      )}
    </>
  );
}

/** It never says that rows stayed, since a snippet's value or a note can quote one that no sample has. */
function total(investigation: Investigation): string {
  const { sent, rows_fetched, sent_bytes } = investigation;
  const fetched = `${counted(rows_fetched, "row")} fetched`;
  if (!sent) return `${fetched}; any questions and ${formatBytes(sent_bytes)} of results went to the model`;
  if (sent.bytes === 0)
    return rows_fetched ? `${fetched}; nothing went to the model` : "Nothing went to the model";

  const parts = partsOf(investigation);
  const chief = sent.receipts > 0 ? parts.at(-1) : parts.join(" and ");
  return `The model has seen ${sent.incomplete ? "at least " : ""}${chief}`;
}

function partsOf({ sent, rows_fetched, schema_bytes }: Investigation): string[] {
  if (!sent?.bytes) return [];
  const quoted = [
    rows_fetched && `${formatCount(sent.rows)} of ${counted(rows_fetched, "row")}`,
    sent.code_lines && `${counted(sent.code_lines, "line")} of code`,
  ]
    .filter(Boolean)
    .join(" and ");
  const parts = [
    sent.messages > 0 && counted(sent.messages, "message"),
    !!schema_bytes && "the schema",
    sent.receipts > 0 && `${counted(sent.receipts, "result")}${quoted && ` with ${quoted}`}`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? parts : [formatBytes(sent.bytes)];
}

function Account({ tab, investigation }: { tab: Tab; investigation: Investigation }) {
  const { sent, updated_at } = investigation;
  const { value, error } = useLoaded(() => tab.sent(), [tab, sent?.bytes, updated_at, tab.busy.value]);
  if (error) return <Notice tone="warning">{error}</Notice>;
  if (!value) return null;
  const recipients = Map.groupBy(value.sent, ({ to }) => to);
  const certain = sent && !sent.incomplete;
  return (
    <div class="sent-account stack">
      {!certain && (
        <Notice tone="warning">
          An earlier version of Reckon began this investigation, and kept no such account. More may have gone
          then.
        </Notice>
      )}
      {recipients.size > 0 && certain && <p>In all: {partsOf(investigation).join(", ")}.</p>}
      {recipients.size === 0 && certain && <p>Nothing has gone.</p>}
      {[...recipients].map(([to, deliveries]) => (
        <section key={to} data-sent-parts>
          <h3>Sent to {to}</h3>
          {deliveries.map((delivery) => (
            <Part part={delivery.part} delivery={delivery} />
          ))}
        </section>
      ))}
      {value.not_sent.length > 0 && (
        <section data-unsent-parts>
          <h3>{certain ? "Not sent" : "Not on record as sent"}</h3>
          <p class="caption">These are stored, and may go with a later question.</p>
          {value.not_sent.map((part) => (
            <Part part={part} />
          ))}
        </section>
      )}
      {recipients.size > 0 && (
        <p class="caption">
          Each text is shown once, though later requests repeat it. With it go Reckon's fixed instructions and
          the model's own earlier replies.
        </p>
      )}
    </div>
  );
}

function Part({ part, delivery }: { part: SentPart; delivery?: Delivery }) {
  const open = useSignal(false);
  const isTyped = part.kind === "question" || part.kind === "typed";
  const facts = [
    delivery?.rows && counted(delivery.rows, "row"),
    delivery?.code_lines && `${counted(delivery.code_lines, "line")} of code`,
    !delivery?.hidden && formatBytes(new Blob([part.text]).size),
  ];
  return (
    <details
      data-kind={part.kind}
      onToggle={(event) => {
        open.value = event.currentTarget.open;
      }}
    >
      <summary>
        <Icon name="next" size={12} />
        <span class="truncate">
          <b>{kinds[part.kind] ?? part.kind}</b> {isTyped ? part.text.slice(0, 200) : part.step}
        </span>
        <span class="caption">{facts.filter(Boolean).join(" · ")}</span>
      </summary>
      {open.value &&
        (delivery?.hidden ? (
          <p class="caption">Only the owner can read these, since they hold the owner's own definitions.</p>
        ) : (
          <Code language="text" text={part.text} />
        ))}
      {open.value && delivery && <p class="caption">First sent {formatMoment(delivery.at)}</p>}
    </details>
  );
}
