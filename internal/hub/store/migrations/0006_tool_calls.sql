-- +goose Up
-- The tool call that an approval is for, as JSON. It is empty where the asker gave only words.
-- The subject holds the same call as plain text.
ALTER TABLE requests ADD COLUMN tool_call TEXT NOT NULL DEFAULT '';
