/** Waits, and says whether it got to the end without being aborted. */
export function pause(delay: number, signal: AbortSignal): Promise<boolean> {
  return scheduler.postTask(() => true, { delay, signal }).catch(() => false);
}
