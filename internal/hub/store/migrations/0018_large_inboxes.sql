-- +goose Up
-- waiting.go says why these have "seq + 0" and "seq <> 0".
DROP INDEX inbox_waiting;
DROP INDEX inbox_waiting_by_chat;
CREATE INDEX inbox_waiting ON inbox (agent_id, shown, expects_reply, (seq + 0)) WHERE NOT cleared AND seq <> 0;
CREATE INDEX inbox_waiting_by_chat ON inbox (agent_id, chat_id, shown, expects_reply, (seq + 0)) WHERE NOT cleared;

-- counted_waiting messages wait for the agent in this chat at or below counted_seq.
ALTER TABLE members ADD COLUMN counted_seq BIGINT NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN counted_waiting BIGINT NOT NULL DEFAULT 0;
