import { failureOf } from "./error";
import { fetchJSON } from "./http";
import { allowConnector, loadConnection, saveConnection } from "./pairing";
import {
  type PairResponse,
  type SignInFinish,
  SignInFinishPath,
  type SignInPage,
  SignInPath,
  type SignInStart,
  SignInStartPath,
  type WaysIn,
} from "./protocol.gen";

const afreshKey = "sign-in afresh";

/** Has the provider ask who is signing in next time. It would otherwise take the account that was refused, or has signed out. */
export function forgetAccount(): void {
  localStorage.setItem(afreshKey, "yes");
}

export function waysIn(address: string): Promise<WaysIn> {
  return fetchJSON({ address, method: "GET", path: SignInPath });
}

/** Signs in with the connector's provider, in a window of Chrome's, and saves the connection. It must follow a click. */
export async function signIn(address: string): Promise<void> {
  await allowConnector(address, "Sign in");
  if (!(await waysIn(address)).provider)
    throw new Error("This connector has no sign-in. Enter a code from `reckon pair`.");
  const post = <T>(path: string, body: SignInStart | SignInFinish) =>
    fetchJSON<T>({ address, method: "POST", path, body });

  const [redirect, state, verifier] = [chrome.identity.getRedirectURL(), randomText(), randomText()];
  const challenge = base64URL(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier)));
  const afresh = localStorage.getItem(afreshKey) !== null;
  const { url } = await post<SignInPage>(SignInStartPath, { redirect, state, challenge, afresh });
  const code = await codeFrom(url, state);

  const stored = await loadConnection();
  const last = stored?.address === address ? stored : undefined;
  const finish = {
    redirect,
    code,
    verifier,
    browser: `Chrome on ${navigator.platform}`,
    replaces: last?.token,
  };
  const { token, user } = await post<PairResponse>(SignInFinishPath, finish).catch((error) => {
    if (failureOf(error).code === "forbidden") forgetAccount();
    throw error;
  });
  localStorage.removeItem(afreshKey);
  // Another user must inherit nothing that is open.
  const id = last?.signIn?.user === user ? last.signIn.id : crypto.randomUUID();
  await saveConnection({ address, token, signIn: { id, user } });
}

async function codeFrom(url: string, state: string): Promise<string> {
  const landed = await chrome.identity.launchWebAuthFlow({ url, interactive: true }).catch((error) => {
    throw new Error(
      `The sign-in at ${new URL(url).host} was not finished. Chrome says: ${failureOf(error).message}`,
    );
  });
  const answer = new URL(landed ?? url).searchParams;
  const code = answer.get("code");
  if (answer.get("state") !== state) throw new Error("The provider answered another sign-in. Sign in again.");
  if (code) return code;
  forgetAccount();
  const reason = answer.get("error_description") ?? answer.get("error");
  throw new Error(
    `The provider did not sign you in (${reason}). Try again, or ask whoever runs the connector.`,
  );
}

function randomText(): string {
  return base64URL(crypto.getRandomValues(new Uint8Array(32)).buffer);
}

function base64URL(bytes: ArrayBuffer): string {
  const text = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
