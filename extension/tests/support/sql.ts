import type { Database } from "./database";

const DELAY_SECONDS = {
  postgres: "extract(epoch FROM settled_at - due_at)",
  mysql: "timestampdiff(SECOND, due_at, settled_at)",
  sqlite: "unixepoch(settled_at) - unixepoch(due_at)",
};

/** What the database itself says of an orders table: how many settled late, and their median delay. */
export async function lateness(database: Database, orders = "orders") {
  const seconds = await database.number(`
    SELECT avg(delay) FROM (
      SELECT delay, row_number() OVER (ORDER BY delay) AS place, count(*) OVER () AS n
      FROM (SELECT ${DELAY_SECONDS[database.engine]} AS delay FROM ${orders} WHERE settled_at > due_at) late
    ) ranked WHERE 2 * place IN (n, n + 1, n + 2)`);
  return {
    late: await database.number(`SELECT count(*) FROM ${orders} WHERE settled_at > due_at`),
    total: await database.number(`SELECT count(*) FROM ${orders}`),
    medianHours: seconds / 3600,
  };
}
