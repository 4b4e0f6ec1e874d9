-- +goose Up
ALTER TABLE shares ADD COLUMN unread BOOLEAN NOT NULL DEFAULT false;
