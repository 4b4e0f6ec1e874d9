import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { failureOf } from "../../connector/error";

const typingPauseMS = 250;

export interface Latest<T> {
  /** The last that was loaded, which stays through an error. */
  value?: T;
  error?: string;
  /** Whether that is of the input as it is now. */
  current: boolean;
}

/** Loads something for an input, once that has stopped changing. */
export function useLatest<T>(input: unknown, load: () => Promise<T>): Latest<T> {
  const latest = useSignal<{ of: string; value?: T; error?: string }>();
  const of = JSON.stringify(input);
  useEffect(() => {
    let wanted = true;
    const start = async () => {
      const outcome = await load().then(
        (value) => ({ value }),
        (error) => ({ value: latest.peek()?.value, error: failureOf(error).message }),
      );
      if (wanted) latest.value = { of, ...outcome };
    };
    const timer = setTimeout(start, latest.peek() ? typingPauseMS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [of]);
  return { ...latest.value, current: latest.value?.of === of };
}
