import type { Flag, FlagKind, Recipe, Review } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { daysText } from "../../values/stamps";
import { Flags } from "../Flags";

interface FlagProps {
  review: Review;
  /** Whether the review is of the recipe as it is now. If not, its flags may point at other blocks. */
  current: boolean;
  onAnswer: (flag: Flag, answer: "change" | "keep") => void;
}

/** Asks about each piece of text that may go stale. */
export function FlagQuestions({ review: { flags, written_for }, current, onAnswer }: FlagProps) {
  const actions = (flag: Flag) => (
    <>
      {flag.suggestion && (
        <Button look="small" disabled={!current} onClick={() => onAnswer(flag, "change")}>
          Use {flag.suggestion}
        </Button>
      )}
      <Button
        look="small"
        disabled={!current}
        aria-description={flag.text}
        onClick={() => onAnswer(flag, "keep")}
      >
        Keep
      </Button>
    </>
  );
  const section = (kind: FlagKind, heading: string, text: string) => {
    const own = flags.filter((flag) => flag.kind === kind);
    return (
      own.length > 0 && (
        <section class="card stack" aria-label={heading}>
          <div>
            <h3>{heading}</h3>
            <p class="caption">{text}</p>
          </div>
          <Flags flags={own} actions={actions} />
        </section>
      )
    );
  };
  return (
    <>
      {section(
        "period",
        "Tied to one period",
        `These would not move with the period. Until you have changed or kept each, a run for any days but ${written_for && daysText(written_for)} is refused.`,
      )}
      {section(
        "key",
        "Tied to one tenant",
        "These would not change with the tenant. Until you have changed or kept each, a run for another tenant is refused.",
      )}
      {section(
        "typed",
        "Figures that will not update (typed, not cited)",
        "These are saved as they stand, and no run brings them up to date. Whoever you share the report with reads them.",
      )}
    </>
  );
}

/** What the user has said should stay, in this edit or before it was saved. */
export function Kept({ recipe, onAskAgain }: { recipe: Recipe; onAskAgain: () => void }) {
  const kept = new Set([recipe, ...recipe.blocks].flatMap(({ keep = [] }) => keep));
  if (kept.size === 0) return null;
  return (
    <p class="caption">
      Kept as written: {Array.from(kept, (text) => `“${text}”`).join(", ")}.{" "}
      <button type="button" class="text-button" onClick={onAskAgain}>
        Ask again
      </button>
    </p>
  );
}
