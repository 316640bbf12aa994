-- +goose Up

-- How the clock of each device that replies stands to ours. A lag is a message's arrival minus its own timestamp.
CREATE TABLE ask_clocks (
    chat       TEXT NOT NULL,
    device     INTEGER NOT NULL,
    usual_lag  INTEGER NOT NULL, -- of a message that is sent at once
    known      INTEGER NOT NULL, -- 0 while usual_lag is only an allowance
    run_lag    INTEGER NOT NULL, -- that the latest messages have in common
    run_since  INTEGER NOT NULL, -- when the first of those arrived
    updated_at INTEGER NOT NULL,
    PRIMARY KEY (chat, device)
) WITHOUT ROWID;

-- The process that sent a message or asked. It is empty in rows from before this migration.
ALTER TABLE ask_posts ADD COLUMN caller TEXT NOT NULL DEFAULT '';
ALTER TABLE ask_requests ADD COLUMN asker TEXT NOT NULL DEFAULT '';
CREATE INDEX ask_posts_by_caller ON ask_posts (caller, began);

-- A caller other than the asker was shown the approval.
ALTER TABLE ask_requests ADD COLUMN seen_by_other INTEGER NOT NULL DEFAULT 0;

-- The reply's [tag] names no session that has written in the chat.
ALTER TABLE ask_replies ADD COLUMN unknown_tag INTEGER NOT NULL DEFAULT 0;

-- The reply points at nothing, and an agent wrote between its writing and its arrival.
ALTER TABLE ask_replies ADD COLUMN late INTEGER NOT NULL DEFAULT 0;
