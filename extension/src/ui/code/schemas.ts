import type { Connector } from "../../connector/client";
import type { Definition, OutlineTable, Source } from "../../connector/protocol.gen";
import { useLoaded } from "../task";
import { Schema } from "./schema";

const lifeMS = 60_000;

/** Each environment's schema that was last asked for, so that lists and editors share one reading. */
const lastRead = new Map<string, { by: Connector; key: string; at: number; schema: Promise<Schema> }>();

export function schemaOf(connector: Connector, environment: string, key: string): Promise<Schema> {
  const last = lastRead.get(environment);
  if (last?.by === connector && last.key === key && Date.now() - last.at < lifeMS) return last.schema;
  const schema = connector.tables(environment, key).then((outline) => new Schema(outline));
  lastRead.set(environment, { by: connector, key, at: Date.now(), schema });
  schema.catch(() => lastRead.delete(environment));
  return schema;
}

export function approvedTables(definitions: Definition[]): OutlineTable[] {
  return definitions.flatMap(({ name, shared, table }) => {
    if (!name || !shared || !table) return [];
    const { columns = [], kinds } = table.header ?? {};
    const typed = columns.map((name, at) => ({ name, type: kinds?.[at]?.type ?? "column" }));
    return { name, kind: "approved table", columns: typed };
  });
}

/** What SQL for a source may name: its approved tables, then the database's own. Until they are read, nothing is offered. */
export function useSQLNames(connector: Connector, source?: Source): Schema | undefined {
  const { environment, key = "" } = source ?? {};
  const { value, loading } = useLoaded(async () => {
    if (!environment) return undefined;
    const [schema, { definitions }] = await Promise.all([
      schemaOf(connector, environment, key.trim()),
      connector.definitions(environment),
    ]);
    return new Schema({ engine: schema.engine, tables: [...approvedTables(definitions), ...schema.tables] });
  }, [connector, environment, key]);
  // The last value would be another database's.
  return loading ? undefined : value;
}
