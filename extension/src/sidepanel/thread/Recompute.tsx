import { useContext } from "preact/hooks";
import { displays, isLookUp } from "../../connector/tools";
import { KeptLink } from "../../handover/kept/KeptList";
import type { LiveThread } from "../../offscreen/link";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useSelected } from "../../ui/selected";
import { formatMoment } from "../../values/words";
import { isWhole } from "./appearances";
import { KeptOfThread } from "./Kept";
import { recomputeInView } from "./Outside";
import type { Outline } from "./outline";
import type { Scope } from "./scope";

const names = new Intl.ListFormat("en-US");

/** The thread's one word of what is missing, and its one way to get that back. */
export function Recompute({ outline, scope: { link, tab } }: { outline: Outline; scope: Scope }) {
  const { reason } = useSelected(
    () => ({ reason: tab.unfinished.value ? undefined : reasonFor(link.thread.value, outline) }),
    [link, outline],
  );
  const [kept] = useContext(KeptOfThread);
  if (!reason) return null;
  return (
    <Notice tone="info">
      <p role="status">{reason}</p>
      <div class="row">
        <Button
          look="small"
          icon="refresh"
          title="Run the steps again on today's data"
          onClick={() => recomputeInView(tab, link)}
        >
          Recompute
        </Button>
        {kept && <KeptLink id={kept.id}>Open the run kept {formatMoment(kept.at)}</KeptLink>}
      </div>
    </Notice>
  );
}

function reasonFor(thread: LiveThread, outline: Outline): string | undefined {
  const { loss } = thread;
  if (loss?.cause === "cleared") {
    const went = names.format([...loss.datasets, "every variable"]);
    return `The sandbox was cleared, and ${went} went with it. Running the earlier steps again brings them back.`;
  }
  const replay = outline.replays.at(-1);
  if (!loss && replay && replay.entry.seq === outline.turns.at(-1)?.seq) {
    const odd = [...replay.steps.values()].find(
      ({ differs, outcome }) => differs || outcome === "interrupted",
    );
    if (odd)
      return `Step ${odd.id} did not end as before, so this run is not whole. Edit that step, or try again.`;
  }
  if (lacksResults(thread, outline))
    return "Some results were not stored. Recompute brings them back, from today's data.";
  if (loss) return "Rows are never stored. Recompute brings them back, from today's data.";
  return isFromEarlier(thread, outline)
    ? "These figures are as they were when their steps ran. Running the steps again brings them up to date."
    : undefined;
}

/** Whether it has figures that were computed before it was opened, and not since. */
function isFromEarlier({ steps, openedWith }: LiveThread, { replays }: Outline): boolean {
  return (
    replays.every(({ entry }) => entry.seq <= openedWith) &&
    steps.some((step) => step.entry <= openedWith && step.outcome === "ok" && !isLookUp(step))
  );
}

function lacksResults(thread: LiveThread, { appearances, replays }: Outline): boolean {
  const { entries, steps, results } = thread;
  const latest = replays.at(-1)?.entry.seq ?? 0;
  const inView = steps.filter(
    ({ entry, tool, outcome }) =>
      entry >= latest && outcome === "ok" && (displays({ tool }) || entries[entry - 1]?.kind === "typed"),
  );
  return (
    inView.some(({ id, withheld }) => withheld && !results[id]) ||
    [...appearances.values()]
      .flat()
      .some(
        ({ answer, editions, superseded }) =>
          !superseded && !editions.some((one) => isWhole(answer, one, thread)),
      )
  );
}
