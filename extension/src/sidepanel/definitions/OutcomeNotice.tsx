import { useEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import type { Context, Outcome } from "./context";
import { isDraft, waiting } from "./listing";
import { Findings, Trial } from "./Trial";

interface Props {
  outcome: Outcome;
  /** The list has been read again since. */
  settled: boolean;
  context: Context;
}

export function OutcomeNotice({ outcome, settled, context }: Props) {
  const { text, approved, undo } = outcome;
  const box = useRef<HTMLDivElement>(null);
  const undoing = useTask();
  const next = approved && settled ? waiting(context.all).find(isDraft) : undefined;

  // What had focus is gone, and a dialog holds focus until the next render.
  useEffect(() => void requestAnimationFrame(() => box.current?.focus()), [outcome]);

  const takeBack = () =>
    context.change(async () => {
      await undo?.();
      return { text: "It is shared again." };
    });

  return (
    <div ref={box} class="definition-outcome stack" role="status" tabIndex={-1}>
      <p class="row">
        <Icon name="check" />
        <b>{text}</b>
      </p>
      {approved?.definition.table && <Findings table={approved.definition.table} trial={approved.trial} />}
      {approved?.definition.metric && <Trial trial={approved.trial} busy={false} />}
      {undoing.error && <Notice tone="danger">{undoing.error}</Notice>}
      {(undo || next) && (
        <div class="row">
          <Button look="small" onClick={() => (next ? context.show(next) : undoing.run(takeBack))}>
            {next ? "Review the next draft" : "Undo"}
          </Button>
        </div>
      )}
    </div>
  );
}
