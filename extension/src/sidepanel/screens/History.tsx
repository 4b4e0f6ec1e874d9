import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { type Failure, failureOf } from "../../connector/error";
import { type History as Listing, MaxTitleLength } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/icons";
import { counted } from "../../values/words";
import type { Panel } from "../panel";
import { Trouble } from "../Trouble";
import { HistoryItem } from "./HistoryItem";
import "./history.css";

const typingPauseMS = 150;

/** Makes a button show how many shared investigations wait to be opened. */
export function unreadBadge(panel: Panel) {
  const count = panel.session.value.unread?.length;
  return count ? { "data-count": count, "aria-description": `${count} newly shared with you` } : undefined;
}

export function History({ panel }: { panel: Panel }) {
  const search = useSignal("");
  const shared = useSignal(false);
  const listing = useSignal<Listing & { search: string; shared: boolean }>();
  const failure = useSignal<Failure>();
  const box = useRef<HTMLInputElement>(null);

  async function load(after?: string) {
    const asked = { search: search.value, shared: shared.value };
    try {
      const { investigations, next } = await panel.connector.history(
        asked.search.trim(),
        after,
        asked.shared,
      );
      const shown = listing.value;
      // The search has moved on, or this page came twice.
      if (asked.search !== search.value || asked.shared !== shared.value || (after && after !== shown?.next))
        return;
      const earlier = after && shown ? shown.investigations : [];
      listing.value = { investigations: [...earlier, ...investigations], next, ...asked };
      failure.value = undefined;
    } catch (error) {
      failure.value = failureOf(error);
    }
  }

  useEffect(() => {
    const timer = setTimeout(load, listing.value ? typingPauseMS : 0);
    return () => clearTimeout(timer);
  }, [search.value, shared.value]);

  useEffect(() => void panel.refreshSession(), []);

  const shown = listing.value;

  function forget(id: string) {
    if (shown)
      listing.value = { ...shown, investigations: shown.investigations.filter((item) => item.id !== id) };
    // The button that had focus is gone, and its dialog holds focus until the next render.
    requestAnimationFrame(() => box.current?.focus());
  }

  return (
    <div class="stack">
      <search class="search">
        <Icon name="search" />
        <input
          ref={box}
          type="search"
          aria-label="Search investigations"
          placeholder="Search questions, answers and SQL"
          maxLength={MaxTitleLength}
          value={search}
          onInput={({ currentTarget }) => {
            search.value = currentTarget.value;
          }}
        />
      </search>

      <div class="row history-whose">
        {[false, true].map((theirs) => (
          <Button
            look="quiet small"
            {...(theirs && unreadBadge(panel))}
            aria-pressed={shared.value === theirs}
            onClick={() => {
              shared.value = theirs;
            }}
          >
            {theirs ? "Shared with you" : "Yours"}
          </Button>
        ))}
      </div>
      {failure.value && <Trouble failure={failure.value} panel={panel} onBack={() => load()} />}
      <p class="visually-hidden" role="status">
        {shown && `${counted(shown.investigations.length, "investigation")} listed`}
      </p>
      {shown?.investigations.length === 0 ? (
        <div class="empty">
          <Icon name={shown.search ? "search" : "history"} size={28} />
          <p>
            {shown.search
              ? `Nothing matches “${shown.search}”.`
              : shown.shared
                ? "What colleagues share with you will be here."
                : "Your investigations will be kept here."}
          </p>
        </div>
      ) : (
        shown && (
          <ul class="history card" aria-label="Investigations">
            {shown.investigations.map((item) => (
              <HistoryItem key={item.id} item={item} panel={panel} onDeleted={() => forget(item.id)} />
            ))}
          </ul>
        )
      )}
      {shown?.next && <Button onClick={() => load(shown.next)}>Show older</Button>}
    </div>
  );
}
