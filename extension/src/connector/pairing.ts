import type { Connection } from "./client";
import { shareToken } from "./renewal";

/** The pairing of this browser: the only thing that the connection keeps in browser storage. */
export async function loadConnection(): Promise<Connection | undefined> {
  const { connection } = await chrome.storage.local.get<{ connection?: Connection }>("connection");
  return connection;
}

/** For the pages that cannot pair by themselves. */
export async function requireConnection(): Promise<Connection> {
  const connection = await loadConnection();
  if (!connection) throw new Error("This browser is not paired. Open Reckon's side panel to pair it.");
  return connection;
}

export function saveConnection(connection: Connection): Promise<void> {
  shareToken(connection);
  return chrome.storage.local.set({ connection });
}

export function forgetConnection(): Promise<void> {
  shareToken();
  return chrome.storage.local.remove("connection");
}

/** The connector's address, when IT has set it by policy. */
export async function managedAddress(): Promise<string | undefined> {
  const policy = await chrome.storage.managed.get<{ connector_address?: string }>("connector_address");
  return policy.connector_address || undefined;
}

/** Asks for what reaching a connector needs. Chrome asks only if nothing was awaited since the click. */
export async function allowConnector(origin: string, button: "Pair" | "Sign in"): Promise<void> {
  const { protocol, host } = new URL(origin);
  // Only this computer is allowed from the start.
  const origins = protocol === "https:" ? [`${origin}/*`] : [];
  // `identity` is optional, so that neither an update nor a policy that blocks it disables the extension.
  const permissions: chrome.runtime.ManifestPermission[] = button === "Sign in" ? ["identity"] : [];
  if (
    origins.length + permissions.length > 0 &&
    !(await chrome.permissions.request({ origins, permissions }))
  ) {
    throw new Error(
      `Reckon needs your permission to reach ${host}. Press ${button} again, and choose Allow.`,
    );
  }
}
