-- +goose Up
-- A private request's outcome is read with get_request, and is in no inbox.
ALTER TABLE requests ADD COLUMN private BOOLEAN NOT NULL DEFAULT FALSE;
-- An awaited request has a call open that is going to return its outcome.
ALTER TABLE requests ADD COLUMN awaited BOOLEAN NOT NULL DEFAULT FALSE;

-- How many messages have woken an agent since the owner last wrote here.
ALTER TABLE chats ADD COLUMN agent_wakes BIGINT NOT NULL DEFAULT 0;

-- What agents and groups were called before they were renamed or deleted,
-- so that such a name is never read as a shorter one that it starts with.
CREATE TABLE former_names (
    owner_id TEXT NOT NULL REFERENCES owners (id),
    kind     TEXT NOT NULL, -- the kind of chat
    name     TEXT NOT NULL,
    PRIMARY KEY (owner_id, kind, name)
);

-- Mails that were accepted, and wait until their agent's limits let them be posted.
CREATE TABLE held_mails (
    agent_id     TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    position     BIGINT NOT NULL, -- in the agent's queue
    owner_id     TEXT NOT NULL,
    key_digest   TEXT NOT NULL,
    chat_id      TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    answered_seq BIGINT NOT NULL, -- the message that was mailed, or 0
    text         TEXT NOT NULL,
    PRIMARY KEY (agent_id, position)
);
