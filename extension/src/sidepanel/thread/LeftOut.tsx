import type { Step } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { someOf } from "../../connector/tenant";
import type { LiveThread } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import type { Send } from "../tab";
import type { Scope } from "./scope";

/** Offers to go on without the tenants that the last turn failed on, and says which are left out until they are taken back. */
export function LeftOut({ scope: { link, tab } }: { scope: Scope }) {
  if (tab.unfinished.value || tab.shared.value) return null;
  const thread = link.thread.value;
  const left = [
    ...new Set(sourcesOf(thread.investigation).flatMap(({ tenants }) => tenants?.left_out ?? [])),
  ];
  const { steps, again } = lastTurn(thread);
  const failed = [...new Set(steps.flatMap(({ tenants }) => tenants?.failed ?? []))].filter(
    (key) => !left.includes(key),
  );
  if (failed.length > 0) {
    return (
      <Notice tone="warning">
        <p>There is no result, because of {someOf(failed)}.</p>
        <Button look="small" onClick={() => tab.leaveOut([...left, ...failed], again)}>
          Go on without {failed.length === 1 ? "it" : "them"}
        </Button>
      </Notice>
    );
  }
  if (left.length === 0) return null;
  return (
    <Notice tone="info">
      <p>New steps go without {someOf(left)}.</p>
      <Button look="small" onClick={() => tab.leaveOut([])}>
        Include {left.length === 1 ? "it" : "them"} again
      </Button>
    </Notice>
  );
}

/** The queries that the last turn needed, and how to ask for it again. An outside agent asks for itself. */
function lastTurn({ entries, steps: all }: LiveThread): { steps: Step[]; again?: Send } {
  const opening = entries.findLast(({ kind }) => ["question", "typed", "outside"].includes(kind));
  const own = all.filter(({ entry }) => opening && entry >= opening.seq);
  const steps = own.filter(({ tenants }) => tenants);
  if (!opening || opening.kind === "outside") return { steps };
  // The agent may have mended its query.
  if (opening.kind === "question")
    return { steps: steps.slice(-1), again: (link) => link.send(opening.text) };
  const replaces = own.find(({ edited }) => edited)?.recomputes;
  const isRecompute = !replaces && own.some(({ recomputes }) => recomputes);
  return { steps, again: (link) => (isRecompute ? link.recompute() : link.send(opening.text, replaces)) };
}
