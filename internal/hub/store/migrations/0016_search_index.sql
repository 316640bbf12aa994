-- The search index. A running hub fills it in the background, from the messages alone.

-- +goose Up
-- An owner's segments cover their sequence from 0 without a gap, each the seqs with base < seq <= last_seq.
CREATE TABLE search_segments (
    owner_id TEXT NOT NULL,
    last_seq BIGINT NOT NULL,
    base     BIGINT NOT NULL,
    messages BIGINT NOT NULL, -- how many there were when it was made
    size     BIGINT NOT NULL, -- how much they weighed, about in bytes
    pages    BIGINT NOT NULL,
    PRIMARY KEY (owner_id, last_seq)
);

CREATE TABLE search_pages (
    owner_id TEXT NOT NULL,
    last_seq BIGINT NOT NULL,
    page     BIGINT NOT NULL,
    content  BYTEA NOT NULL,
    PRIMARY KEY (owner_id, last_seq, page),
    FOREIGN KEY (owner_id, last_seq) REFERENCES search_segments (owner_id, last_seq) ON DELETE CASCADE
);
