-- +goose Up
-- A request that a restored backup brought back. Its approval may have been acted on since.
ALTER TABLE requests ADD COLUMN restored BOOLEAN NOT NULL DEFAULT FALSE;
