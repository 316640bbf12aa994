-- What is deleted is first hidden, and then erased in small commits.

-- +goose Up
-- The row of a deleted chat stays until its messages are erased. Those up to erased_seq are.
ALTER TABLE chats ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE chats ADD COLUMN erased_seq BIGINT NOT NULL DEFAULT 0;
CREATE INDEX chats_deleted ON chats (owner_id) WHERE deleted;

-- The row of a deleted agent stays until its inbox and its mails are erased.
ALTER TABLE agents ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX agents_deleted ON agents (owner_id) WHERE deleted;

-- An agent has left a chat. That chat's rows with first_seq <= seq <= last_seq are still to be erased from its inbox.
CREATE TABLE departures (
    agent_id  TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    chat_id   TEXT NOT NULL,
    first_seq BIGINT NOT NULL,
    last_seq  BIGINT NOT NULL,
    PRIMARY KEY (agent_id, chat_id)
);

-- With these, pruning finds what is outdated without reading every mail of an agent's.
CREATE INDEX mail_tokens_by_key ON mail_tokens (agent_id, ended_at, key_digest);
DROP INDEX mail_tokens_by_agent;
CREATE INDEX sent_mails_notices ON sent_mails (agent_id, sent_at) WHERE message_id IS NULL;
