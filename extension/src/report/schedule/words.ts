import type { Schedule, ScheduleRun } from "../../connector/protocol.gen";

const OUTCOMES: Record<ScheduleRun["outcome"], string> = {
  waiting: "Waiting",
  running: "Running",
  delivered: "Delivered",
  quiet: "Not sent: the condition did not hold",
  failed: "Failed",
};

export function outcomeOf({ outcome, deliveries }: ScheduleRun): string {
  if (outcome === "delivered" && deliveries?.some(({ unconfirmed }) => unconfirmed))
    return "Sent, not confirmed";
  return outcome === "quiet" && deliveries?.length ? "Not sent again: it still holds" : OUTCOMES[outcome];
}

export function isUnderWay({ outcome }: ScheduleRun): boolean {
  return outcome === "waiting" || outcome === "running";
}

export function circumstances({ due, late, by_hand }: ScheduleRun, timeZone: string): string {
  return [dueText(due, timeZone), late && "ran late", by_hand && "by hand"].filter(Boolean).join(" · ");
}

/** What went wrong in a run, with each recipient that it did not reach, or may not have. */
export function faultsOf({ reason, not_kept, deliveries = [] }: ScheduleRun): string[] {
  const unreached = deliveries.flatMap(({ to, state, error }) =>
    error ? [`${to}: ${error}${state === "failed" ? "" : " Trying again."}`] : [],
  );
  const unsure = deliveries.flatMap(({ to, unconfirmed }) => (unconfirmed ? [`${to}: ${unconfirmed}`] : []));
  return [reason ?? [], not_kept ?? [], unreached, unsure].flat();
}

/** Why a schedule needs its owner, if it does. */
export function troubleOf({ stopped, broken, runs }: Schedule): string | undefined {
  if (stopped) return `Stopped. ${stopped}`;
  if (broken) return `Its next run would be refused. ${broken}`;
  const last = runs.find((run) => !isUnderWay(run));
  return last?.outcome === "failed" ? `Its last run failed. ${faultsOf(last)[0] ?? ""}` : last?.not_kept;
}

/** A due time on the schedule's own clock: "Mon, Mar 3, 08:00". */
export function dueText(iso: string, timeZone: string): string {
  const moment = new Date(iso);
  return moment.toLocaleString("en-US", {
    timeZone,
    weekday: "short",
    year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
}
