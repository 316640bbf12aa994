-- +goose Up

-- The further ways to approve a hub's request, as JSON. The column option holds the one that was picked, or 0 for a plain yes.
ALTER TABLE ask_requests ADD COLUMN choices TEXT NOT NULL DEFAULT 'null';
ALTER TABLE ask_requests ADD COLUMN must_choose INTEGER NOT NULL DEFAULT 0;

-- A /word in reply is a command for the asker, and never an answer.
ALTER TABLE ask_requests ADD COLUMN takes_commands INTEGER NOT NULL DEFAULT 0;
