-- +goose Up
-- The desk session that a message is from or for, or empty.
ALTER TABLE messages ADD COLUMN session TEXT NOT NULL DEFAULT '';
-- Set on the owner's reply to a session until `wigwag up` takes it: 'new', and 'overdue' once the owner was told that it waits.
ALTER TABLE messages ADD COLUMN desk_state TEXT NOT NULL DEFAULT '';
CREATE INDEX messages_for_desk ON messages (chat_id, session, seq) WHERE desk_state <> '';
CREATE INDEX messages_new_for_desk ON messages (sent_at) WHERE desk_state = 'new';
