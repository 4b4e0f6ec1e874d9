import type { Source } from "../connector/protocol.gen";

export interface Selected {
  text: string;
  /** The databases that it is about. With them, it starts an investigation of its own. */
  sources?: Source[];
}

// Selected text waits in session storage for its window's panel, which may not be open or paired yet.
// That storage is in memory only, and no web page can reach it.
const keyOf = (windowId?: number) => `selection:${windowId}`;

export function leaveSelection(windowId: number, selected: Selected): Promise<void> {
  return chrome.storage.session.set({ [keyOf(windowId)]: selected });
}

/** Opens the side panel from one of Reckon's own pages, with the start of a question in its box. */
export function askInPanel(text: string, sources: Source[]): void {
  chrome.windows.getCurrent(({ id: windowId = 0 }) => {
    void leaveSelection(windowId, { text, sources });
    void chrome.sidePanel.open({ windowId });
  });
}

/** Hands over what is left for this window's side panel, now and until the signal aborts. A panel in a tab gets none. */
export async function watchSelections(take: (selected: Selected) => void, until: AbortSignal): Promise<void> {
  const [tab, window] = await Promise.all([chrome.tabs.getCurrent(), chrome.windows.getCurrent()]);
  if (tab || until.aborted) return;
  const { session } = chrome.storage;
  const key = keyOf(window.id);
  // The lock keeps two looks from both finding it.
  const look = () =>
    navigator.locks.request(key, async () => {
      const { [key]: selected } = await session.get<Record<string, Selected>>(key);
      if (!selected || until.aborted) return;
      take(selected);
      await session.remove(key);
    });
  session.onChanged.addListener(look);
  until.addEventListener("abort", () => session.onChanged.removeListener(look));
  await look();
}
