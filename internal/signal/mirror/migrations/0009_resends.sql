-- +goose Up

-- 'unconfirmed' if the send failed and yet may have arrived, and 'offline' if the network was at fault,
-- so that it probably did not. Such a copy may have a timestamp. It is empty for any other post.
ALTER TABLE ask_posts ADD COLUMN doubt TEXT NOT NULL DEFAULT '';

-- An agent's request or notification of which no copy is confirmed yet. The receiver sends it again.
CREATE TABLE ask_resends (
    post   INTEGER PRIMARY KEY, -- its first copy
    body   TEXT NOT NULL,
    cause  TEXT NOT NULL, -- JSON: why the last try failed, in words
    copies INTEGER NOT NULL, -- the receiver's tries that failed and may have arrived
    due    INTEGER NOT NULL,
    ends   INTEGER NOT NULL -- when it is no longer worth sending
);
