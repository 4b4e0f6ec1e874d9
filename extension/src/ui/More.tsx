import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { IconButton } from "./Button";
import "./more.css";

/** The less used actions of a row. It stays open after a press, so that an action can show its progress. */
export function More({ children }: { children: ComponentChildren }) {
  const id = useId();
  const anchor = `--more-${id}`;
  return (
    <>
      <IconButton
        look="quiet small"
        icon="more"
        label="More"
        popovertarget={id}
        style={`anchor-name: ${anchor}`}
      />
      <div id={id} popover="auto" class="more card" style={`position-anchor: ${anchor}`}>
        {children}
      </div>
    </>
  );
}
