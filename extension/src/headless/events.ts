import type { Event } from "../connector/protocol.gen";
import type { Link, LiveThread } from "../offscreen/link";

/** Follows an investigation's first turn, and yields what has happened since it last did. */
export async function* eventsOf(link: Link): AsyncGenerator<Event[], undefined> {
  let before: LiveThread | undefined;
  do {
    const now = await changed(link, before);
    const events = eventsBetween(before, now);
    before = now;
    if (!now.driving) events.push({ investigation: now.investigation });
    if (events.length > 0) yield events;
  } while (before.driving);
}

async function changed({ thread }: Link, before?: LiveThread): Promise<LiveThread> {
  const { promise, resolve } = Promise.withResolvers<LiveThread>();
  const unsubscribe = thread.subscribe((now) => now === before || resolve(now));
  return promise.finally(unsubscribe);
}

function eventsBetween(before: LiveThread | undefined, now: LiveThread): Event[] {
  const ended = (thread?: LiveThread) => thread?.steps.filter(({ state }) => state === "ended") ?? [];
  const events: Event[] = now.entries.slice(before?.entries.length).map((entry) => ({ entry }));
  for (const step of ended(now).slice(ended(before).length)) {
    const { value, error, checks, notes, asides } = now.results[step.id] ?? {};
    events.push({ local: { step: step.id, value, error, checks, notes, asides } }, { step });
  }
  if (now.wait && now.wait !== before?.wait)
    events.push({ wait: { reason: now.wait.reason, ms: now.wait.until - Date.now() } });
  return events;
}
