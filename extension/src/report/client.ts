import type { Connector } from "../connector/client";
import type {
  Draft,
  NewRewrite,
  NewRun,
  Recipe,
  Report,
  ReportChange,
  ReportRun,
  Reports,
  Review,
  RunFilter,
  RunFilters,
} from "../connector/protocol.gen";

/** Tells this browser's other pages that the list of reports has changed. */
export const CHANGES = "reports";

/** The connector's routes for reports. */
export class ReportClient {
  constructor(readonly connector: Connector) {}

  list(): Promise<Reports> {
    return this.connector.request("GET", "/v1/reports");
  }

  get(id: string): Promise<Report> {
    return this.connector.request("GET", pathOf(id));
  }

  draft(investigation: string): Promise<Draft> {
    return this.connector.request("POST", "/v1/reports/drafts", { investigation });
  }

  run(id: string, body: NewRun): Promise<ReportRun> {
    return this.connector.request("POST", `${pathOf(id)}/runs`, body);
  }

  /** What a run's drop-downs would offer, with no run. */
  async filters(id: string, body: NewRun): Promise<RunFilter[]> {
    return (await this.connector.request<RunFilters>("POST", `${pathOf(id)}/filters`, body)).filters;
  }

  /** Given the report that the recipe would replace, it also says which schedules that would break. */
  review(recipe: Recipe, report = ""): Promise<Review> {
    return this.connector.request("POST", `/v1/reports/reviews?${new URLSearchParams({ report })}`, recipe);
  }

  /** Has the model change a recipe. That can take minutes, so only the signal gives up on it. */
  rewrite(asked: NewRewrite, signal: AbortSignal): Promise<Recipe> {
    return this.connector.request("POST", "/v1/reports/rewrites", asked, signal);
  }

  try(recipe: Recipe): Promise<ReportRun> {
    return this.connector.request("POST", "/v1/reports/trials", recipe);
  }

  /** Checks a recipe and fills in its text as a trial would, and runs nothing. */
  async fill(recipe: Recipe): Promise<Recipe> {
    return (await this.connector.request<ReportRun>("POST", "/v1/reports/trials?dry", recipe)).recipe;
  }

  create(recipe: Recipe): Promise<Report> {
    return this.#write("POST", "/v1/reports", recipe);
  }

  change(id: string, change: ReportChange): Promise<Report> {
    return this.#write("PATCH", pathOf(id), change);
  }

  delete(id: string): Promise<void> {
    return this.#write("DELETE", pathOf(id));
  }

  async #write<T>(method: string, path: string, body?: unknown): Promise<T> {
    const answer = await this.connector.request<T>(method, path, body);
    const channel = new BroadcastChannel(CHANGES);
    channel.postMessage(null);
    channel.close();
    return answer;
  }
}

function pathOf(id: string): string {
  return `/v1/reports/${encodeURIComponent(id)}`;
}
