import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/Button";
import type { Desk } from "./desk";

interface Props {
  desk: Desk;
  title: string;
  children: ComponentChildren;
}

/** Some fields beside the page, or under it on a narrow screen. The page stays in view, and can still be used. */
export function Sheet({ desk: { sheet }, title, children }: Props) {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [opener, own] = [document.activeElement, box.current];
    (own?.querySelector<HTMLElement>("select, textarea") ?? own)?.focus();
    document.querySelector(".frame.open")?.scrollIntoView({ block: "nearest" });
    return () => {
      if (own?.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  function close() {
    sheet.value = undefined;
  }

  return (
    <aside
      ref={box}
      class="side-sheet stack"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && close()}
    >
      <div class="side-sheet-heading">
        <h2>{title}</h2>
        <Button look="small" icon="check" onClick={close}>
          Done
        </Button>
      </div>
      {children}
    </aside>
  );
}
