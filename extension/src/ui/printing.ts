import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";

/** Whether the browser is laying this page out for paper. */
export function usePrinting(): boolean {
  const printing = useSignal(false);
  useEffect(() => {
    const gone = new AbortController();
    const follow = ({ type }: Event) => {
      printing.value = type === "beforeprint";
    };
    for (const type of ["beforeprint", "afterprint"]) addEventListener(type, follow, { signal: gone.signal });
    return () => gone.abort();
  }, []);
  return printing.value;
}
