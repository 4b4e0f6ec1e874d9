import { Catalog } from "../../connector/catalog";
import { type Loaded, useLoaded } from "../../ui/task";
import type { Panel } from "../panel";

/** An environment's approved tables and metrics. With no environment, nothing is asked for. */
export function useCatalog({ connector, session }: Panel, environment?: string): Loaded<Catalog | undefined> {
  const calendar = session.value.environments.find(({ name }) => name === environment)?.calendar;
  const loaded = useLoaded(
    async () =>
      environment ? new Catalog((await connector.definitions(environment)).definitions, calendar) : undefined,
    [environment],
  );
  // The last value would be another environment's.
  return loaded.loading ? { loading: true } : loaded;
}
