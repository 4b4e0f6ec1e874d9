import type { Review } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Changes } from "./Changes";
import { type Editing, recipeOf } from "./recipe-state";
import { withDatesTaken, withDatesTakenBack } from "./suggested-dates";

interface Props {
  editing: Editing;
  review: Review;
  /** Whether the review is of the recipe as it is now. If not, its suggestion would undo the latest edit. */
  current: boolean;
  onChange: (editing: Editing) => void;
  /** Absent when there is no model to ask. */
  onRewrite?: () => void;
}

/** What keeps a report from following a period, and the ways to make it do so. */
export function Dates({ editing, review, current, onChange, onRewrite }: Props) {
  const { uses_period, flags, notes = [], dates } = review;
  const hasCode = editing.items.some(({ block: { step } }) => step?.args.sql || step?.args.code);
  const tied = (hasCode && (!uses_period || notes.length > 0)) || flags.some(({ kind }) => kind === "period");
  const rewrite = tied && onRewrite;
  const suggested = dates && !editing.dates && withDatesTaken(editing, dates);
  if (!suggested && !editing.dates && !rewrite && notes.length === 0) return null;
  return (
    <section class="card stack" aria-label="Dates">
      <h3>Dates</h3>
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {suggested && (
        <>
          <Changes before={recipeOf(editing)} after={recipeOf(suggested)} />
          <div class="row">
            <Button look="small" disabled={!current} onClick={() => onChange(suggested)}>
              Let the dates move
            </Button>
            <span class="caption">With these changes, each run can ask about other days.</span>
          </div>
        </>
      )}
      {editing.dates && (
        <div class="row">
          <Button look="small" onClick={() => onChange(withDatesTakenBack(editing))}>
            Keep the dates as they were
          </Button>
          <span class="caption">The queries now read the period in the place of their dates.</span>
        </div>
      )}
      {rewrite && (
        <div class="row">
          <Button look="small" aria-haspopup="dialog" onClick={rewrite}>
            Make it run for any period
          </Button>
          <span class="caption">This sends the steps and text to the model. You see its changes first.</span>
        </div>
      )}
    </section>
  );
}
