import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Edition } from "../../answer/editions";
import { Markdown } from "../../answer/Markdown";
import { handoutOfAnswer } from "../../handover/answer";
import { HandOver } from "../../handover/HandOver";
import { Notice } from "../../ui/Notice";
import { useSelected } from "../../ui/selected";
import { formatMoment } from "../../values/words";
import { type Appearance, isWhole } from "./appearances";
import { Offers, splitOffers } from "./Offers";
import type { Scope } from "./scope";

interface Props {
  appearance: Appearance;
  /** Whether it ends a turn, and is no remark between steps. */
  final: boolean;
  scope: Scope;
  children?: ComponentChildren;
}

/** A reply with the figures of one run: the latest that is still to be had, or else the first. */
export function Answer({
  appearance,
  final,
  scope: { link, tab, panel, canExport, reveal },
  children,
}: Props) {
  const { answer, editions, superseded } = appearance;
  const [first] = editions;
  const { prose, offers } = splitOffers(answer.text);
  const wantsFirst = useSignal(false);
  const { latest, firstIsWhole } = useSelected(() => {
    const whole = (edition: Edition) => editions.length > 1 && isWhole(answer, edition, link.thread.value);
    return { latest: editions.findLast(whole) ?? first, firstIsWhole: whole(first) };
  }, [appearance, link]);
  const edition = wantsFirst.value ? first : latest;
  const dated = Object.keys(edition.steps).length > 0 && (final || latest !== first);
  const toggle = () => {
    wantsFirst.value = !wantsFirst.value;
  };
  const handout = () => handoutOfAnswer({ answer, prose, edition, superseded }, link);

  return (
    <div class="answer" data-superseded={superseded || undefined}>
      {superseded && <Notice tone="warning">Superseded: a step was edited. The new answer is below.</Notice>}
      <Markdown
        text={prose}
        link={link}
        edition={edition}
        canExport={canExport}
        onStep={reveal}
        onPick={tab.shared.value ? undefined : tab.say}
      />
      <Offers offers={offers} tab={tab} />
      {dated && (
        <p class="caption">
          {edition.entry === answer ? "As answered" : "As recomputed"}{" "}
          <time dateTime={edition.entry.at}>{formatMoment(edition.entry.at)}</time>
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
          {canExport && <HandOver handout={handout} connector={panel.connector} />}
          {children}
        </div>
      )}
    </div>
  );
}
