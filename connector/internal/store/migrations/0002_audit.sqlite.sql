-- +goose Up
CREATE TABLE audit (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    at               BIGINT NOT NULL,
    user_name        TEXT NOT NULL,
    investigation_id TEXT NOT NULL,
    body             TEXT NOT NULL
);
CREATE INDEX audit_at ON audit (at);
CREATE INDEX audit_investigation ON audit (investigation_id, id);
