import type { Database } from "./database";

export const TENANT_SCRIPTS = {
  "resolve.js": `return connection.query({ table: "tenants", where: [{ column: "slug", value: resolveKey }] })[0].url;`,
  "tenants.js": `return connection.query({ table: "tenants", columns: ["slug"] }).map((row) => row.slug);`,
};

export const catalogOf = ({ url }: Database) => ({
  connection: url,
  resolver: "resolve.js",
  tenants: "tenants.js",
});

export const schemaOf = (key: string) => `shop_${key.replaceAll("-", "_")}`;

/** Makes a PostgreSQL database a catalog, with a schema for each key. Each has its own number of orders. */
export async function addTenants(database: Database, keys: string[]) {
  const statements = keys.map(
    (key, at) => `
      CREATE SCHEMA ${schemaOf(key)};
      CREATE TABLE ${schemaOf(key)}.orders AS SELECT id, id % 3 = 0 AS late FROM generate_series(1, ${10 + ((at * 37) % 101)}) AS id;
      INSERT INTO tenants VALUES ('${key}', '${database.url}&search_path=${schemaOf(key)}');`,
  );
  await database.sql("CREATE TABLE tenants (slug text PRIMARY KEY, url text)");
  // A transaction holds a lock for each table that it makes.
  while (statements.length > 0) await database.sql(statements.splice(0, 200).join(""));
}
