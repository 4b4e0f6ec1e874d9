-- +goose Up
-- Times are Unix microseconds and bodies are JSON, so that one schema serves
-- both engines. A field gets a column only when a query needs it.

CREATE TABLE pairing_codes (
    hash       TEXT PRIMARY KEY,
    user_name  TEXT NOT NULL,
    scope      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE browsers (
    id           TEXT PRIMARY KEY,
    token_hash   TEXT NOT NULL UNIQUE,
    user_name    TEXT NOT NULL,
    scope        TEXT NOT NULL,
    label        TEXT NOT NULL,
    paired_at    BIGINT NOT NULL,
    last_seen_at BIGINT NOT NULL
);

CREATE TABLE investigations (
    id         TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    hidden     BOOLEAN NOT NULL,
    search     TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    body       TEXT NOT NULL
);
CREATE INDEX investigations_history ON investigations (owner, hidden, updated_at, id);

CREATE TABLE entries (
    investigation_id TEXT NOT NULL REFERENCES investigations (id) ON DELETE CASCADE,
    seq              INTEGER NOT NULL,
    message_id       TEXT,
    search           TEXT NOT NULL,
    body             TEXT NOT NULL,
    PRIMARY KEY (investigation_id, seq),
    UNIQUE (investigation_id, message_id)
);

CREATE TABLE steps (
    investigation_id TEXT NOT NULL REFERENCES investigations (id) ON DELETE CASCADE,
    number           INTEGER NOT NULL,
    state            TEXT NOT NULL,
    body             TEXT NOT NULL,
    PRIMARY KEY (investigation_id, number)
);

CREATE TABLE reports (
    id          TEXT PRIMARY KEY,
    owner       TEXT NOT NULL,
    environment TEXT NOT NULL,
    title       TEXT NOT NULL,
    shared      BOOLEAN NOT NULL,
    recipe      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL
);
CREATE INDEX reports_owner ON reports (owner);

-- One row, which readiness checks rewrite to prove that the store takes writes.
CREATE TABLE write_check (checked_at BIGINT NOT NULL);
INSERT INTO write_check VALUES (0);
