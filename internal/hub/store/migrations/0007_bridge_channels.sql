-- +goose Up
-- An owner has one bridge for each channel. SQLite cannot change a table's
-- key, so the table is built anew.
CREATE TABLE channel_bridges (
    owner_id     TEXT NOT NULL REFERENCES owners (id),
    channel      TEXT NOT NULL,
    holder       TEXT NOT NULL,
    leased_until BIGINT NOT NULL,
    seq          BIGINT NOT NULL, -- all up to here has gone out
    sending      TEXT NOT NULL,   -- why it is down, or empty
    receiving    TEXT NOT NULL,   -- likewise
    PRIMARY KEY (owner_id, channel)
);

-- Every bridge so far was to Signal. Each keeps its cursor and its lease.
INSERT INTO channel_bridges (owner_id, channel, holder, leased_until, seq, sending, receiving)
SELECT owner_id, 'signal', holder, leased_until, seq, sending, receiving FROM bridges;

DROP TABLE bridges;
ALTER TABLE channel_bridges RENAME TO bridges;
