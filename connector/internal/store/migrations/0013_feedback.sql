-- +goose Up
-- These are apart from the definitions, all of which go to the model.
CREATE TABLE test_questions (
    id          TEXT PRIMARY KEY,
    environment TEXT NOT NULL,
    question    TEXT NOT NULL,
    body        TEXT NOT NULL,
    UNIQUE (environment, question)
);

CREATE TABLE exemptions (
    environment TEXT NOT NULL,
    code        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    PRIMARY KEY (environment, code, subject)
);

-- It is its investigation's owner's, and lasts as long as that does.
CREATE TABLE feedback (
    investigation_id TEXT NOT NULL REFERENCES investigations (id) ON DELETE CASCADE,
    seq              INTEGER NOT NULL,
    environment      TEXT NOT NULL,
    waiting          BOOLEAN NOT NULL,
    shared           BOOLEAN NOT NULL,
    body             TEXT NOT NULL,
    PRIMARY KEY (investigation_id, seq)
);
CREATE INDEX feedback_waiting ON feedback (environment) WHERE waiting;
