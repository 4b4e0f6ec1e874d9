import { connectorOrigin } from "./address";
import { fetchBytes, fetchJSON } from "./http";
import { LineSplitter } from "./lines";
import type {
  Behind,
  Definition,
  DefinitionApproval,
  DefinitionChange,
  DefinitionDraft,
  Definitions,
  DefinitionTrial,
  Event,
  Export,
  Health,
  History,
  Investigation,
  Message,
  NewInvestigation,
  Outline,
  PairRequest,
  PairResponse,
  Resume,
  RowsRequest,
  Session,
  Sharing,
  SharingChange,
  StepResult,
  TenantKeys,
  Thread,
} from "./protocol.gen";
import { LinkPath } from "./protocol.gen";
import type { SignedIn } from "./renewal";

/** A paired connector. The address is an origin, with no slash at the end. */
export interface Connection {
  address: string;
  token: string;
  signIn?: SignedIn["signIn"];
}

/** Trades a one-time code for a connection. */
export async function pair(typedAddress: string, code: string): Promise<Connection> {
  const address = connectorOrigin(typedAddress);
  const body: PairRequest = { code: code.trim(), browser: `Chrome on ${navigator.platform}` };
  const { token } = await fetchJSON<PairResponse>({ address, method: "POST", path: "/v1/pair", body });
  return { address, token };
}

/** Over plain HTTP Chrome opens six connections to a host. Two are left for requests that end at once. */
const maxFetchedStreams = 4;
let fetchedStreams = 0;

/** The connector's routes. Each throws a ConnectorError when it fails. */
export class Connector {
  constructor(readonly connection: Connection) {}

  request<T>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
    return fetchJSON({ ...this.connection, method, path, body }, signal);
  }

  session(): Promise<Session> {
    return this.request("GET", "/v1/session");
  }

  unpair(): Promise<void> {
    return this.request("DELETE", "/v1/session");
  }

  health(): Promise<Health> {
    return this.request("GET", "/v1/health");
  }

  tables(environment: string, key: string): Promise<Outline> {
    return this.request("GET", `/v1/tables?${new URLSearchParams({ environment, key })}`);
  }

  tenants(environment: string): Promise<TenantKeys> {
    return this.request("GET", `/v1/tenants?${new URLSearchParams({ environment })}`);
  }

  leaveOut(id: string, keys: string[]): Promise<Investigation> {
    return this.request("PUT", `/v1/investigations/${id}/left-out`, { keys });
  }

  definitions(environment: string): Promise<Definitions> {
    return this.request("GET", `/v1/definitions?${new URLSearchParams({ environment })}`);
  }

  proposeDefinition(draft: DefinitionDraft): Promise<Definition> {
    return this.request("POST", "/v1/definitions", draft);
  }

  tryDefinition(draft: DefinitionDraft): Promise<DefinitionTrial> {
    return this.request("POST", "/v1/definitions/trials", draft);
  }

  /** The connector refuses if the draft is no longer as it is given here. */
  approveDefinition(draft: DefinitionDraft, key?: string): Promise<DefinitionTrial> {
    const body: DefinitionApproval = { key, draft };
    return this.request("POST", `/v1/definitions/${encodeURIComponent(draft.id ?? "")}/approval`, body);
  }

  changeDefinition(id: string, change: DefinitionChange): Promise<void> {
    return this.request("PATCH", `/v1/definitions/${encodeURIComponent(id)}`, change);
  }

  removeDefinition(id: string): Promise<void> {
    return this.request("DELETE", `/v1/definitions/${encodeURIComponent(id)}`);
  }

  history(search = "", after = "", shared = false): Promise<History> {
    return this.request(
      "GET",
      `/v1/investigations?${new URLSearchParams({ search, after, shared: String(shared) })}`,
    );
  }

  sharing(id: string): Promise<Sharing> {
    return this.request("GET", pathOf(id, "shares"));
  }

  share(id: string, body: SharingChange): Promise<Sharing> {
    return this.request("PATCH", pathOf(id, "shares"), body);
  }

  /** Makes a run that fetches the rows behind a measure's figure. */
  behind(id: string, step: string, figure: Behind): Promise<Investigation> {
    return this.request("POST", pathOf(id, "steps", step, "behind"), figure);
  }

  /** Makes a run of a colleague's investigation, which is then recomputed. */
  runShared(id: string): Promise<Investigation> {
    return this.request("POST", pathOf(id, "runs"));
  }

  copyInvestigation(id: string): Promise<Investigation> {
    return this.request("POST", pathOf(id, "copies"));
  }

  /** An address to send to a colleague. It gives no access by itself. */
  linkTo(kind: "investigations" | "reports", id: string): string {
    return `${this.connection.address}${LinkPath}${kind}/${id}`;
  }

  createInvestigation(body: NewInvestigation): Promise<Investigation> {
    return this.request("POST", "/v1/investigations", body);
  }

  thread(id: string): Promise<Thread> {
    return this.request("GET", pathOf(id));
  }

  rename(id: string, title: string): Promise<void> {
    return this.request("PATCH", pathOf(id), { title });
  }

  deleteInvestigation(id: string): Promise<void> {
    return this.request("DELETE", pathOf(id));
  }

  /** Asks before rows are saved. The connector audits the export or refuses it. */
  export(id: string, body: Export): Promise<void> {
    return this.request("POST", pathOf(id, "exports"), body);
  }

  stop(id: string): Promise<Thread> {
    return this.request("POST", pathOf(id, "stop"));
  }

  message(id: string, body: Message, signal: AbortSignal): AsyncIterable<Event> {
    return this.#events(pathOf(id, "messages"), body, signal);
  }

  resume(id: string, body: Resume, signal: AbortSignal): AsyncIterable<Event> {
    return this.#events(pathOf(id, "resume"), body, signal);
  }

  result(id: string, step: string, body: StepResult, signal: AbortSignal): AsyncIterable<Event> {
    return this.#events(pathOf(id, "steps", step, "result"), body, signal);
  }

  /** Runs a query. Its rows stay bytes until they are inside the sandbox. */
  rows(
    id: string,
    step: string,
    body: RowsRequest,
    signal: AbortSignal,
  ): AsyncIterable<Uint8Array<ArrayBuffer>> {
    return this.#stream(pathOf(id, "steps", step, "rows"), body, signal);
  }

  async *#stream(path: string, body: unknown, signal: AbortSignal): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    const call = { ...this.connection, method: "POST", path, body };
    const crowded = fetchedStreams >= maxFetchedStreams && call.address.startsWith("http:");
    if (crowded) return yield* fetchBytes({ ...call, onSocket: true }, signal);
    fetchedStreams++;
    try {
      yield* fetchBytes(call, signal);
    } finally {
      fetchedStreams--;
    }
  }

  async *#events(path: string, body: unknown, signal: AbortSignal): AsyncGenerator<Event> {
    const lines = new LineSplitter(new TextDecoder());
    for await (const chunk of this.#stream(path, body, signal)) {
      for (const line of lines.push(chunk)) yield JSON.parse(line);
    }
  }
}

function pathOf(...segments: string[]): string {
  return `/v1/investigations/${segments.map(encodeURIComponent).join("/")}`;
}
