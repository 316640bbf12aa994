-- +goose Up
CREATE TABLE agents (
    id       TEXT PRIMARY KEY, -- the hub's
    position INTEGER NOT NULL,
    runner_id TEXT NOT NULL DEFAULT (hex(randomblob(16))), -- tells the hub whose record of turns this is
    setup    TEXT NOT NULL,    -- folder, command and key, as JSON
    grants   TEXT NOT NULL,    -- what the running `up` allows it, as JSON
    commands TEXT NOT NULL DEFAULT 'null' -- those that its host last offered, as JSON
);

CREATE TABLE sessions (
    agent_id   TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    chat_id    TEXT NOT NULL,
    session    TEXT NOT NULL, -- as JSON
    saved_at   INTEGER NOT NULL,
    PRIMARY KEY (agent_id, chat_id)
);

-- Posts that the hub has yet to confirm. A held one stands for a turn that is
-- running: it says that the turn was interrupted, and goes out only after a crash.
CREATE TABLE outbox (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    key      TEXT NOT NULL UNIQUE,
    held     BOOLEAN NOT NULL,
    post     TEXT NOT NULL -- as JSON
);
CREATE INDEX outbox_by_agent ON outbox (agent_id, position);

-- Messages that were acted on, so that none is acted on twice if the hub gives it again.
CREATE TABLE taken (
    agent_id   TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    message_id TEXT NOT NULL,
    taken_at   INTEGER NOT NULL,
    PRIMARY KEY (agent_id, message_id)
);
