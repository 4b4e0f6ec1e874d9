import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Step } from "../../connector/protocol.gen";
import { Icon } from "../../ui/icons";
import { useSelected } from "../../ui/selected";
import { foldWords, needAttention } from "./fold";
import type { Outline } from "./outline";
import type { Scope } from "./scope";
import type { Turn } from "./turns";

interface Fold {
  /** The line that opens it. There is none if the user typed every step. */
  line?: ComponentChild;
  closed: boolean;
  hides: (step: Step) => boolean;
}

/** Puts the steps of a turn that the user did not type behind one line. */
export function useFold(turn: Turn, outline: Outline, { link, tab, revealing }: Scope): Fold {
  const open = useSignal(false);
  const steps = useMemo(
    () =>
      turn.blocks
        .flatMap((block) => ("steps" in block ? block.steps : []))
        .filter(({ id }) => !outline.own.has(id)),
    [turn, outline],
  );
  const { inView, working } = useSelected(() => {
    const shown = needAttention(steps, outline.used, link.thread.value.results);
    return {
      inView: shown.map(({ id }) => id).join(" "),
      working: turn === outline.turns.at(-1) && !turn.answer && tab.busy.value,
    };
  }, [steps, link]);
  useLayoutEffect(
    () =>
      revealing.subscribe((wanted) => {
        if (steps.some(({ id }) => id === wanted)) open.value = true;
      }),
    [steps, revealing],
  );

  const toggle = () => {
    open.value = !open.value;
  };
  const line = steps.length > 0 && (
    <button key="fold" type="button" class="fold" data-fold aria-expanded={open.value} onClick={toggle}>
      <Icon name="next" size={12} />
      {foldWords(steps, working)}
    </button>
  );
  const closed = steps.length > 0 && !open.value;
  const shown = new Set(inView.split(" "));
  return { line, closed, hides: ({ id }) => closed && !outline.own.has(id) && !shown.has(id) };
}
