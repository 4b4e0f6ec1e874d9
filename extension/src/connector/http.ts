import { ConnectorError, failureOf } from "./error";
import { type Problem, Version, VersionHeader } from "./protocol.gen";
import { latestToken, renewed, type SignedIn } from "./renewal";
import { postOnSocket } from "./socket";

/** How long an answer that is not a stream may take. */
const answerMS = 60_000;

export interface Call {
  address: string;
  token?: string;
  signIn?: SignedIn["signIn"];
  method: string;
  path: string;
  body?: unknown;
  /** Makes a POST take none of the browser's six connections to the host. */
  onSocket?: boolean;
}

/** Makes a call and returns its JSON answer, which is undefined when there is no body. A signal takes the time limit's place. */
export async function fetchJSON<T>(call: Call, signal?: AbortSignal): Promise<T> {
  const response = await fetchSignedIn(call, signal);
  const text = await response.text().catch(() => Promise.reject(cutOff()));
  return text ? JSON.parse(text) : (undefined as T);
}

/** Makes a call and yields its answer as it arrives. A reader that waits slows the connector down. */
export async function* fetchBytes(call: Call, signal: AbortSignal): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const response = await fetchSignedIn(call, signal);
  try {
    yield* response.body ?? [];
  } catch {
    throw cutOff();
  }
}

export function cutOff(): ConnectorError {
  return new ConnectorError(
    "unreachable",
    "The connection to the connector broke off. Check that it is running, then try again.",
  );
}

/** A request that is refused for its token has done nothing, so it can be made again with a new one. */
async function fetchSignedIn(call: Call, signal?: AbortSignal): Promise<Response> {
  const { address, signIn } = call;
  for (;;) {
    const token = latestToken(call);
    try {
      return await fetchChecked({ ...call, token }, signal ?? AbortSignal.timeout(answerMS));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code !== "unauthorized" || !signIn || !token) throw error;
      if (!(await renewed({ address, token, signIn }, message, signal))) throw error;
    }
  }
}

async function fetchChecked(
  { address, token, method, path, body, onSocket }: Call,
  signal: AbortSignal,
): Promise<Response> {
  const headers = new Headers({ [VersionHeader]: String(Version) });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const response = await (onSocket ? postOnSocket : fetch)(address + path, {
    method,
    headers,
    body: JSON.stringify(body),
    signal,
    cache: "no-store",
    credentials: "omit",
    redirect: "error",
  }).catch(() => undefined);

  // An answer with no version comes from something else, such as a proxy whose connector is down.
  const version = response?.headers.get(VersionHeader);
  if (!response || !version) {
    throw new ConnectorError(
      "unreachable",
      `No Reckon connector answers at ${address}. Check the address, and that the connector is running.`,
    );
  }
  if (Number(version) !== Version) {
    const older = Number(version) < Version ? "connector" : "extension";
    throw new ConnectorError(
      "version_mismatch",
      `The connector speaks protocol ${version} and this extension speaks ${Version}. Update the ${older}.`,
    );
  }
  if (response.ok) return response;
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  throw new ConnectorError(
    problem.code ?? "internal",
    problem.message ?? `The connector answered with status ${response.status}. Run reckon health to see why.`,
  );
}
