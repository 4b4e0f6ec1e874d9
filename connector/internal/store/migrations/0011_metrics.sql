-- +goose Up
-- A word has no name. The body has the rest of a table or metric, as JSON.
ALTER TABLE definitions ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE definitions ADD COLUMN proposed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE definitions ADD COLUMN body TEXT NOT NULL DEFAULT '{}';
CREATE UNIQUE INDEX definitions_approved ON definitions (environment, name) WHERE shared AND name <> '';
