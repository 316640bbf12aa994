-- +goose Up
-- A request that a restored backup brought back. Its approval may have been acted on since.
ALTER TABLE requests ADD COLUMN restored BOOLEAN NOT NULL DEFAULT FALSE;

-- The last restore made the owner's sequence jump from the one to the other.
ALTER TABLE owners ADD COLUMN jumped_from BIGINT NOT NULL DEFAULT 0;
ALTER TABLE owners ADD COLUMN jumped_to BIGINT NOT NULL DEFAULT 0;
