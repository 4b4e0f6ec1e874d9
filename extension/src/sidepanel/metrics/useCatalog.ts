import { Catalog } from "../../connector/catalog";
import { type Loaded, useLoaded } from "../../ui/task";
import type { Panel } from "../panel";

/** An environment's approved tables and metrics. With no environment, nothing is asked for. */
export function useCatalog({ connector }: Panel, environment?: string): Loaded<Catalog | undefined> {
  const loaded = useLoaded(
    async () =>
      environment ? new Catalog((await connector.definitions(environment)).definitions) : undefined,
    [environment],
  );
  // The last value would be another environment's.
  return loaded.loading ? { loading: true } : loaded;
}
