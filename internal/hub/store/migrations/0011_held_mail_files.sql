-- +goose Up
-- A held mail's files as JSON, in order. It is empty without any.
ALTER TABLE held_mails ADD COLUMN files TEXT NOT NULL DEFAULT '';
