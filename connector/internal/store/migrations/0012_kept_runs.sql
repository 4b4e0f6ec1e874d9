-- +goose Up
-- A kept run goes with its investigation or its report. The pages are last, so that a list need not read past them.
CREATE TABLE kept_runs (
    id               TEXT PRIMARY KEY,
    owner            TEXT NOT NULL,
    handed_on        BOOLEAN NOT NULL,
    investigation_id TEXT REFERENCES investigations (id) ON DELETE CASCADE,
    report_id        TEXT REFERENCES reports (id) ON DELETE CASCADE,
    kept_at          BIGINT NOT NULL,
    bytes            BIGINT NOT NULL,
    body             TEXT NOT NULL,
    page             TEXT NOT NULL,
    for_readers      TEXT
);
CREATE INDEX kept_runs_owner ON kept_runs (owner);
CREATE INDEX kept_runs_investigation ON kept_runs (investigation_id);
CREATE INDEX kept_runs_report ON kept_runs (report_id);
