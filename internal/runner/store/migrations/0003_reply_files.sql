-- +goose Up
-- What the hub says of a reply's files, as JSON. Their bytes stay in the hub until the reply is passed on.
ALTER TABLE desk_replies ADD COLUMN files TEXT NOT NULL DEFAULT 'null';
