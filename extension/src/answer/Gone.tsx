import type { ComponentChildren } from "preact";
import { Icon } from "../ui/icons";
import "./gone.css";

interface Props {
  title?: string;
  /** Such as "Chart", where that is known. */
  noun?: string;
  children?: ComponentChildren;
}

/** The place of a table, a chart or cards that were never stored. */
export function Gone({ title, noun, children }: Props) {
  return (
    <div class="gone">
      <Icon name={noun === "Chart" ? "health" : "table"} />
      <p>
        <b>{title}</b> <span class="caption">{noun ? `${noun}, not stored` : "Not stored"}</span>
      </p>
      {children}
    </div>
  );
}
