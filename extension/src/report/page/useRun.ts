import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { NewRun, ReportRun } from "../../connector/protocol.gen";
import { Filler } from "../../document/filler";
import type { Link } from "../../offscreen/link";
import { openLink } from "../../offscreen/port-link";
import { useTask } from "../../ui/task";
import type { ReportClient } from "../client";

/** A run, with the link through which its values arrive. */
export interface LiveRun extends ReportRun {
  link: Link;
  filler: Filler;
}

interface Runs {
  /** The latest run. It stays on the page when the next one is refused. */
  run?: LiveRun;
  running: boolean;
  error?: string;
  start(choices: NewRun): Promise<void>;
}

/** Runs a report at once if it has its first choices, and again on request. Each run has a sandbox of its own, which goes with it. */
export function useRun(client: ReportClient, id: string, first?: NewRun): Runs {
  const latest = useSignal<LiveRun | undefined | "closed">(undefined);
  const task = useTask();

  function replace(next: LiveRun | "closed") {
    const previous = latest.peek();
    const dropped = previous === "closed" ? next : previous;
    if (previous !== "closed") latest.value = next;
    if (typeof dropped === "object") dropped.link.close();
  }

  const start = (choices: NewRun) =>
    task.run(async () => {
      const prepared = await client.run(id, choices);
      const link = await openLink(client.connector.connection, prepared.investigation.id);
      replace({ ...prepared, link, filler: new Filler(link) });
      await link.resume({ grant: false });
      await link.settled();
    });

  useEffect(() => {
    if (first) void start(first);
    return () => replace("closed");
  }, []);

  return {
    run: latest.value === "closed" ? undefined : latest.value,
    // The first run starts just after the first render.
    running: task.busy || Boolean(first && !latest.value && !task.error),
    error: task.error,
    start,
  };
}
