-- +goose Up
CREATE TABLE files (
    id         TEXT PRIMARY KEY,
    owner_id   TEXT NOT NULL REFERENCES owners (id),
    agent_id   TEXT NOT NULL, -- who uploaded it; empty for the owner
    state      TEXT NOT NULL, -- 'arriving', 'unposted', 'posted' or 'removed'
    written_at BIGINT NOT NULL, -- when its last bytes came
    process    BIGINT NOT NULL, -- on PostgreSQL, the key of a lock that its receiver holds while it lives
    name       TEXT NOT NULL,
    type       TEXT NOT NULL DEFAULT '',
    size       BIGINT NOT NULL, -- while it arrives, the bytes that are set aside for it
    width      BIGINT NOT NULL DEFAULT 0,
    height     BIGINT NOT NULL DEFAULT 0,
    digest     TEXT NOT NULL DEFAULT '' -- SHA-256, in hex
);
CREATE INDEX files_by_owner ON files (owner_id, state);

-- Every chunk but a file's last has 256 KiB. BYTEA is PostgreSQL's word, and SQLite takes any.
CREATE TABLE file_chunks (
    file_id  TEXT NOT NULL REFERENCES files (id) ON DELETE CASCADE,
    position BIGINT NOT NULL, -- from 0
    data     BYTEA NOT NULL,
    PRIMARY KEY (file_id, position)
);

CREATE TABLE thumbnails (
    file_id TEXT PRIMARY KEY REFERENCES files (id) ON DELETE CASCADE,
    type    TEXT NOT NULL,
    data    BYTEA NOT NULL
);

-- Where a file was posted. That decides who may read it, and how long it is kept.
CREATE TABLE message_files (
    message_id TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    file_id    TEXT NOT NULL REFERENCES files (id),
    PRIMARY KEY (message_id, file_id)
);
CREATE INDEX message_files_by_file ON message_files (file_id);

-- The same files as JSON, in order, so that reading a message takes no second query. It is empty without any.
ALTER TABLE messages ADD COLUMN files TEXT NOT NULL DEFAULT '';
ALTER TABLE held_mails ADD COLUMN files TEXT NOT NULL DEFAULT '';
