import { environmentOf } from "../../connector/sources";
import type { Schema } from "../../ui/code/schema";
import { schemaOf } from "../../ui/code/schemas";
import { type Loaded, useLoaded } from "../../ui/task";
import type { Panel } from "../panel";
import type { Tab } from "../tab";

/**
 * The schema of one of a tab's databases, by default the first. It is undefined while that is not chosen, and with a
 * connector that lists none.
 */
export function useSchema(tab: Tab, panel: Panel, of?: string): Loaded<Schema | undefined> | undefined {
  const source = tab.sources.value.find(({ environment }) => !of || environment === of);
  const environment = environmentOf(panel.session.value.environments, source);
  const key = source?.key ?? "";
  const chosen =
    environment && !tab.typingKey.value && (key || environment.default_key || !environment.catalog);
  const name = chosen ? environment.name : undefined;
  const loaded = useLoaded(
    async () => (name ? schemaOf(panel.connector, name, key) : undefined),
    [name, key],
  );
  if (!name) return undefined;
  // The last value would be another database's.
  return loaded.loading ? { loading: true } : loaded;
}
