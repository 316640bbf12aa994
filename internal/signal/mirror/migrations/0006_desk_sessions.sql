-- +goose Up

-- The post's session is one that the owner started in a host's own terminal.
ALTER TABLE ask_posts ADD COLUMN at_desk INTEGER NOT NULL DEFAULT 0;

-- Set on the owner's reply to such a session until `wigwag up` takes it: 'new', and 'overdue'
-- once the owner was told that it waits. The column said then holds what the session gets.
ALTER TABLE ask_replies ADD COLUMN desk_state TEXT NOT NULL DEFAULT '';
CREATE INDEX ask_replies_for_desk ON ask_replies (id) WHERE desk_state <> '';
