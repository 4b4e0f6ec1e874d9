import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Recipe, Review } from "../../connector/protocol.gen";
import type { ReportClient } from "../client";

const typingPauseMS = 200;

/** The connector's latest review of a recipe, and whether the recipe has changed since. */
export function useReview(
  client: ReportClient,
  recipe: Recipe,
  report?: string,
): { review?: Review; current: boolean } {
  const latest = useSignal<{ of: string; review: Review }>();
  const of = JSON.stringify(recipe);
  useEffect(() => {
    let wanted = true;
    const load = async () => {
      // Saving reports what is wrong, and a run heeds the flags whether or not they were shown.
      const review = await client.review(recipe, report).catch(() => undefined);
      if (wanted && review) latest.value = { of, review };
    };
    const timer = setTimeout(load, latest.peek() ? typingPauseMS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [of]);
  return { review: latest.value?.review, current: latest.value?.of === of };
}
