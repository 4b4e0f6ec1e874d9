import type { ComponentChildren } from "preact";

/** A box that may scroll. It takes focus, so that the keyboard can scroll it too. */
export function Scroller({ look, children }: { look: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div class={look} tabIndex={0}>
      {children}
    </div>
  );
}
