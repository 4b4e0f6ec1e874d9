import type { ComponentChildren } from "preact";
import { Logo } from "../ui/icons";

/** The top of the page, with its actions. */
export function Bar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="bar row">
      <Logo size={22} />
      <b>Reckon</b>
      {children}
    </header>
  );
}
