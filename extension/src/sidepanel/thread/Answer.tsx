import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Legend } from "../../answer/Marks";
import { ProseView } from "../../answer/ProseView";
import { answerDocument, splitOffers } from "../../document/answer";
import { asOf } from "../../document/byline";
import { figuresOf } from "../../document/document";
import type { Edition } from "../../document/editions";
import { Filler } from "../../document/filler";
import { HandOver } from "../../handover/HandOver";
import { Outlet } from "../../handover/outlet";
import { AddToReport } from "../../report/AddToReport";
import { More } from "../../ui/More";
import { Notice } from "../../ui/Notice";
import { useSelected } from "../../ui/selected";
import { type Appearance, isWhole } from "./appearances";
import { KeptHere } from "./Kept";
import { Offers } from "./Offers";
import type { Scope } from "./scope";

interface Props {
  appearance: Appearance;
  /** Whether it ends a turn, and is no remark between steps. */
  final: boolean;
  scope: Scope;
  /** Actions for its row, and for the menu at the end of that. */
  children?: ComponentChildren;
  more?: ComponentChildren;
}

/** A reply with the figures of one run: the latest that is still to be had, or else the first. */
export function Answer({
  appearance,
  final,
  scope: { link, tab, panel, canExport, reveal },
  children,
  more: others,
}: Props) {
  const { answer, editions, superseded } = appearance;
  const [first] = editions;
  const { offers } = splitOffers(answer.text);
  const wantsFirst = useSignal(false);
  const { latest, firstIsWhole } = useSelected(() => {
    const whole = (edition: Edition) => editions.length > 1 && isWhole(answer, edition, link.thread.value);
    return { latest: editions.findLast(whole) ?? first, firstIsWhole: whole(first) };
  }, [appearance, link]);
  const edition = wantsFirst.value ? first : latest;
  const filler = useMemo(() => new Filler(link), [link]);
  const build = () => answerDocument({ answer, edition, superseded }, filler);
  const doc = build();
  const onPick = tab.shared.value ? undefined : tab.say;
  const medium = useMemo(
    () => ({ controls: { link, canExport, onStep: reveal, onPick } }),
    [link, canExport, reveal, onPick],
  );
  const more = (
    <>
      <AddToReport connector={panel.connector} doc={doc} />
      {others}
    </>
  );
  const dated = doc.steps.length > 0 && (final || latest !== first);
  const toggle = () => {
    wantsFirst.value = !wantsFirst.value;
  };

  return (
    <div
      class="answer"
      data-lead={final ? first.entry.seq : undefined}
      data-superseded={superseded || undefined}
    >
      {superseded && <Notice tone="warning">Superseded: a step was edited. The new answer is below.</Notice>}
      {final && doc.verdict.words && <Notice tone="warning">{doc.verdict.words}</Notice>}
      {doc.blocks.map(
        (block) => block.kind === "prose" && !block.unplaced && <ProseView prose={block} medium={medium} />,
      )}
      <Legend figures={figuresOf(doc)} />
      <Offers offers={offers} tab={tab} />
      {dated && (
        <p class="caption">
          {doc.at === answer.at ? "As answered" : "As recomputed"} <time dateTime={doc.at}>{asOf(doc)}</time>
          {latest !== first && firstIsWhole && (
            <>
              {" · "}
              <button type="button" class="text-button" onClick={toggle}>
                {wantsFirst.value ? "Show the latest" : "Show as answered"}
              </button>
            </>
          )}
        </p>
      )}
      {final && (
        <div class="turn-footer">
          {canExport ? (
            <HandOver
              outlet={new Outlet(build, filler, panel.connector)}
              answer={answer.seq}
              compact
              more={more}
            >
              {children}
            </HandOver>
          ) : (
            <>
              {children}
              {(others || figuresOf(doc).some(({ kind }) => kind === "table" || kind === "chart")) && (
                <More>{more}</More>
              )}
            </>
          )}
        </div>
      )}
      {final && <KeptHere answer={answer.seq} panel={panel} />}
    </div>
  );
}
