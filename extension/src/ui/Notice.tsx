import type { ComponentChildren } from "preact";
import { Icon } from "./icons";
import { Sentence } from "./Sentence";
import "./notice.css";

const icons = { info: "info", warning: "warning", danger: "alert" } as const;

interface Props {
  tone: keyof typeof icons;
  children: ComponentChildren;
}

/** A boxed message. One of danger is announced when it appears. */
export function Notice({ tone, children }: Props) {
  return (
    <div class={`notice ${tone}`} role={tone === "danger" ? "alert" : undefined}>
      <Icon name={icons[tone]} />
      <div>
        {typeof children === "string" ? (
          <p>
            <Sentence text={children} />
          </p>
        ) : (
          children
        )}
      </div>
    </div>
  );
}
