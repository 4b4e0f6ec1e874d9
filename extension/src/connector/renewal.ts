// A sign-in that has ended holds requests up instead of failing them, so that signing in again loses no
// dataset, turn or edit. The offscreen document has no chrome.storage, so this uses what every page has.

/** A connection whose token came from a sign-in. The id lasts for as long as the same user signs in again. */
export interface SignedIn {
  address: string;
  token: string;
  signIn: { id: string; user: string };
}

/** How long a request waits for its user. Chrome cannot update the extension meanwhile. */
const patienceMS = 15 * 60_000;

const channelName = "sign-in";
const storageKey = "renewed";

/** A request has been refused, in these words; or the user has answered. */
export type News = { ended: SignedIn; message: string } | { ended?: undefined };

export function announce(news: News): void {
  const channel = new BroadcastChannel(channelName);
  channel.postMessage(news);
  channel.close();
}

/** Hears every page, this one included, until the function that it returns is called. */
export function listen(hear: (news: News) => void): () => void {
  const channel = new BroadcastChannel(channelName);
  channel.onmessage = ({ data }) => hear(data);
  return () => channel.close();
}

/** Gives the new token to all that hold this sign-in's connection or, with none, forgets it. */
export function shareToken(connection?: Partial<SignedIn>): void {
  if (connection?.signIn)
    localStorage.setItem(storageKey, JSON.stringify([connection.signIn.id, connection.token]));
  else localStorage.removeItem(storageKey);
  announce({});
}

/** Is undefined once the user has signed out, or another has signed in. */
function sharedToken(signIn: SignedIn["signIn"]): string | undefined {
  const [id, token]: string[] = JSON.parse(localStorage.getItem(storageKey) ?? "[]");
  return id === signIn.id ? token : undefined;
}

export function latestToken({ token, signIn }: Partial<SignedIn>): string | undefined {
  return (signIn && sharedToken(signIn)) ?? token;
}

/** Asks the open pages for a new sign-in, and says whether there is now another token than the refused one. */
export async function renewed(refused: SignedIn, message: string, signal?: AbortSignal): Promise<boolean> {
  const isRenewed = () => ![undefined, refused.token].includes(sharedToken(refused.signIn));
  if (sharedToken(refused.signIn) !== refused.token || signal?.aborted) return isRenewed();
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const timer = setTimeout(resolve, patienceMS);
  const stop = listen((news) => news.ended || resolve(news));
  signal?.addEventListener("abort", resolve);
  announce({ ended: refused, message });
  await promise;
  signal?.removeEventListener("abort", resolve);
  stop();
  clearTimeout(timer);
  return isRenewed();
}

/** Waits, without asking, until the same user has signed in again since `refused`. It is false if that can no longer happen. */
export async function signedInAgain(
  { signIn }: Partial<SignedIn>,
  refused: string | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  if (!signIn) return false;
  while (sharedToken(signIn) === refused && !signal.aborted) {
    const { promise, resolve } = Promise.withResolvers<unknown>();
    addEventListener("storage", resolve, { once: true, signal });
    signal.addEventListener("abort", resolve);
    await promise;
    signal.removeEventListener("abort", resolve);
  }
  return !signal.aborted && sharedToken(signIn) !== undefined;
}
