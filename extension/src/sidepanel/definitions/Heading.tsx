import { useEffect, useRef } from "preact/hooks";

/** It takes the focus, and so brings the top of its page into view. */
export function Heading({ children }: { children: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <h2 ref={heading} class="definition-heading" tabIndex={-1}>
      {children}
    </h2>
  );
}
