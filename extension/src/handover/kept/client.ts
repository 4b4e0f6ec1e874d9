import type { Connector } from "../../connector/client";
import type { KeptPage, KeptRun, KeptRuns, NewKeptRun } from "../../connector/protocol.gen";

/** Tells this browser's pages, the sender's too, that a run was kept or deleted. */
export const KEPT_CHANGES = "kept";

/** What runs are kept with. With neither, they are all the user's own. */
export type Host = { report?: string } | { investigation: string };

/** The connector's routes for kept runs. */
export class KeptClient {
  constructor(readonly connector: Connector) {}

  async list(host: Host): Promise<KeptRun[]> {
    return (await this.connector.request<KeptRuns>("GET", `/v1/kept?${new URLSearchParams(host)}`)).runs;
  }

  page(id: string): Promise<KeptPage> {
    return this.connector.request("GET", pathOf(id));
  }

  add(investigation: string, run: NewKeptRun): Promise<KeptRun> {
    return this.#write("POST", `/v1/investigations/${encodeURIComponent(investigation)}/kept`, run);
  }

  delete(id: string): Promise<void> {
    return this.#write("DELETE", pathOf(id));
  }

  async #write<T>(method: string, path: string, body?: unknown): Promise<T> {
    const answer = await this.connector.request<T>(method, path, body);
    announceKept();
    return answer;
  }
}

export function announceKept(): void {
  const channel = new BroadcastChannel(KEPT_CHANGES);
  channel.postMessage(null);
  channel.close();
}

function pathOf(id: string): string {
  return `/v1/kept/${encodeURIComponent(id)}`;
}
