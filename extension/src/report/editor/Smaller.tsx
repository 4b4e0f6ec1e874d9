import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Recipe, RecipeStep } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { counted } from "../../values/words";
import { type Proof, proves } from "../proof/prove";

/** Each trial runs every query again, so only this many steps are tried one at a time. */
const maxSingleTrials = 5;

interface Props {
  recipe: Recipe;
  compare: (recipe: Recipe) => Promise<Proof>;
  onTake: (needless: string[]) => void;
}

export function failingSteps({ blocks }: Recipe): RecipeStep[] {
  return blocks.flatMap(({ step }) => (step?.expected?.failed ? step : []));
}

/** Offers to drop the steps that are expected to fail, where a trial without them gives the same figures. */
export function Smaller({ recipe, compare, onTake }: Props) {
  const needless = useSignal<string[]>([]);

  useEffect(() => {
    let wanted = true;
    async function tryWithout(ids: string[]) {
      const blocks = recipe.blocks.filter(({ step }) => !step || !ids.includes(step.id));
      const same = wanted && (await compare({ ...recipe, blocks }).then(proves, () => false));
      if (same) needless.value = ids;
      return same;
    }
    async function search(ids: string[]) {
      if (ids.length === 0 || (await tryWithout(ids)) || ids.length === 1) return;
      for (const id of ids.slice(0, maxSingleTrials)) await tryWithout([...needless.peek(), id]);
    }
    void search(failingSteps(recipe).map(({ id }) => id));
    return () => {
      wanted = false;
    };
  }, []);

  const ids = needless.value;
  if (ids.length === 0) return null;
  const them = ids.length === 1 ? "it" : "them";
  return (
    <section aria-label="A smaller report">
      <Notice tone="warning">
        <p>
          {counted(ids.length, "step")} ({ids.join(", ")}) failed when this was answered, and the figures are
          the same without {them}. A run in which such a step ends differently skips the steps after it.
        </p>
        <Button look="small" icon="trash" onClick={() => onTake(ids)}>
          Leave {them} out
        </Button>
      </Notice>
    </section>
  );
}
