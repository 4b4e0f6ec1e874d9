import { type Signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Schedules } from "../../connector/protocol.gen";
import { announceKept } from "../../handover/kept/client";
import { type Loaded, useLoaded } from "../../ui/task";
import { SCHEDULE_CHANGES, type ScheduleClient } from "./client";
import { isUnderWay } from "./words";

const WHILE_RUNNING_MS = 1000;
const AT_REST_MS = 30_000;

/** The user's schedules, kept up to date, since they run with nobody asking. */
export function useSchedules(client: ScheduleClient, report?: string): Loaded<Schedules> {
  const changes = useScheduleChanges();
  const loaded = useLoaded(() => client.list(report), [client.connector, report, changes.value]);
  const running = loaded.value?.schedules.some(({ runs }) => runs.some(isUnderWay));

  useEffect(() => {
    if (loaded.loading || loaded.value?.schedules.length === 0) return;
    const timer = setTimeout(() => changes.value++, running ? WHILE_RUNNING_MS : AT_REST_MS);
    return () => clearTimeout(timer);
  }, [loaded]);

  const kept = loaded.value?.schedules.map(({ runs }) => runs.find((run) => run.kept)?.kept).join("");
  useEffect(() => {
    if (kept) announceKept();
  }, [kept]);

  return loaded;
}

/** Counts the changes that this browser's pages make to any schedule. */
export function useScheduleChanges(): Signal<number> {
  const changes = useSignal(0);
  useEffect(() => {
    const channel = new BroadcastChannel(SCHEDULE_CHANGES);
    channel.onmessage = () => changes.value++;
    return () => channel.close();
  }, []);
  return changes;
}
