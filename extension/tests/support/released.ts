// Opens the files in released/, and reads a store back through the API.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import type { Connector } from "./connector";
import { Database, type Databases } from "./database";

export type Source = "sqlite" | "postgres" | "backup";

export const released = (name: string) => join(import.meta.dirname, "../released", name);
export const read = (name: string) => readFileSync(released(name), "utf8");

/** Each backup is of its release's SQLite store. */
export const engineOf = (source: Source) => (source === "backup" ? "sqlite" : source);

/** Gives a connector that has not yet run what a release stored, and returns the store. */
export async function load(connector: Connector, databases: Databases, release: string, source: Source) {
  mkdirSync(connector.dataDir);
  const store =
    source === "postgres"
      ? await databases.create(source)
      : new Database("sqlite", `sqlite://${connector.dataDir}/reckon.db`);
  if (source === "postgres") connector.configure({ store: store.url });
  if (source === "backup") {
    const backup = join(connector.folder, "backup.db");
    writeFileSync(backup, gunzipSync(readFileSync(released(`${release}.backup.db.gz`))));
    const { code, stderr } = await connector.run("restore", backup, "--with-pairings");
    expect(code, stderr).toBe(0);
  } else await store.sql(read(`${release}.${source}.sql`));
  return store;
}

/** Keeps a store's schedules from falling due, and its pairings from ending for want of use. */
export async function holdStill(store: Database) {
  const now = Date.now() * 1000;
  const year = 365 * 24 * 3600 * 1e6;
  await store.sql(`UPDATE schedules SET next_at = ${now + year}; UPDATE browsers SET last_seen_at = ${now}`);
}

/** Checks that the audit log has each record that the release wrote, once and in order. Returns any others. */
export async function expectAudit(connector: Connector, release: string, source: Source) {
  const rows = read(`${release}.${engineOf(source)}.sql`).match(/^INSERT INTO \S*audit\b.*/gm);
  // pg_dump lists rows as they lie on disk.
  const id = (row: string) => Number(/\((\d+)/.exec(row)[1]);
  rows.sort((a, b) => id(a) - id(b));
  const written = rows.map((row) => JSON.parse(/\{.*\}/.exec(row)[0].replaceAll("''", "'")));
  const isWritten = (record) => written.some(({ at }) => at === record.at);
  const audit = await connector.audit();
  expect(audit.filter(isWritten)).toMatchObject(written);
  return audit.filter((record) => !isWritten(record));
}

/** Fields that the connector works out afresh for each answer, and that no store holds. */
const DERIVED = ["timetable", "review", "byline", "condition", "note"];

/** The API's answers, by route, for all that a token's user owns or curates. A kept page is given as its digest. */
export async function holdings(connector: Connector, token: string) {
  const get = async (route: string) => {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(`${connector.address}/v1/${route}`, { headers });
    const text = await response.text();
    expect(response.status, `${route}: ${text}`).toBe(200);
    return JSON.parse(text, (key, value) => {
      if (key === "page") return createHash("sha256").update(value).digest("hex");
      return DERIVED.includes(key) ? undefined : value;
    });
  };
  const { user, unread = [], environments } = await get("session");
  const answers: Record<string, unknown> = { unread };
  const hold = async (route: string) => {
    const answer = await get(route);
    answers[route] = answer;
    return answer;
  };

  for (const { id } of (await hold("investigations")).investigations)
    for (const part of ["", "/sent", "/shares", "/feedback"]) await hold(`investigations/${id}${part}`);
  await hold("investigations?shared=true");
  for (const { id, owner } of (await hold("reports")).reports)
    if (owner === user) await hold(`reports/${id}`);
  for (const { id } of (await hold("kept")).runs) await hold(`kept/${id}`);
  await hold("schedules");
  for (const { name, curator } of environments) {
    await hold(`definitions?environment=${name}`);
    if (curator) await hold(`curation?environment=${name}`);
  }
  return answers;
}
