import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { failureOf } from "../../connector/error";
import type { NewRun, ReportRun, RunFilter } from "../../connector/protocol.gen";
import { Filler } from "../../document/filler";
import type { Link } from "../../offscreen/link";
import { openLink } from "../../offscreen/port-link";
import { useTask } from "../../ui/task";
import type { ReportClient } from "../client";

/** A run, with the link through which its values arrive. */
export interface LiveRun extends ReportRun {
  choices: NewRun;
  link: Link;
  filler: Filler;
}

interface Runs {
  /** The latest run. It stays on the page when the next one is refused. */
  run?: LiveRun;
  /** With the choices that were last read. */
  filters?: RunFilter[];
  running: boolean;
  error?: string;
  start(choices: NewRun): Promise<void>;
}

/** Runs a report at once if it has its first choices, and again on request. Each run has a sandbox of its own, which goes with it. */
export function useRun(client: ReportClient, id: string, first?: NewRun): Runs {
  const latest = useSignal<LiveRun | undefined | "closed">(undefined);
  const filters = useSignal<RunFilter[]>();
  const next = useRef<NewRun | undefined>(undefined);
  const task = useTask();

  function replace(run: LiveRun | "closed") {
    const previous = latest.peek();
    const dropped = previous === "closed" ? run : previous;
    if (previous !== "closed") latest.value = run;
    if (typeof dropped === "object") dropped.link.close();
  }

  async function runOnce(choices: NewRun) {
    const prepared = await client.run(id, choices).catch(async (error) => {
      // A value may be refused because this tenant has other choices, and the reader then needs those.
      if (failureOf(error).code === "invalid")
        filters.value = await client.filters(id, choices).catch(() => filters.peek());
      throw error;
    });
    filters.value = prepared.filters;
    const link = await openLink(client.connector.connection, prepared.investigation.id);
    replace({ ...prepared, choices, link, filler: new Filler(link) });
    await link.resume({ grant: false });
    await link.settled();
  }

  /** Choices that are made during a run are run after it, so the page never rests on other figures than its fields say. */
  function start(choices: NewRun) {
    next.current = choices;
    return task.run(async () => {
      while (next.current && latest.peek() !== "closed") {
        const asked = next.current;
        next.current = undefined;
        await runOnce(asked).catch((error) => {
          if (!next.current) throw error;
        });
      }
    });
  }

  useEffect(() => {
    if (first) void start(first);
    return () => replace("closed");
  }, []);

  return {
    run: latest.value === "closed" ? undefined : latest.value,
    filters: filters.value,
    // The first run starts just after the first render.
    running: task.busy || Boolean(first && !latest.value && !task.error),
    error: task.error,
    start,
  };
}
