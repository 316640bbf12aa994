-- +goose Up
-- What the hub mailed, by which it knows its own words in a reply. A row goes with its message.
CREATE TABLE sent_mails (
    agent_id   TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    mail_id    TEXT NOT NULL,
    chat_id    TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    message_id TEXT REFERENCES messages (id) ON DELETE CASCADE, -- NULL for a notice that is only mailed
    sent_at    BIGINT NOT NULL,
    subject    TEXT NOT NULL,
    body       TEXT NOT NULL,
    PRIMARY KEY (agent_id, mail_id)
);
CREATE INDEX sent_mails_by_chat ON sent_mails (chat_id, agent_id, sent_at);
CREATE INDEX sent_mails_by_message ON sent_mails (message_id);
