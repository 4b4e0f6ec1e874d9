import { type ComponentChild, render } from "preact";

/** Draws something into an element that is no part of the page. */
export function drawInto<T extends Element>(holder: T, content: ComponentChild): T {
  render(content, holder);
  // These name steps and columns, which mean nothing to a reader elsewhere.
  for (const element of holder.querySelectorAll("[title]")) element.removeAttribute("title");
  return holder;
}
