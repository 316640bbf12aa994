-- +goose Up

-- The send ended without a confirmation. The copy may have arrived even so, and may have a timestamp.
ALTER TABLE ask_posts ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0;

-- An agent's request or notification of which no copy is confirmed. The receiver sends it again.
CREATE TABLE ask_resends (
    post   INTEGER PRIMARY KEY, -- its first copy
    body   TEXT NOT NULL,
    cause  TEXT NOT NULL, -- JSON: why the last try failed, in words
    doubts INTEGER NOT NULL, -- the tries that failed although Signal could be reached
    due    INTEGER NOT NULL,
    ends   INTEGER NOT NULL -- when it is no longer worth sending
);
