import { output } from "./child";
import type { Database } from "./database";

/** A query's rows, as PostgreSQL's own client prints them on a zone's clock. Null is the empty text. */
export async function psql({ url }: Database, zone: string, sql: string) {
  const flags = ["--no-psqlrc", "--no-align", "--tuples-only", "--field-separator=\t"];
  const printed = await output("psql", [...flags, "--command", sql, url], { env: { PGTZ: zone } });
  return printed
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
}

/** SQL that writes an amount as `money` does in euros. */
export const euros = (amount: string) => `to_char(${amount}, 'FM"€"999,999,990.00')`;
