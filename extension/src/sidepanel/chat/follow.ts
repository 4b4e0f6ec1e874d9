import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Tab } from "../tab";

const nearEndPX = 24;
/** Room above an answer, for the line of its steps. */
const aboveAnswerPX = 40;

interface Follow {
  scroller: RefObject<HTMLDivElement | null>;
  /** Whether there is more below that the reader has left. */
  away: boolean;
  jump: () => void;
}

/** The answer of the last turn, be it stored or still coming. */
function leadIn(box: Element): HTMLElement | null | undefined {
  const coming = box.querySelector<HTMLElement>(".log > [data-lead]");
  return coming ?? [...box.querySelectorAll(".turn")].at(-1)?.querySelector("[data-lead]");
}

/**
 * Keeps a growing thread at its end, until the reader scrolls up or opens something to read it,
 * or the answer's first sentence would leave the view.
 */
export function useFollow(tab: Tab): Follow {
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useSignal(true);
  const started = tab.link.value !== undefined;

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild || !started) return;
    const measure = () => {
      atEnd.value = box.scrollHeight - box.scrollTop - box.clientHeight < nearEndPX;
      tab.scrollTop = box.scrollTop;
    };
    const landOn = (lead: Element) => {
      const past = box.getBoundingClientRect().top + aboveAnswerPX - lead.getBoundingClientRect().top;
      if (past < nearEndPX) return;
      box.scrollTop -= past;
      tab.following.value = false;
    };
    const keepUp = () => {
      const lead = leadIn(box);
      if (tab.following.peek()) {
        box.scrollTop = box.scrollHeight;
        if (lead && lead.dataset.lead !== tab.landedOn) landOn(lead);
      }
      if (!tab.following.peek()) tab.landedOn = lead?.dataset.lead;
      measure();
    };
    const onScroll = () => {
      // Growth alone also leaves the end behind, so only a move upward counts as leaving it.
      const wentUp = box.scrollTop < tab.scrollTop;
      measure();
      if (atEnd.peek() || wentUp) tab.following.value = atEnd.peek();
    };
    const onClick = ({ target, isTrusted }: Event) => {
      if (
        isTrusted &&
        target instanceof Element &&
        target.closest("[aria-expanded], summary, [data-reference]")
      )
        tab.following.value = false;
    };

    box.scrollTop = tab.scrollTop;
    const unsubscribe = tab.following.subscribe(keepUp);
    const sizes = new ResizeObserver(keepUp);
    sizes.observe(box);
    sizes.observe(box.firstElementChild);
    const listening = new AbortController();
    box.addEventListener("scroll", onScroll, { signal: listening.signal });
    box.addEventListener("click", onClick, { signal: listening.signal, capture: true });
    return () => {
      unsubscribe();
      sizes.disconnect();
      listening.abort();
    };
  }, [tab, started]);

  function jump() {
    tab.following.value = true;
    tab.focus();
  }

  return { scroller, away: !atEnd.value && !tab.following.value, jump };
}
