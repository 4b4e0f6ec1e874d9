import { useMemo } from "preact/hooks";
import { ProseView } from "../../answer/ProseView";
import { latestPeriodStep } from "../../document/answer";
import { Filler } from "../../document/filler";
import { nodesOf } from "../../document/nodes";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { withoutUnfinished } from "../../values/references";
import { formatBytes } from "../../values/words";
import { Trouble } from "../Trouble";
import { awaitsOutside, OutsideStatus } from "./Outside";
import type { Scope } from "./scope";
import { Thinking } from "./Thinking";

/** What is happening now, after all that is stored. It is the only part that a streamed word redraws. */
export function Tail({ scope }: { scope: Scope }) {
  const { link, tab, panel } = scope;
  const { streaming, wait, problem, investigation, entries, steps } = link.thread.value;

  if (problem) return <Trouble failure={problem} panel={panel} />;
  if (tab.busy.value) {
    if (streaming)
      return (
        <div data-lead={entries.length + 1}>
          <Streaming text={withoutUnfinished(streaming)} scope={scope} />
        </div>
      );
    const modelsMove =
      investigation.status === "working" &&
      entries.at(-1)?.kind !== "typed" &&
      steps.every(({ state }) => state === "ended");
    return modelsMove ? <Thinking wait={wait} /> : null;
  }
  if (investigation.shared?.original === investigation.id && investigation.status !== "idle")
    return <p class="aside">{investigation.shared.owner} has not finished this turn</p>;
  if (awaitsOutside(link.thread.value)) return <OutsideStatus investigation={investigation} tab={tab} />;
  if (investigation.status === "paused") {
    return (
      <Notice tone="warning">
        <p>
          <b>Paused at the release budget.</b> Results for the model now come to{" "}
          {formatBytes(investigation.released_bytes)}, past the {formatBytes(investigation.budget)} allowed,
          so the latest have not been sent. Allowing more is recorded in the audit log.
        </p>
        <Button look="small primary" onClick={() => tab.grant()}>
          Allow more
        </Button>
      </Notice>
    );
  }
  if (investigation.status === "working") {
    return (
      <Notice tone="info">
        This turn is running in another browser, or was cut off. Stop it to carry on here.
      </Notice>
    );
  }
  return null;
}

function Streaming({ text, scope: { link, canExport, reveal } }: { text: string; scope: Scope }) {
  const filler = useMemo(() => new Filler(link), [link]);
  const medium = useMemo(
    () => ({ controls: { link, canExport, onStep: reveal } }),
    [link, canExport, reveal],
  );
  const figures = filler.figuresIn(text, { periodStep: latestPeriodStep(filler.thread.steps) });
  return <ProseView prose={{ kind: "prose", nodes: nodesOf(text), figures }} medium={medium} />;
}
