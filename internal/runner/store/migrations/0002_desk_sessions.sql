-- +goose Up
-- Sessions that the owner started in a host's own terminal, and whose hooks have written to them.
CREATE TABLE desk_sessions (
    key            TEXT PRIMARY KEY,
    session        TEXT NOT NULL, -- with its channel, as JSON
    used_at        INTEGER NOT NULL,
    -- How many turns the owner follows from the phone, since when, and where the transcript ended then.
    followed_turns INTEGER NOT NULL DEFAULT 0,
    followed_at    INTEGER NOT NULL DEFAULT 0,
    followed_from  INTEGER NOT NULL DEFAULT 0
);

-- The owner's replies to them. One that is done stays without its text, in case its channel gives it again.
CREATE TABLE desk_replies (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE, -- the channel's
    session_key TEXT NOT NULL REFERENCES desk_sessions (key) ON DELETE CASCADE,
    state       TEXT NOT NULL,
    text        TEXT NOT NULL,
    outcome     TEXT NOT NULL, -- of the request that it is a note on, if it is one
    written_at  INTEGER NOT NULL
);
CREATE INDEX desk_replies_by_session ON desk_replies (session_key, state);

-- The agent only goes on with the desk session whose key is its id.
ALTER TABLE agents ADD COLUMN for_desk BOOLEAN NOT NULL DEFAULT FALSE;
